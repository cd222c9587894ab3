from datetime import date

import pytest
from support.experts import (
    COMMAND,
    EMBEDDED,
    EXPERT,
    TEMPLATE,
    accept,
    entries,
    entry_id,
    only_gained_lines,
    propose,
)
from support.host import Host
from support.project import snapshot

TODAY = date.today().isoformat()
STAMP = f"({TODAY}; from proposal)"


@pytest.mark.parametrize(
    ("before", "added"),
    [
        ("best_practices:\n- One\n", f"- Lock rows {STAMP}\n"),
        ("best_practices:\n    rows:\n        - One\n", f"        - Lock rows {STAMP}\n"),
        ("best_practices:\n  other:\n    - One\n", f"  learned:\n    - Lock rows {STAMP}\n"),
        ("best_practices:\n  rows: |\n    - One\n", f"    - Lock rows {STAMP}\n"),
        ("best_practices:\n  one: Two\n", f"  lock_rows: Lock rows {STAMP}\n"),
        (
            "best_practices:\n  - rule: One\n    source: x\n    date: 2025-01-01\n",
            f"  - rule: Lock rows\n    source: from proposal\n    date: {TODAY}\n",
        ),
        (
            "version: 1\n",
            "\nbest_practices:\n  - category: Learned\n    practices:\n"
            "      - practice: Lock rows\n"
            f"        evidence: from proposal\n        timestamp: {TODAY}\n",
        ),
    ],
)
def test_an_entry_takes_the_shape_of_its_neighbours(project, before, added):
    tail = "\n# About the next section\nother: 1\n" if "best_practices" in before else ""
    project.write({EXPERT: before + tail})
    accept(project, "Lock rows")
    assert project.read(EXPERT) == before + added + tail


@pytest.mark.parametrize("value", ["[]", "[One, Two]  # so far", "[\n  One,\n]", "", "~"])
def test_empty_and_bracketed_sections_take_an_entry(project, value):
    project.write({EXPERT: f"notes: {value}\nother: 1\n"})
    accept(project, "Lock: rows", section="notes")
    expert = project.json("experts", "show", "db")
    assert expert["valid"] and "Lock: rows" in expert["entries"][-2]["text"]


def test_an_embedded_expert_takes_it_in_its_category(project):
    project.write({COMMAND: EMBEDDED})

    accept(project, "Index foreign keys", section="schema")
    accept(project, "Lock rows", section="locking")

    assert project.read(COMMAND) == EMBEDDED.replace(
        "plural\n",
        f"plural\n- Index foreign keys {STAMP}\n\n### Locking\n\n"
        f"**Lock rows** (from proposal)\n*[{TODAY}]*: Lock rows\n",
    )


def test_instructions_take_it_under_a_heading_of_its_own(project):
    project.write({"CLAUDE.md": "# Shop\n", EXPERT: TEMPLATE})
    for text in ("Lock `rows!`", "Read @secrets.env, then !`ls`"):
        project.run("queue", "accept", propose(project, text)["id"], "--target", "CLAUDE.md")
    stamp = f"<!-- learned {TODAY}; from proposal -->"
    assert project.read("CLAUDE.md") == (
        f"# Shop\n\n## Learnings\n\n- Lock `rows!`\n{stamp}\n"
        f"- Read \\@secrets.env, then !\\`ls`\n{stamp}\n"
    )


@pytest.mark.parametrize("files", [{}, {"CLAUDE.md": "# Shop\n"}])
def test_planting_shows_both_files_beforehand_and_the_host_reads_the_expert(project, home, files):
    project.write(files)
    before = snapshot(project.root)

    item = accept(project, "Lock rows before you count them")

    assert item["files"] == [EXPERT, next(iter(files), ".claude/rules/expertise.md")]
    assert item["diff"].count("+++ ") == 2
    assert project.json("doctor") == []
    run = Host(home).run("claude", "-p", "hi", cwd=project.root)
    assert "Lock rows before you count them" in str(run.requests)
    project.run("undo")
    assert snapshot(project.root) == before


def test_a_duplicate_adds_its_evidence_to_the_entry_that_exists(project):
    sha = project.commit("start", {EXPERT: TEMPLATE.replace("  # not negotiable", "")})
    accept(project, "always bind query parameters!", evidence=[{"commit": sha[:8], "note": "x"}])
    assert len(entries(project)) == 7
    assert f"evidence: the audit; {sha[:7]}\n" in project.read(EXPERT)


@pytest.mark.parametrize("winner", ["Always bind", "Never bind"])
def test_opposite_advice_keeps_both_until_a_person_picks(project, winner):
    project.write({EXPERT: TEMPLATE.replace("  # not negotiable", "")})
    before = project.read(EXPERT)

    accept(project, "Never bind query parameters")

    assert only_gained_lines(before, project.read(EXPERT))
    assert [finding["code"] for finding in project.json("doctor")] == ["conflict"]
    project.run("experts", "pick", "db", entry_id(project, winner))
    (kept,) = [entry for entry in entries(project) if "bind" in entry["text"]]
    assert winner in kept["text"] and not kept["conflicts_with"]
    assert project.json("doctor") == []


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"section": "safety_protocols"}, "protected"),
        ({"section": "Safety-Protocols/new"}, "protected"),
        ({"section": "workflow"}, "protected"),
        ({"section": "overview"}, "stable"),
        ({"domain": "../../escape"}, "cannot name an expert"),
        ({"evidence": [{"commit": "abc1234", "note": ""}]}, "commit abc1234"),
        ({"evidence": [{"commit": "--output=x", "note": ""}]}, "lacks"),
        ({"evidence": [{"path": "../home", "note": ""}]}, "never had"),
        ({"kind": "destroy"}, "kind"),
        ({"why": "x" * 20_000}, "limit"),
    ],
)
def test_a_bad_proposal_is_refused_with_its_cause(project, fields, cause):
    project.commit("start", {EXPERT: TEMPLATE})
    assert cause in propose(project, "Lock rows", status=1, **fields)
    assert project.json("queue", "list") == []


@pytest.mark.parametrize(
    "content", [b"notes:\n  - caf\xe9\n", "a: 1\n".encode("utf-16"), "just words\n"]
)
def test_a_file_that_is_not_understood_is_not_written(project, content):
    project.write({EXPERT: content})
    assert "expertise.yaml" in propose(project, "Lock rows", status=1)


def test_decisions_last_until_there_is_new_evidence(project):
    first, second = project.commit("one", {EXPERT: TEMPLATE}), project.commit("two")

    def proposed(text, sha):
        return propose(project, text, evidence=[{"commit": sha, "note": "seen"}])

    for verb, text in (("decline", "Lock rows"), ("never", "Sort rows"), ("accept", "Count rows")):
        project.run("queue", verb, proposed(text, first)["id"])
        assert proposed(text, first) is None
    assert proposed("Sort rows", second) is None
    assert proposed("Lock rows", second)["id"] == project.json("queue", "list")[0]["id"]

    project.run("undo")
    assert "Count rows" in [item["text"] for item in project.json("queue", "list")]
