"""A lesson that names no target lands where Claude gets it when needed, and not before."""

import json

import pytest
from support.endpoint import ToolCall, texts_in
from support.experts import COMMAND, EMBEDDED, EXPERT, SAVED_AS, TEMPLATE
from support.host import Host
from support.project import agent_text, snapshot
from support.screen import opened

from garden_tui.learning.conditions import scope_named
from garden_tui.queue import items
from garden_tui.queue.check import RunFirst

LESSON = "Count money in cents"
CODE = dict.fromkeys(
    (
        *("db/schema.sql", "db/pool.py", "web/app.ts", "web/ui/button.ts", "web/ui/menu.ts"),
        *("lib/web/other.ts", "app/[id]/page.tsx", "app/i/page.tsx", "a,b/c.py", "setup.py"),
    ),
    "code\n",
)


def rule(paths, body="# Style\n\n- Be brief\n"):
    return f'---\npaths:\n  - "{paths}"\n---\n\n{body}'


def offer(project, *paths, text=LESSON, status=0, **fields):
    proposal = json.dumps({"kind": "add", "text": text, "paths": paths, **fields})
    result = project.run("queue", "add", "-", "--json", stdin=proposal, status=status)
    return result.stderr if status else json.loads(result.stdout)[0]


def learn(project, *paths, **fields):
    item = offer(project, *paths, **fields)
    project.run("queue", "accept", item["id"])
    return item


def rules(project):
    return sorted(path.name for path in (project.root / ".claude/rules").iterdir())


@pytest.mark.parametrize(
    ("files", "paths", "file", "loads"),
    [
        ({EXPERT: TEMPLATE, "db/CLAUDE.md": "Hi"}, ["db/**"], EXPERT, "never"),
        ({"web/CLAUDE.md": "Hi"}, ["web/ui/*.ts"], "web/CLAUDE.md", "on-demand"),
        ({"web/CLAUDE.md": "Hi", "web/ui/CLAUDE.md": "Ho"}, ["web/ui"], "web/ui/CLAUDE.md", None),
        ({"web/AGENTS.md": "Hi"}, ["web/**"], "web/AGENTS.md", "on-demand"),
        ({"web/AGENTS.md": "Hi", "web/CLAUDE.md": "@AGENTS.md"}, ["web/"], "web/AGENTS.md", None),
        ({"web/AGENTS.md": "Hi", "CLAUDE.md": "Ho"}, ["web/**"], ".claude/rules/web.md", None),
        ({"web/CLAUDE.local.md": "Hi"}, ["web/**"], ".claude/rules/web.md", None),
        ({"web/CLAUDE.md": "Hi"}, ["web/**", "db/**"], ".claude/rules/web.md", None),
        ({"CLAUDE.md": "Hi"}, ["*.py"], ".claude/rules/py-files.md", None),
        ({}, ["setup.py"], ".claude/rules/root-files.md", None),
        ({".claude/rules/ui.md": rule("web/**")}, ["web/ui/*.ts"], ".claude/rules/ui.md", None),
        ({".claude/rules/ts.md": rule("*.ts")}, ["**/*.ts"], ".claude/rules/ts.md", None),
        ({".claude/rules/ts.md": rule("*.ts")}, ["web/app.ts"], ".claude/rules/web.md", None),
        ({".claude/rules/ui.md": rule("web/**/*.ts")}, ["web/**"], ".claude/rules/web.md", None),
        ({".claude/rules/db.md": "Always"}, ["db/**"], ".claude/rules/db-learnings.md", None),
        ({"CLAUDE.md": "Hi", "AGENTS.md": "Ho"}, [], "CLAUDE.md", "start"),
        ({"CLAUDE.md": "Hi"}, ["**"], "CLAUDE.md", "start"),
        ({"AGENTS.md": "Hi"}, [], "AGENTS.md", "start"),
        ({"CLAUDE.md": "@AGENTS.md\n", "AGENTS.md": "Ho"}, [], "AGENTS.md", "start"),
        ({}, [], ".claude/rules/learnings.md", "start"),
        (
            {"CLAUDE.md": "Hi", ".claude/settings.json": '{"claudeMdExcludes": ["**/rules/**"]}'},
            ["db/**"],
            "CLAUDE.md",
            "start",
        ),
    ],
)
def test_the_first_place_that_fits_takes_it(project, files, paths, file, loads):
    project.commit("start", CODE | files)
    before = snapshot(project.root)

    item = learn(project, *paths)

    assert item["files"] == [file] == [item["arrival"]["file"]]
    assert item["arrival"]["loads"] == (loads or "on-demand")
    entries = project.json("experts", "show", item["domain"])["entries"]
    assert any(LESSON in entry["text"] and entry["date"] for entry in entries)
    assert project.json("guard") == []
    project.run("undo")
    assert snapshot(project.root) == before


