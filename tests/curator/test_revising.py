from datetime import date

import pytest
from support.experts import COMMAND, EMBEDDED, EXPERT, TEMPLATE, accept, entry_id, propose
from support.project import write_files

TODAY = date.today().isoformat()
SEEN = [{"note": "seen in review"}]


@pytest.fixture
def expert(project):
    project.commit("start", {EXPERT: TEMPLATE})
    return project


def test_an_issue_is_resolved_in_place(expert):
    accept(
        expert, "status: resolved", kind="update", entry=entry_id(expert, "Vacuum"), evidence=SEEN
    )
    assert expert.read(EXPERT) == TEMPLATE.replace(
        "open\n    timestamp: 2025-03-03\n",
        f"resolved\n    timestamp: {TODAY}\n    evidence: seen in review\n",
    )


def test_rewording_keeps_the_comment_and_the_old_evidence(expert):
    accept(expert, "Bind: always", kind="update", entry=entry_id(expert, "bind"), evidence=SEEN)
    assert '- practice: "Bind: always"  # not negotiable\n' in expert.read(EXPERT)
    assert "evidence: the audit; seen in review\n" in expert.read(EXPERT)


def test_a_stable_entry_takes_only_its_observed_usage(expert):
    id = entry_id(expert, "index_or_not")
    assert "only `observed_usage`" in propose(expert, "entry_point: x", 1, kind="update", entry=id)
    accept(expert, "observed_usage: weekly", kind="update", entry=id, evidence=SEEN)
    assert expert.read(EXPERT) == TEMPLATE.replace("rare", f"weekly ({TODAY}; seen in review)")


def test_markdown_entries_are_updated_and_retired(project):
    project.write({COMMAND: EMBEDDED})
    accept(
        project, "Use the singular", kind="update", entry=entry_id(project, "plural"), evidence=SEEN
    )
    accept(project, "", kind="retire", entry=entry_id(project, "bind"), evidence=SEEN)
    queries = EMBEDDED[EMBEDDED.index("**Bind") : EMBEDDED.index("### Schema")]
    assert project.read(COMMAND) == EMBEDDED.replace(queries, "").replace(
        "Name tables in the plural", f"Use the singular ({TODAY}; seen in review)"
    )


def test_retiring_needs_evidence_and_its_reason_is_kept(expert):
    retire = {"kind": "retire", "entry": entry_id(expert, "Vacuum"), "why": "We left SQLite"}
    assert "needs evidence" in propose(expert, "", 1, **retire)

    accept(expert, "Drop the vacuum issue", evidence=SEEN, **retire)

    assert expert.read(EXPERT) == TEMPLATE[: TEMPLATE.index("  - issue")]
    assert "We left SQLite" in expert.json("log")[0]["reason"]
    assert "We left SQLite" in expert.run("report").stdout
    assert expert.json("guard") == []


def test_over_budget_duplicates_merge_with_every_date_and_source(project, home):
    write_files(home, {".config/garden-tui/config.yaml": "budget: 5\n"})
    twins = [
        ("Close the pool on shutdown", "abc1234", "01"),
        ("close the pool on shutdown.", "#7", "02"),
    ]
    items = [f'  - rule: {t}\n    evidence: "{e}"\n    date: 2025-01-{d}\n' for t, e, d in twins]
    project.write({EXPERT: "notes:\n" + "".join(items) + "  - Never close the pool on shutdown\n"})

    assert [finding["code"] for finding in project.json("doctor", "--fix")] == ["over-budget"]
    project.run("queue", "accept", "--all")

    merged, opposite = project.json("experts", "show", "db")["entries"]
    assert all(mark in merged["text"] for mark in ("abc1234", "#7", "2025-01-01", "2025-01-02"))
    assert opposite["text"].startswith("Never")


@pytest.mark.parametrize(
    ("broken", "mended"),
    [
        ("  usage: open({ path: x })\n", '  usage: "open({ path: x })"\n'),
        ('  impact: "no column" errors\n', "  impact: '\"no column\" errors'\n"),
        ("  status: Fixed in #163\n", '  status: "Fixed in #163"\n'),
        ("  - `x` comes first\n", '  - "`x` comes first"\n'),
        ("  a: 1\n\tb: 2\n", "  a: 1\n  b: 2\n"),
        ("  a: 1\n   b: 2\n", "  a: 1\n  b: 2\n"),
    ],
)
def test_repair_is_the_smallest_edit(project, broken, mended):
    project.commit("start", {EXPERT: f"safety:\n{broken}last: 1  # a real comment\n"})
    project.run("doctor", "--fix", status=int("#" not in broken))
    project.run("queue", "accept", "--all")
    assert project.read(EXPERT) == f"safety:\n{mended}last: 1  # a real comment\n"
    assert project.json("doctor") == []


def test_commit_takes_only_the_expertise_and_gives_the_reason(expert):
    expert.write({"staged.txt": "mine"})
    expert.git("add", "staged.txt")
    sha = expert.git("rev-parse", "HEAD")
    retire = {"kind": "retire", "entry": entry_id(expert, "Vacuum"), "why": "Gone"}
    propose(expert, "Drop it", evidence=[{"commit": sha, "note": ""}], **retire)
    propose(expert, "Lock rows", domain="locks")

    expert.run("queue", "accept", "--all", "--commit")

    assert expert.git("status", "--short") == "A  staged.txt"
    message = expert.git("log", "-1", "--format=%B")
    for part in (
        "Changes analysed",
        f"{sha[:7]} start",
        "Learnings",
        "Anti-patterns",
        "Updates made",
    ):
        assert part in message
    assert (
        expert.git("log", "-1", "--format=%(trailers:only)") == "Expertise-Reason: Drop it (Gone)"
    )
