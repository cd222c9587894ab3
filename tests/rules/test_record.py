"""The record of each line, and the checks that are suggested from it."""

import json
import shutil

import pytest
from support.experts import entry_id
from support.project import snapshot
from support.rules import LINT, MAKEFILE, agree
from support.team import Teammate, edit, record
from support.transcripts import Transcript

LINE = "Always run `make lint` before committing."


@pytest.fixture(autouse=True)
def start(project):
    project.commit("start", {"Makefile": MAKEFILE, "CLAUDE.md": f"# Shop\n\n- {LINE}\n"})


def edits(home, project, name="a.py"):
    return Transcript(home, project.root).uses("Edit", {"file_path": str(project.root / name)})


def counts(project):
    return [(r["record"]["kept"], r["record"]["broken"]) for r in project.json("rules", "list")]


def test_a_line_has_its_record_before_anyone_accepts_a_check(project, home):
    edits(home, project).runs("make check").runs("git commit -m good")
    bad = edits(home, project).fails("make lint", "E1").runs("git commit -m bad")
    edits(home, project).is_refused("git commit -m refused").fails("git commit -m no", "nothing")
    edits(home, project, "../elsewhere.py").runs("git commit -m other")
    shutil.copy(bad.path, bad.path.with_name("forked.jsonl"))
    before = snapshot(project.root, home)

    (rule,) = project.json("rules", "list")
    (breach,) = project.json("rules", "show", rule["id"])["breaches"]

    assert (rule["file"], rule["line"], rule["check"]) == ("CLAUDE.md", 3, None)
    assert counts(project) == [(1, 1)]
    assert breach["lead_up"] == ["Edit a.py", "make lint (failed)"]
    assert breach["action"] == "git commit -m bad"
    assert "✗ git commit -m bad" in project.run("rules", "show", rule["id"]).stdout
    assert snapshot(project.root, home) == before


def test_a_subagent_s_work_counts_in_both_shapes(project, home):
    main, old = Transcript(home, project.root), edits(home, project)
    helper = edits(home, project)
    (folder := main.path.with_suffix("") / "subagents").mkdir(parents=True)
    helper.path.rename(folder / "agent-1.jsonl")
    main.runs("git commit -m bad")
    relayed = Transcript(home, project.root).runs("make lint")
    for line in relayed.path.read_text().splitlines():
        old.row("progress", "", data={"type": "agent_progress", "message": json.loads(line)})
    relayed.path.unlink()
    old.runs("git commit -m good")
    assert counts(project) == [(1, 1)]


def test_sessions_count_from_the_first_wording_of_the_line(project, home):
    project.commit("none", {"CLAUDE.md": "Lint with `make lint`.\n"})
    edits(home, project).runs("git commit -m bad")
    late = {"GIT_AUTHOR_DATE": "2026-06-01T00:00:00Z", "GIT_COMMITTER_DATE": "2026-06-01T00:00:00Z"}
    rules = "Run `make test` before you commit.\n\n# Before each commit\n\n- `make lint`\n"
    project.commit("rules", {"CLAUDE.md": rules}, **late)
    assert counts(project) == [(0, 0), (0, 1)]


def test_the_end_of_a_turn_is_not_an_interruption_or_a_remark_between_calls(project, home):
    project.commit("rule", {"CLAUDE.md": "Run `make test` before finishing.\n"})
    edits(home, project).answers("Testing.").runs("make test").answers("Done.").says("thanks")
    edits(home, project).answers("Now…").says("[Request interrupted by user]")
    edits(home, project).answers("Done.")
    assert counts(project) == [(1, 1)]


def test_a_suggestion_shows_its_replay_and_is_accepted_like_any_item(project, home):
    project.commit("more", {"CLAUDE.md": f"- Run `make test` before pushing.\n- {LINE}\n"})
    edits(home, project).runs("make test && git commit -m 'token=hunter2hunter2' && git push")
    before = snapshot(project.root)

    lint, test = project.json("rules", "suggest")

    assert lint["check"].items() >= LINT.items() and lint["record"]["broken"] == 1
    assert "hunter2" not in json.dumps(lint)
    assert "needs no hook" in test["why"] and "needs no hook" not in lint["why"]
    assert snapshot(project.root) == before
    project.run("queue", "accept", lint["id"])
    assert [bool(rule["check"]) for rule in project.json("rules", "list")] == [False, True]
    assert project.read("CLAUDE.md").encode() == before[project.root / "CLAUDE.md"]
    project.run("undo")
    assert snapshot(project.root) == before


def test_a_teammate_is_not_offered_a_check_that_was_accepted_or_deleted(project):
    project.run("queue", "accept", project.json("rules", "suggest")[0]["id"])
    project.commit("check")
    assert Teammate(project).json("rules", "suggest") == []
    project.run("rules", "drop", project.json("rules", "list")[0]["id"])
    project.commit("no check")
    assert project.json("rules", "suggest") == []


def test_a_suggestion_for_a_line_that_has_gone_is_refused(project):
    (item,) = project.json("rules", "suggest")
    project.write({"CLAUDE.md": "# Shop\n"})
    assert "no longer says" in project.run("queue", "accept", item["id"], status=1).stderr
    assert project.json("rules", "suggest") == project.json("queue", "list") == []