def test_evidence_does_not_place_a_lesson_but_its_check_does(project):
    project.commit("start", CODE | {EXPERT: TEMPLATE, "CLAUDE.md": "Hi"})
    assert offer(project, evidence=[{"path": "db/pool.py"}])["domain"] == "CLAUDE.md"

    check = {"kind": "run-first", "command": "make ui", "paths": ["web/**"]}
    assert offer(project, check=check)["domain"] == "rules/web.md"
    (delta,) = items.pending(project.open())
    assert delta.check == RunFirst("make ui", ("web/**",))


@pytest.mark.parametrize("saved", SAVED_AS.values(), ids=SAVED_AS)
def test_an_areas_lessons_share_one_rule_which_gains_their_paths(project, saved):
    project.commit("start", CODE)
    for text, glob in (("Use hooks", "web/app.ts"), ("Label buttons", "web/ui/*.ts")):
        offer(project, glob, text=text)
    project.run("queue", "accept", "--all")
    project.write({".claude/rules/web.md": saved(project.read(".claude/rules/web.md"))})
    learn(project, "web/ui/menu.ts", text="Close on escape")
    learn(project, "web/**/*.css", "!web/app.ts", text="No colours")

    assert rules(project) == ["web.md"]
    lines = project.read(".claude/rules/web.md").splitlines()
    assert sorted(lines[2:5]) == ['  - "web/**/*.css"', '  - "web/app.ts"', '  - "web/ui/*.ts"']
    assert lines[5] == "---"
    assert len(project.json("experts", "show", "rules/web.md")["entries"]) == 4


def test_a_persons_rule_keeps_its_paths_and_the_preview_names_them(project):
    project.commit("start", CODE | {".claude/rules/ui.md": rule("web/**")})
    id = offer(project, "db/**")["id"]
    said = project.run("queue", "accept", id, "--target", ".claude/rules/ui.md").output
    assert project.read(".claude/rules/ui.md").startswith(rule("web/**"))
    assert "once it reads or edits a file in web/." in said


def test_paths_that_match_nothing_are_pointed_out(project):
    project.commit("start", CODE)
    assert offer(project, "wbe/*.ts")["notes"] == ["No file matches wbe/*.ts yet"]


def test_the_guard_sees_a_lesson_leave_its_rule(project):
    learn(project, "web/**")
    project.commit("learn", CODE)
    project.write({".claude/rules/web.md": rule("web/**", "## Learnings\n")})
    assert [finding["code"] for finding in project.json("guard")] == ["removed-entry"]


def test_what_is_written_already_is_not_written_again_elsewhere(project):
    project.commit("start", CODE | {"CLAUDE.md": f"- {LESSON}\n"})
    item = offer(project, "db/**")
    assert (item["domain"], item["files"]) == ("CLAUDE.md", [])


def test_every_preview_says_when_it_is_seen_and_what_it_costs(project):
    project.commit("start", CODE)
    item = offer(project, "db/*.sql")
    tokens = item["arrival"]["tokens"]
    assert tokens == len(f"## Learnings\n\n- {LESSON}") // 4
    said = f"Claude sees it once it reads or edits db/*.sql. It costs about {tokens} tokens then"
    assert said in project.run("queue", "show", item["id"]).output
    assert said in project.run("queue", "accept", item["id"], "--dry-run").output
    with opened(project.open()) as screen:
        screen.press("4")
        assert "Claude sees it once" in screen.text


@pytest.mark.parametrize(
    ("files", "when"),
    [
        ({COMMAND: EMBEDDED}, "when the command db_expert_build runs"),
        (
            {
                EXPERT: TEMPLATE,
                EXPERT.replace("expertise.yaml", "db-plan.md"): agent_text(
                    "db-plan", body="Read expertise.yaml"
                ),
            },
            "when db-plan reads it",
        ),
        ({}, "in every session that starts at the project's root"),
    ],
)
def test_an_experts_lesson_says_who_reads_it(project, files, when):
    project.commit("start", CODE | files)
    assert offer(project, domain="db")["arrival"]["when"] == when


