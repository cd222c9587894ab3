import json
import os

import pytest
from support.project import agent_text, write_files

from garden_tui.host.agents.roster import load_roster


def names(project, *options):
    return [agent["name"] for agent in project.json("agents", "list", *options)]


def test_order_and_filters_take_values_as_people_type_them(project, home):
    project.write(
        {
            ".claude/agents/a.md": agent_text("a", priority='"10"', commands="review, plan"),
            ".claude/agents/b.md": agent_text("b", priority="High", tech_stack="[Rails]"),
            ".claude/agents/z.md": agent_text("z", tech_stack="go"),
            ".claude/agents/off.md": agent_text("off", enabled="no"),
        }
    )
    write_files(home, {".claude/agents/m.md": agent_text("m")})

    assert names(project) == ["b", "a", "z", "m"]
    assert names(project, "--tech", "rails") == ["b", "a", "m"]
    assert names(project, "--command", "plan") == ["a"]
    off = project.json("agents", "show", "off")
    assert (off["state"], off["offered"]) == ("disabled", True)


def test_a_project_replaces_a_plugins_reviewer_but_plugins_never_each_other(project, home):
    for plugin in ("one", "two"):
        folder = home / ".claude/skills" / plugin
        manifest = {".claude-plugin/plugin.json": json.dumps({"name": plugin})}
        write_files(folder, {**manifest, "agents/r.md": agent_text("r", commands="review")})
    assert names(project, "--command", "review") == ["one:r", "two:r"]

    project.write({".claude/agents/r.md": agent_text("r", commands="review")})

    assert names(project, "--command", "review") == ["r"]
    assert names(project) == ["r", "one:r", "two:r"]


def test_files_that_cannot_load_are_marked_rows_and_notes_are_none(project):
    folder = project.root / ".claude/agents"
    files = {"README.md": "# Agents", "notes.md": "# Notes", "empty.md": "", "big.md": "x" * 2**21}
    write_files(folder, {**files, "wide.md": agent_text("wide").encode("utf-16")})
    (folder / "loop").symlink_to(".")
    (folder / "self.md").symlink_to("self.md")
    os.mkfifo(folder / "pipe.md")

    reasons = {a["name"]: a["reason"] for a in project.json("agents", "list", "--all")}

    assert reasons.keys() == {"empty", "big", "wide", "loop", "self", "pipe"}
    assert "limit" in reasons["big"] and "loop" in reasons["loop"] and "UTF-8" in reasons["wide"]


def test_a_shadowed_agent_is_compared_with_its_winner(project, home):
    project.write({".claude/agents/a.md": agent_text("a", body="Ours")})
    write_files(home, {".claude/agents/a.md": agent_text("a", body="Mine")})

    shown = project.json("agents", "show", "a", "--from", "user")

    assert shown["reason"] == "shadowed by project"
    assert "-Mine\n+Ours" in shown["diff_to_winner"]


EXAMPLES = 'Reviews: code\n<example>\nContext: a change\nuser: "look"\n</example>'


@pytest.mark.parametrize(
    ("text", "code", "description"),
    [
        (agent_text("a", "Use for issue #12 only"), "cut-description", "Use for issue #12 only"),
        (agent_text("a", "Before --- after"), "cut-description", "Before --- after"),
        (agent_text("a", EXAMPLES, model="opus"), "not-loaded", EXAMPLES),
        ("\n" + agent_text("a"), "not-loaded", "Does a"),
        ("---\ndescription: Does a\n---\nBody\n", "not-loaded", "Does a"),
        ("You are a reviewer.\n", "not-loaded", "You are a reviewer."),
    ],
)
def test_one_key_fixes_make_the_host_read_the_whole_agent(project, text, code, description):
    project.write({".claude/agents/a.md": text})
    found = project.json("doctor", "--fix", status=int(code == "not-loaded"))
    assert [finding["code"] for finding in found] == [code]

    project.run("queue", "accept", "--all")

    assert [(a["name"], a["description"]) for a in project.json("agents", "list")] == [
        ("a", description)
    ]
    assert project.json("doctor") == []


def test_a_flag_without_a_rule_is_a_finding_with_a_fix(project):
    project.write({".claude/agents/a.md": agent_text("a", enabled="false")})
    assert project.json("doctor", "--fix")[0]["code"] == "still-offered"
    project.run("queue", "accept", "--all")
    assert not project.json("agents", "show", "a")["offered"]


def test_ignored_settings_are_a_finding_with_their_line(project):
    project.write({".claude/settings.json": '{\n  // mine\n  "model": "opus"\n}'})
    (finding,) = project.json("doctor", status=1)
    assert (finding["code"], finding["line"]) == ("ignored-settings", 2)


def test_a_partial_roster_starts_as_the_whole_one_does(project):
    files = {f".claude/agents/{n}.md": agent_text(f"agent-{99 - n}") for n in range(30)}
    project.write({**files, ".claude/agents/z.md": agent_text("zebra", priority=5)})

    whole, partial = load_roster(project.open()), load_roster(project.open(), most=10)

    assert partial.agents == whole.agents[:10]
    assert partial.is_partial and not whole.is_partial
