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
        "Updates made",
    ):
        assert part in message
    assert "Anti-patterns" not in message
    assert (
        expert.git("log", "-1", "--format=%(trailers:only)") == "Expertise-Reason: Drop it (Gone)"
    )


MAPS = "stack:\n  backend:\n    framework: Flask\n    port: 8000\nfiles:\n  tests: tests/*.py\n"


@pytest.mark.parametrize(
    ("words", "text", "line"),
    [
        ("port", "port: 9000", "    port: 9000\n"),
        ("port", "backend:\n  framework: Flask\n  port: 9000", "    port: 9000\n"),
        ("tests", "tests: spec/*.py", "  tests: spec/*.py\n"),
    ],
)
def test_data_is_updated_as_data(project, words, text, line):
    project.write({EXPERT: MAPS})
    accept(project, text, kind="update", entry=entry_id(project, words))
    assert line in project.read(EXPERT) and "    framework: Flask\n" in project.read(EXPERT)


def test_prose_never_overwrites_a_field_of_data(project):
    project.write({EXPERT: MAPS})
    assert "name a field" in propose(
        project, "It moved", 1, kind="update", entry=entry_id(project, "port")
    )


def test_a_tables_row_is_updated_as_a_row(project):
    project.write(
        {"CLAUDE.md": "Commands\n--------\n\n| Run | To |\n| - | - |\n| make | build |\n"}
    )
    row = entry_id(project, "make", "CLAUDE.md")
    accept(project, "| just | build |", kind="update", domain="CLAUDE.md", entry=row)
    assert project.read("CLAUDE.md").endswith("| - | - |\n| just | build |\n")
    assert project.json("experts", "show", "CLAUDE.md")["entries"][0]["section"] == "Commands"


@pytest.mark.parametrize("outer", ["operations", "expertise"])
def test_safety_protocols_are_protected_wherever_they_stand(project, outer):
    project.commit(
        "start",
        {EXPERT: f"{outer}:\n  safety_protocols:\n    - Never drop\n  notes:\n    - Be quick\n"},
    )
    assert "protected" in propose(
        project, "Drop", 1, kind="update", entry=entry_id(project, "Never")
    )

    accept(project, "Mind the safety protocols", section=outer if outer != "expertise" else "notes")

    assert project.json("guard") == []
    project.write({EXPERT: project.read(EXPERT).replace("Never", "Always")})
    assert project.json("guard", status=1)[0]["code"] == "protected-edit"


def test_a_commit_carries_our_earlier_changes_but_no_edit_by_hand(expert):
    accept(expert, "", kind="retire", entry=entry_id(expert, "Vacuum"), evidence=SEEN)
    ours, id = expert.read(EXPERT), propose(expert, "Lock rows")["id"]
    expert.write({EXPERT: ours.replace("Never drop", "Always drop")})
    assert "uncommitted edits" in expert.run("queue", "accept", id, "--commit", status=1).stderr

    expert.write({EXPERT: ours})
    expert.run("queue", "accept", id, "--commit")

    assert "Expertise-Reason: Retire: Vacuum locks the file" in expert.git(
        "log", "-1", "--format=%B"
    )