def test_an_expert_planted_for_some_paths_is_not_imported(project):
    project.commit("start", CODE | {"CLAUDE.md": "Hi"})
    item = learn(project, "db/**", domain="db")
    assert item["files"] == [EXPERT, ".claude/rules/db.md"]
    assert "@" not in project.read(".claude/rules/db.md")
    assert item["arrival"]["loads"] == "on-demand"
    assert offer(project, "db/pool.py", text="Close connections")["domain"] == "db"


def test_the_other_targets_are_offered_best_first(project):
    project.commit("start", CODE | {"CLAUDE.md": "Hi", "web/CLAUDE.md": "Ho", EXPERT: TEMPLATE})
    id = offer(project, "web/**")["id"]

    found = {t["name"]: t["arrival"]["loads"] for t in project.json("queue", "targets", id)}

    assert list(found) == ["web/CLAUDE.md", "rules/web.md", "CLAUDE.md", "db", "web"]
    assert list(found.values()) == ["on-demand", "on-demand", "start", "never", "on-demand"]
    assert "in every session" in project.run("queue", "targets", id).output
    with opened(project.open()) as screen:
        screen.press("4", "t", "down", "enter", "y")
    assert LESSON in project.read(".claude/rules/web.md")


@pytest.mark.parametrize(
    ("target", "file"),
    [
        ("web/CLAUDE.md", "web/CLAUDE.md"),
        ("./docs/notes.md", "docs/notes.md"),
        ("CLAUDE.local.md", "CLAUDE.local.md"),
        ("rules/money.md", ".claude/rules/money.md"),
        (".claude/rules/a/b.md", ".claude/rules/a/b.md"),
    ],
)
def test_any_instruction_file_can_be_the_target(project, target, file):
    project.commit("start", CODE | {"CLAUDE.md": "Hi @docs/notes.md", "docs/notes.md": "Notes\n"})
    project.run("queue", "accept", offer(project, "web/**")["id"], "--target", target)
    assert LESSON in project.read(file)
    assert "local" not in project.git("status", "--porcelain")


def test_no_target_switches_an_agents_md_off(project):
    project.commit("start", CODE | {"web/AGENTS.md": "Hi\n"})
    assert "AGENTS.md off" in offer(project, domain="CLAUDE.local.md", status=1)
    assert learn(project, domain="web/CLAUDE.md")["files"] == ["web/AGENTS.md"]


def test_an_ignored_target_says_so_and_offers_a_tracked_one(project):
    project.commit("start", CODE | {".gitignore": ".claude/\n", "AGENTS.md": "Hi"})
    (note,) = offer(project, "db/**")["notes"]
    assert note.startswith("Git ignores .claude/rules/db.md") and note.endswith("target AGENTS.md")


@pytest.mark.parametrize(
    ("setting", "domain"),
    [
        ("root", "CLAUDE.md"),
        ("rule", "rules/web.md"),
        ("expert", "web"),
        ("folder", "web/CLAUDE.md"),
        ("CLAUDE.local.md", "CLAUDE.local.md"),
    ],
)
def test_a_setting_names_another_default(project, setting, domain):
    project.commit("start", CODE | {"CLAUDE.md": "Hi", "web/CLAUDE.md": "Ho"})
    project.write({project.open().places.config / "config.yaml": f"lesson_target: {setting}\n"})
    assert offer(project, "web/**")["domain"] == domain
    assert offer(project, "web/**", domain="db")["domain"] == "db"


@pytest.mark.parametrize("name", ["rules/learnings.md", "rules/team.md"])
def test_a_rule_for_any_lesson_never_waits_for_the_paths_of_one(project, name):
    project.commit("start", CODE)
    project.write({project.open().places.config / "config.yaml": "lesson_target: rules/team.md\n"})
    learn(project, "web/**", domain=name)
    assert offer(project, text="Be brief", domain=name)["arrival"]["loads"] == "start"


