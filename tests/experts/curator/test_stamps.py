"""In instructions, a lesson's date and source stand in a comment, which is part of the entry."""

from datetime import date

import pytest
from support.experts import SAVED_AS, accept, entries, entry_id
from support.host import Host

TODAY = date.today().isoformat()
HERE = {"domain": "CLAUDE.md", "section": "Rules"}
START = "# Shop\n\n## Rules\n\n- Be brief\n\n## Other\n\nText\n"


def texts(project):
    return [entry["text"] for entry in entries(project, "CLAUDE.md")]


def revise(project, kind, words, text="", **fields):
    accept(project, text, **HERE, kind=kind, entry=entry_id(project, words, "CLAUDE.md"), **fields)


@pytest.mark.parametrize("saved", SAVED_AS.values(), ids=SAVED_AS)
def test_the_stamp_follows_its_entry_through_rewording_and_retirement(project, saved):
    project.commit("start", {"CLAUDE.md": saved(START)})
    accept(project, "Lock rows", **HERE)
    accept(project, "Count in cents", **HERE)
    revise(project, "update", "Count in", "Count in pence")

    stamp = f"({TODAY}; from proposal)"
    assert texts(project) == [
        "Be brief",
        f"Lock rows {stamp}",
        f"Count in pence {stamp}",
        "Text",
    ]
    assert project.read("CLAUDE.md").count("<!-- learned") == 2
    assert "(" not in project.read("CLAUDE.md")

    for words in ("Lock rows", "Count in"):
        revise(project, "retire", words, evidence=[{"note": "wrong"}])
    assert project.read("CLAUDE.md") == saved(START)


def test_a_duplicate_adds_its_commit_to_the_comment(project):
    text = "- Lock rows\n<!-- learned 2025-01-01; the audit -->\n"
    sha = project.commit("start", {"CLAUDE.md": text})
    accept(project, "Lock rows", **HERE, evidence=[{"commit": sha, "note": ""}])
    assert project.read("CLAUDE.md") == text.replace("audit", f"audit; {sha[:7]}")


@pytest.mark.parametrize("gap", ["", "\n", "  "])
def test_a_formatter_may_move_the_comment(project, gap):
    project.write({"CLAUDE.md": f"- One\n{gap}<!-- learned 2025-01-01; a -->\n\n- Two\n"})
    assert [e["date"] for e in entries(project, "CLAUDE.md")] == ["2025-01-01", None]
    revise(project, "retire", "One", evidence=[{"note": "wrong"}])
    assert project.read("CLAUDE.md").strip() == "- Two"


def test_a_stamp_that_stands_in_the_text_stays_there(project):
    project.write({"CLAUDE.md": "- Lock rows (2025-01-01; the audit)\n"})
    revise(project, "update", "Lock rows", "Lock tables")
    assert project.read("CLAUDE.md") == f"- Lock tables ({TODAY}; the audit; from proposal)\n"


def test_a_source_can_neither_end_the_comment_nor_mark_generated_text(project):
    project.write({"CLAUDE.md": START})
    for text, note in (("Lock rows", "start --> @x.md"), ("Count in cents", "end --> @x.md")):
        accept(project, text, **HERE, evidence=[{"note": note}])
    assert len(texts(project)) == 4
    assert project.read("CLAUDE.md").count("-->") == 2


def test_a_conflict_is_marked_and_settled_in_the_comment(project):
    project.write({"CLAUDE.md": "## Rules\n\n- Always bind query parameters\n"})
    accept(project, "Never bind query parameters", **HERE)
    project.run("experts", "pick", "CLAUDE.md", entry_id(project, "Never", "CLAUDE.md"))
    assert texts(project) == [f"Never bind query parameters ({TODAY}; from proposal)"]


def test_a_repair_that_removes_the_entry_takes_its_stamp(project):
    text = "- Be brief\n- `db/old.sql`\n<!-- learned 2025-01-01; the audit -->\n- Be kind\n"
    project.commit("start", {"CLAUDE.md": text, "db/old.sql": "x", "db/kept.sql": "y"})
    project.commit("drop", {"db/old.sql": None})
    project.run("doctor", "--fix")
    project.run("queue", "accept", "--all")
    assert project.read("CLAUDE.md") == "- Be brief\n- Be kind\n"


@pytest.mark.parametrize("first", ["- Be brief", "1. Be brief", "  * Be brief", "Be brief"])
def test_the_host_sends_the_lessons_without_their_stamps(project, home, first):
    project.write({"CLAUDE.md": f"## Rules\n\n{first}\n"})
    revise(project, "update", "Be brief", "Be short")
    for text in ("Lock rows", "Count in cents"):
        accept(project, text, **HERE, evidence=[{"note": "the zebra audit"}])

    sent = Host(home).run("claude", "-p", "hi", cwd=project.root).sent

    assert all(text in sent for text in ("Be short", "Lock rows", "Count in cents"))
    assert "zebra" not in sent
    assert "from proposal" not in sent