def test_a_check_follows_its_line_and_is_a_finding_without_one(project, home):
    edits(home, project).runs("git commit -m bad")
    project.run("queue", "accept", project.json("rules", "suggest")[0]["id"])
    project.commit("check")
    edit(project, "CLAUDE.md", LINE, "Be kind.\n- CI wants `make lint` green, so commit after it.")
    (rule,) = project.json("rules", "list")
    assert (rule["line"], rule["record"]["broken"], bool(rule["check"])) == (4, 1, True)
    project.commit("move", {"CLAUDE.md": "# Shop\n", ".claude/rules/ci.md": LINE})
    assert [r["file"] for r in project.json("rules", "list")] == [".claude/rules/ci.md"]
    assert project.json("doctor") == []
    project.commit("delete", {".claude/rules/ci.md": None})
    assert [finding["code"] for finding in project.json("doctor")] == ["unstated-check"]


@pytest.mark.parametrize(
    "words",
    [
        "Run `make test` before committing.",
        "Run `make lint` before pushing.",
        "You no longer need to run `make lint` before committing.",
        "Do not run `make lint` before committing.",
    ],
)
def test_a_check_does_not_follow_a_line_that_says_otherwise(project, words):
    project.commit("plain", {"CLAUDE.md": "- Run `make lint` before committing.\n"})
    project.run("queue", "accept", project.json("rules", "suggest")[0]["id"])
    project.commit("check")
    project.commit("by hand", {"CLAUDE.md": f"- {words}\n"})
    assert [finding["code"] for finding in project.json("doctor")] == ["unstated-check"]
    project.git("reset", "--hard", "HEAD^")
    entry = entry_id(project, "make lint", "CLAUDE.md")
    assert "no longer fits" in project.run("entries", "reword", "CLAUDE.md", entry, words).output
    assert not any(rule["check"] for rule in project.json("rules", "list"))


def test_a_line_that_keeps_its_names_keeps_its_check_and_is_no_removal(project):
    project.commit("docs", {"docs/a.rst": "", "docs/index.rst": ""})
    project.write({"CLAUDE.md": "- When you add `docs/<name>.rst`, also edit `docs/index.rst`.\n"})
    check = {"kind": "change-with", "paths": ["docs/*.rst"], "also": ["docs/index.rst"]}
    project.run("rules", "set", "CLAUDE.md:1", json.dumps(check))
    project.commit("check")
    project.write({"CLAUDE.md": "- Every new `docs/<name>.rst` is listed in `docs/index.rst`.\n"})
    assert project.json("doctor") == []


def test_a_line_does_not_contradict_its_own_check(project):
    project.commit("ban", {"CLAUDE.md": "- Never run `pytest`; always use `uv run pytest`.\n"})
    (item,) = project.json("rules", "suggest")
    assert "otherwise" not in project.run("queue", "accept", item["id"]).output


def test_change_with_is_replayed_on_commits(project):
    project.touch("before there is news", "a.py")
    project.touch("good", "a.py", "NEWS")
    bad = project.touch("bad", "a.py")
    agree(project, {"kind": "change-with", "paths": ["*.py"], "also": ["NEWS"]})
    rule = project.json("rules", "show", project.json("rules", "list")[1]["id"])
    assert (rule["record"]["kept"], [b["commit"] for b in rule["breaches"]]) == (1, [bad])


def test_a_lesson_brings_its_check_and_takes_it_along_when_it_retires(project):
    lesson = {"kind": "add", "text": "Leave gen/ to the generator", "why": "It is overwritten"}
    lesson |= {"evidence": [{"note": "seen"}], "check": {"kind": "never-edit", "paths": ["gen/"]}}
    (item,) = project.json("queue", "add", "-", stdin=json.dumps(lesson))
    assert item["record"]["broken"] == 0
    project.run("queue", "accept", item["id"])
    (rule,) = (rule for rule in project.json("rules", "list") if rule["check"])
    assert rule["file"].startswith(".claude/rules/") and rule["line"]
    (expert,) = (e for e in project.json("experts", "list") if rule["file"] in e["files"])
    (entry,) = project.json("experts", "show", expert["domain"])["entries"]
    gone = {"kind": "retire", "domain": expert["domain"], "entry": entry["id"], "text": "Retire"}
    gone |= {"why": "No generator", "evidence": [{"commit": project.git("rev-parse", "HEAD")}]}
    project.run(
        "queue", "accept", project.json("queue", "add", "-", stdin=json.dumps(gone))[0]["id"]
    )
    assert record(project, "checks") == {}


@pytest.mark.parametrize(
    "text", ["{", '{"version": 9}', '{"version": 1, "check": {"kind": "x"}}', "<<<<<<< HEAD\n"]
)
def test_a_damaged_or_newer_check_is_a_finding_and_the_rest_works(project, text):
    agree(project, {"kind": "never-run", "command": "make build"})
    project.commit("bad", {".claude/garden/checks/bad.json": text})
    assert [(f["code"], f["file"]) for f in project.json("doctor")] == [
        ("bad-record", ".claude/garden/checks/bad.json")
    ]
    assert "bad.json" in project.run("rules", "list").stderr
    assert len(project.json("rules", "list")) == 2


@pytest.mark.parametrize(
    ("place", "check", "cause"),
    [
        ("CLAUDE.md:2", json.dumps(LINT), "no text on line 2"),
        ("Makefile:1", json.dumps(LINT), "Makefile is neither"),
        ("CLAUDE.md:3", '{"kind": "run-first", "command": "# no"}', "runs no program"),
        ("CLAUDE.md:3", '{"kind": "never-edit", "paths": ["!a"]}', "can match no file"),
        ("CLAUDE.md:3", '{"kind": "run-first", "comand": "a"}', "try command"),
        ("CLAUDE.md:3", "make lint", "the check: "),
    ],
)
def test_a_check_that_could_not_work_is_refused(project, place, check, cause):
    assert cause in project.run("rules", "set", place, check, status=1).stderr
    assert record(project) == {}
