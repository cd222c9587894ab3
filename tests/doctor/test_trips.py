"""A claim that agents tripped over comes first, and says in how many sessions."""

import json

import pytest
from support.transcripts import Transcript

GONE = "<tool_use_error>File does not exist.</tool_use_error>"
NOTES = "- See `src/first.py`\n- Start in `src/app.py`\n- Run `npm run lint`\n"
REMOVAL = {"src/first.py": None, "src/app.py": None, "package.json": '{"scripts": {"a": "b"}}'}


@pytest.fixture
def shop(project):
    files = {"src/first.py": "a\n", "src/app.py": "b\n", "src/kept.py": "c\n", "CLAUDE.md": NOTES}
    project.commit("Start", {**files, "package.json": '{"scripts": {"lint": "x", "a": "b"}}'})
    return project


def sessions(project):
    return [(finding["line"], finding["sessions"]) for finding in project.json("doctor")]


def test_each_session_counts_once_and_a_fork_not_again(shop, home):
    shop.commit("Remove", REMOVAL)
    read = "Read", {"file_path": str(shop.root / "src/app.py")}
    twice = Transcript(home, shop.root).uses(*read, GONE, True).uses(*read, GONE, True)
    Transcript(home, shop.root).append(twice.path.read_bytes())
    Transcript(home, shop.root).uses(*read, [{"type": "text", "text": GONE}], True)
    other = Transcript(home, shop.root).fails("npm run lint", 'npm error Missing script: "lint"')
    other.fails("cat ./src/app.py", "cat: ./src/app.py: No such file or directory")
    assert sessions(shop) == [(2, 3), (3, 1), (1, 0)]
    assert "tripped over it in 3 sessions" in shop.run("doctor").output.splitlines()[0]


def test_a_subagents_rows_inside_progress_rows_count(shop, home):
    shop.commit("Remove", REMOVAL)
    edit = {"file_path": str(shop.root / "src/app.py")}
    session = Transcript(home, shop.root).uses("Edit", edit, GONE, True)
    *start, call, result = map(json.loads, session.path.read_text().splitlines())
    relayed = [
        {"type": "progress", "timestamp": row["timestamp"], "data": {"message": row}}
        for row in (call, result)
    ]
    session.path.write_text("".join(json.dumps(row) + "\n" for row in start + relayed))
    assert sessions(shop)[0] == (2, 1)


def test_other_failures_do_not_count(shop, home):
    shop.commit("Remove", REMOVAL)
    session = Transcript(home, shop.root)
    session.uses("Read", {"file_path": "/elsewhere/src/app.py"}, GONE, True)
    session.uses("Read", {"file_path": str(shop.root / "src/app.pyi")}, GONE, True)
    edit = {"file_path": str(shop.root / "src/app.py")}
    session.uses("Edit", edit, "String to replace not found in file.", True)
    session.fails("npm run lint", "3 problems").is_refused("npm run lint")
    session.fails("npm run lint:fix", 'Missing script: "lint:fix"')
    session.fails("pyton src/app.py", "pyton: command not found")
    assert sessions(shop) == [(1, 0), (2, 0), (3, 0)]


def test_a_failure_before_the_claim_was_false_does_not_count(shop, home):
    Transcript(home, shop.root).fails("npm run lint", 'Missing script: "lint"')
    shop.commit("Remove", REMOVAL, GIT_COMMITTER_DATE="2026-09-01T12:00:00Z")
    assert sessions(shop) == [(1, 0), (2, 0), (3, 0)]
