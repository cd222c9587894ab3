"""Skills and commands, against what the real Claude Code lists."""

import json
import re
from pathlib import Path

import pytest
from support.host import Host
from support.project import Repository, snapshot, write_files

from garden_tui.host.skills import parts

BUDGET = "SLASH_COMMAND_TOOL_CHAR_BUDGET"
CASES = json.loads((Path(__file__).parents[1] / "recorded/context.json").read_text("utf-8"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_the_listing_matches_the_host(case, tmp_path, monkeypatch):
    def fill(text):
        return text.replace("${ROOT}", tmp_path.as_posix())

    project, sizes = Repository(tmp_path / "project"), case.get("pad", {})
    for name, text in case["files"].items():
        write_files(tmp_path, {name: fill(text).encode().ljust(sizes.get(name, 0), b"x")})
    for name, target in case["symlinks"].items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).symlink_to(fill(target))
    for name, value in case["env"].items():
        monkeypatch.setenv(name, fill(value))
    (tmp_path / case["cwd"]).mkdir(parents=True, exist_ok=True)

    found = parts.find(project.open(tmp_path / case["cwd"]))

    listed = [
        (part.name, re.sub(rf"^- {re.escape(part.name)}( \(\S+\))?:?", "", part.sent).strip())
        for part in found
        if part.loads == "start"
    ]
    assert sorted(listed) == sorted(case["expected"]["skills"].items())


def skill(description="Does it", *keys, body="Steps."):
    return "\n".join(["---", f"description: {description}", *keys, "---", body, ""])


def at(name):
    return f".claude/skills/{name}/SKILL.md"


def faults(project):
    return {(p.name, fault.code) for p in parts.find(project.open()) for fault in p.faults}


def listing(project, folder="."):
    return "".join(p.sent for p in parts.find(project.open(folder)) if p.loads == "start")


def sent_by(host, project, folder=".", env=None):
    cwd = project.root / folder
    return host.run("claude", "-p", "hi", cwd=cwd, replies=["hello"], env=env).sent


def add_plugin(home, files, **manifest):
    manifest = json.dumps({"name": "kit", **manifest})
    write_files(home / ".claude/skills/kit", {".claude-plugin/plugin.json": manifest, **files})


@pytest.mark.parametrize("budget", [30_000, 7_000])
def test_the_real_host_sends_the_same_lines_in_the_same_order(project, home, budget):
    host = Host(home)
    names = ("b", "Z", "a_b", "a-b", "a1", ".dot", "used")
    project.write({at(name): skill(f"{name} <é🌱> " * 9, "name: othér") for name in names})
    project.write(
        {
            at("taken"): skill("Taken", "name: b"),
            at("spaced"): skill("Spaced", "name: Two Words"),
            ".claude/commands/named.md": skill("Named", "name: unused"),
            at("lines"): skill('"a\\r\\nb\\tc \\n\\n d"', 'when_to_use: "then"'),
            ".claude/commands/pack/skill.md": skill("Pack"),
            ".claude/commands/pack/hidden.md": skill("Hidden"),
            ".claude/commands/pack/deep/x.md": "# Deep",
            ".claude/settings.json": json.dumps({"env": {BUDGET: str(budget)}}),
        }
    )
    plugin = {
        "skills/p/SKILL.md": skill("P", "name: alias"),
        "skills/q/SKILL.md": skill("Q", "name: Two Words"),
        "one/SKILL.md": skill("One", "name: uno"),
        "x/y.md": skill("Y"),
    }
    commands = {"m": {"source": "./x/y.md", "description": "Over"}, "n": {"content": skill("N")}}
    add_plugin(home, plugin, skills=["./one"], commands=commands)
    use = {"skillUsage": {"used": {"usageCount": 3, "lastUsedAt": 1}}}
    write_files(home, {at("mine"): skill(), ".claude/commands/zz.md": "Z"})
    write_files(home, {".claude.json": json.dumps(use)})

    ours = listing(project)

    sent = sent_by(host, project)
    assert sent[sent.index("- mine") :][: len(ours)] == ours
    assert "- kit:p (kit:alias)" in ours
    assert "- used: " in ours
    assert ("- Z\n" in ours) == (budget == 7_000)


def test_a_worktree_without_skills_gets_what_the_real_host_gives_it(project, home):
    host = Host(home)
    project.commit("Start")
    project.git("worktree", "add", "-q", "../tree")
    project.write({at("main-skill"): skill(), ".claude/commands/main-command.md": skill()})
    sent, ours = sent_by(host, project, "../tree"), listing(project, "../tree")
    for name in ("main-skill", "main-command"):
        assert (name in ours) == (name in sent)


def test_the_real_host_obeys_the_switch_and_undo_restores_every_byte(project, home):
    host = Host(home)
    project.write({at("deploy"): skill("Ships"), ".claude/settings.json": '{\r\n\t"env": {}\r\n}'})
    before = snapshot(project.root)
    project.run("context", "disable", "skill", "deploy")
    assert "- deploy" not in sent_by(host, project)
    project.run("undo")
    assert snapshot(project.root) == before
    assert "- deploy: Ships" in sent_by(host, project)


@pytest.mark.parametrize(
    "text",
    [
        None,
        "",
        "{ }",
        '{"skillOverrides": {}}',
        '{"skillOverrides": {"a": "name-only", "b": "on"}}',
    ],
)
def test_off_and_on_again_leaves_the_same_bytes(project, text):
    project.write({at("a"): skill(), at("b"): skill()})
    project.write({} if text is None else {".claude/settings.json": text})
    before = snapshot(project.root), listing(project)
    for name in "ab":
        project.run("context", "disable", "skill", name)
    assert listing(project) == ""
    for name in "ba":
        project.run("context", "enable", "skill", name)
    assert (snapshot(project.root), listing(project)) == before


def test_the_switch_goes_where_it_reaches(project, home):
    def overrides(path):
        return json.loads(path.read_text())["skillOverrides"]

    users, local = home / ".claude/settings.json", project.root / ".claude/settings.local.json"
    write_files(home, {at("mine"): skill()})
    project.write({at("ours"): skill(), "web/a.py": ""})
    project.run("context", "disable", "skill", "mine")
    project.run("context", "disable", "skill", "ours", folder="web")
    assert overrides(users) == {"mine": "off"}
    assert overrides(local) == overrides(local.with_name("settings.json")) == {"ours": "off"}
    assert listing(project, "web") == ""

    users.write_text('{"skillOverrides": {"ours": "off"}}')
    project.run("context", "enable", "skill", "ours")
    assert (overrides(users), overrides(local)) == ({"ours": "off"}, {"ours": "on"})


def test_refusals_name_the_cause_and_write_nothing(project, home):
    add_plugin(home, {"skills/lint/SKILL.md": skill()})
    project.write({at("a"): skill(), ".claude/settings.json": "{oops"})
    before = snapshot(project.root, home / ".claude")
    said = project.run("context", "disable", "skill", "kit:lint", status=1).output
    assert "context disable plugin kit@skills-dir" in said
    assert "saves no tokens" in said
    assert "left alone" in project.run("context", "disable", "skill", "a", status=1).output
    assert snapshot(project.root, home / ".claude") == before


def test_what_waits_is_on_demand(project):
    project.write(
        {
            at("py"): skill("Py", "paths: '*.py'"),
            at("manual"): skill("Manual", "disable-model-invocation: true"),
            f"web/{at('ui')}": skill(),
            "a.py": "",
        }
    )
    found = {part.name: (part.loads, part.faults) for part in parts.find(project.open())}
    assert found == dict.fromkeys(("py", "manual", "ui"), ("on-demand", ()))


def test_what_fails_in_silence_is_found(project, home):
    write_files(home, {at("twice"): skill("Mine"), at("copy"): skill()})
    write_files(home, {at("elsewhere"): skill("Go", "paths: '*.go'")})
    project.write(
        {
            at("twice"): skill("Ours"),
            at("copy"): skill(),
            at("void"): skill("Void", "paths: 5"),
            at("lost"): skill("Lost", "paths: '*.go'"),
            at("huge"): skill(body="x" * 1_000_000),
            at("group/deep"): skill(),
            at("group/linked"): skill(),
            at("open"): "---\ndescription: Never closed\n",
            at("plain"): "No frontmatter.\n\n---\nname: an example\n",
            ".claude/commands/go.md": skill("Go", "paths: src/**"),
            ".claude/skills/README.md": skill("About these skills"),
            ".claude/skills/notes.md": "# Notes",
        }
    )
    (project.root / ".claude/skills/linked").symlink_to("group/linked")
    (project.root / ".claude/skills/gone").symlink_to("nowhere")
    assert faults(project) == {
        ("twice", "shadowed-skill"),
        ("void", "void-paths"),
        ("go", "void-paths"),
        ("lost", "unmatched-paths"),
        ("huge", "not-loaded"),
        ("deep", "not-loaded"),
        ("gone", "not-loaded"),
        ("open", "ignored-frontmatter"),
    }


@pytest.mark.parametrize(
    ("model", "is_over"),
    [("claude-sonnet-4-5", True), ("claude-sonnet-4-5[1m]", False), ("claude-opus-4-7", False)],
)
def test_one_finding_speaks_for_all_dropped_descriptions(project, model, is_over):
    project.write({at(name): skill("x" * 1000) for name in "abc"})
    project.write({".claude/settings.json": json.dumps({"model": model})})
    assert faults(project) == ({("b", "dropped-descriptions")} if is_over else set())


def test_the_safe_fixes_go_through_the_queue(project):
    unsafe = {
        at("vanishes"): skill("V", "paths:", "  - *.go"),
        ".claude/skills/cited.md": skill(),
        "README.md": "See cited.md",
    }
    project.commit(
        "Start",
        {
            at("late"): "\n" + skill("Late"),
            at("cut"): skill("Fixes issue #4 too"),
            at("yaml"): skill("Use when:\nasked: [twice"),
            at("bare"): skill("Bare", "paths:", "  - *.py"),
            at("dotted"): skill("Dotted", "paths: ./src/**"),
            ".claude/skills/flat.md": skill("Flat"),
            ".claude/skills/low/skill.md": skill("Low"),
            "src/a.py": "",
            **unsafe,
        },
    )
    project.run("doctor", "--fix")
    project.run("queue", "accept", "--all")
    assert faults(project) == {("vanishes", "ignored-frontmatter"), ("cited", "not-loaded")}
    assert {name: project.read(name) for name in unsafe} == unsafe
    for line in ("- late: Late\n", "- cut: Fixes issue #4 too\n", "- flat: Flat\n", "- low: Low\n"):
        assert line in listing(project)