def test_a_setting_that_names_no_target_is_a_fault(project):
    project.write({project.open().places.config / "config.yaml": "lesson_target: rules\n"})
    (fault,) = project.open().config_faults()
    assert "one of expert, folder, rule, root" in str(fault)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"paths": "db/**"}, "Expected `array`"),
        ({"paths": [" "]}, "paths[0]"),
        ({"paths": ["../x/**"]}, "leads out of the project"),
        ({"paths": ["@(a|b)"]}, "not a glob that Claude Code matches"),
        ({"paths": ["a\nb"]}, "not a glob that Claude Code matches"),
        ({"paths": ["!a"]}, "only leaves files out"),
        ({"check": {"kind": "always"}}, "one of run-first, never-run, never-edit, change-with"),
        ({"check": {"kind": "never-run"}}, "missing required field `command`"),
        ({"check": {"kind": "never-run", "comand": "x"}}, "no field “comand”; try command"),
        ({"check": {"kind": "never-edit", "paths": ["../x"]}}, "leads out of the project"),
        ({"check": {"kind": "run-first", "command": "x", "before": "tea"}}, "before"),
        ({"kind": "retire", "entry": "abc"}, "name the `domain`"),
        ({"domain": "nowhere/CLAUDE.md"}, "there is no folder nowhere/"),
        ({"domain": "../CLAUDE.md"}, "not one of this project's instruction files"),
        ({"domain": "README.md"}, "not one of this project's instruction files"),
    ],
)
def test_a_bad_proposal_is_refused_with_its_cause(project, fields, cause):
    proposal = json.dumps({"kind": "add", "text": LESSON, **fields})
    assert cause in project.run("queue", "add", "-", stdin=proposal, status=1).stderr
    assert project.json("queue", "list") == []


@pytest.mark.parametrize(
    ("text", "scope"),
    [
        ("When you change `pool.py`, close what you open", ("db/pool.py",)),
        ("In db/, bind parameters", ("/db/**",)),
        ("When you commit, run `pytest db/pool.py`", ()),
        ("When you run `db/pool.py`, pass a port", ()),
        ("When you add a column, update `db/pool.py`", ()),
    ],
)
def test_free_words_are_scoped_only_by_their_condition(text, scope):
    assert scope_named(text, ["db/pool.py"]) == scope


def read(project, name):
    return ToolCall("Read", {"file_path": str(project.root / name)})


def has_lesson(requests):
    return [LESSON in "\n".join(texts_in(r)) for r in requests if r.get("tools")]


@pytest.mark.parametrize(
    ("folder", "glob", "other", "own"),
    [
        (".", "web/**", "lib/web/other.ts", "web/app.ts"),
        (".", "./web/{ui,x}/*.ts", "web/app.ts", "web/ui/menu.ts"),
        (".", "app/[id]/page.tsx", "app/i/page.tsx", "app/[id]/page.tsx"),
        (".", "a,b", "setup.py", "a,b/c.py"),
        (".", "*.py", "web/app.ts", "db/pool.py"),
        ("web", "web/ui/**", "web/app.ts", "web/ui/menu.ts"),
    ],
)
def test_the_host_sends_it_once_its_file_is_touched(project, home, folder, glob, other, own):
    project.commit("start", CODE | {"CLAUDE.md": "Hi"})
    learn(project, glob, evidence=[{"note": "the zebra audit"}])
    replies = [read(project, other), read(project, own), "done"]

    done = Host(home).run("claude", "-p", "hi", cwd=project.root / folder, replies=replies)

    assert has_lesson(done.requests) == [False, False, True]
    assert "zebra" not in done.sent
    assert project.json("doctor") == []


@pytest.mark.parametrize("files", [{}, {"web/CLAUDE.md": "Hi"}], ids=["rule", "folder"])
def test_the_host_sends_it_to_the_subagent_that_touches_its_file(project, home, files):
    project.commit("start", CODE | files | {".claude/agents/mason.md": agent_text("mason")})
    learn(project, "web/**")
    task = {"subagent_type": "mason", "description": "Look", "prompt": "Look."}
    call = ToolCall("Agent", task | {"run_in_background": False})
    replies = [call, read(project, "web/app.ts"), "seen", "done"]

    done = Host(home).run("claude", "-p", "hi", cwd=project.root, replies=replies)

    assert has_lesson(done.requests) == [False, False, True, False]
