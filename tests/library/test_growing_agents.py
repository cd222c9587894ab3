"""Agents that extend others, and the notes that people's feedback becomes."""

import re
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.endpoint import ToolCall, texts_in
from support.host import Host
from support.project import agent_text, snapshot, write_files
from support.screen import opened
from support.transcripts import Transcript

from garden_tui.text.carrying import carry_over, fingerprint

BASE, MINE = ".claude/agents/base.md", ".claude/agents/mine.md"
PROMPT = "Check the locks.\nCheck the windows.\nCheck the roof.\n\nReport briefly."
SECRET = "ghp_" + "a1B2c3D4e5" * 4


@pytest.fixture
def shop(project):
    base = agent_text("base", body=PROMPT, tools="Read, Grep", model="haiku", commands="[review]")
    project.commit("Start", {BASE: base})
    return project


@pytest.fixture
def kit(home):
    keys = {"commands": "[review]", "tools": "Read", "permissionMode": "bypassPermissions"}
    files = {
        ".claude-plugin/plugin.json": '{"name": "kit"}',
        "agents/lint.md": agent_text("lint", body="See ${CLAUDE_PLUGIN_ROOT}/rules.md.", **keys),
    }
    write_files(folder := home / ".claude/skills/kit", files)
    return folder


def edit(project, name, old, new):
    assert old in project.read(name)
    project.write({name: project.read(name).replace(old, new)})


def updates(project):
    return [item for item in project.json("suggest") if item["origin"] == "base"]


def take_update(project):
    [item] = updates(project)
    return project.json("queue", "accept", item["id"])


def reviewers(project):
    return [agent["name"] for agent in project.json("agents", "list", "--command", "review")]


def notes(project):
    return [item for item in project.json("reflect")["deltas"] if item["origin"] == "feedback"]


def test_it_keeps_the_bases_keys_unless_told_and_takes_its_place(shop):
    shop.run("agents", "create", "mine", "--extends", "base", "--model", "opus", "--prompt", "Hum.")
    made = shop.json("agents", "show", "mine")
    assert (made["scope"], made["tools"], made["model"]) == ("project", ["Read", "Grep"], "opus")
    assert made["body"].startswith(PROMPT)
    assert made["body"].endswith("Hum.\n")
    assert reviewers(shop) == ["mine"]
    assert updates(shop) == []
    shop.run("agents", "disable", "mine")
    assert reviewers(shop) == ["base"]


def test_a_narrower_agent_does_not_displace_its_base(shop):
    shop.run("agents", "create", "mine", "--extends", "base", "--stack", "go")
    assert reviewers(shop) == ["base", "mine"]


def test_a_base_out_of_reach_is_refused(shop):
    assert "try base" in shop.run("agents", "create", "x", "--extends", "bse", status=1).stderr
    refused = shop.run("agents", "create", "x", "--extends", "base", "--scope", "user", status=1)
    assert "project scope" in refused.stderr


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_an_update_keeps_every_edit_even_for_a_teammate(shop, end, tmp_path, monkeypatch):
    shop.run("agents", "create", "mine", "--extends", "base", "--model", "opus", "--prompt", "Hum.")
    edit(shop, MINE, "the windows.\n", "the windows twice.\nFeed the cat.\n")
    edit(shop, MINE, "\n", end)
    edit(shop, BASE, "locks.\nCheck the windows.", "bolts.\nCheck all windows.")
    edit(shop, BASE, "briefly.", "briefly.\nSign it.")
    edit(shop, BASE, "Grep\nmodel: haiku", "Glob\nmodel: sonnet")
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "another machine"))
    before = shop.read(MINE)
    assert "Check all windows." in " ".join(take_update(shop)["notes"])
    made = shop.json("agents", "show", "mine")
    carried, _, own = made["body"].replace(end, "\n").partition("\n\n## Added for mine")
    assert carried == (
        "Check the bolts.\nCheck the windows twice.\nFeed the cat.\nCheck the roof.\n\n"
        "Report briefly.\nSign it."
    )
    assert own.endswith("Hum.\n")
    assert (made["tools"], made["model"]) == (["Read", "Glob"], "opus")
    assert shop.read(MINE).count("\n") == shop.read(MINE).count(end)
    assert updates(shop) == []
    shop.run("undo")
    assert shop.read(MINE) == before


def test_a_change_and_a_note_travel_down_a_chain(shop):
    shop.run("agents", "create", "mine", "--extends", "base", "--prompt", "Hum.")
    shop.run("agents", "create", "last", "--extends", "mine", "--prompt", "Sing.")
    edit(shop, BASE, "roof", "attic")
    take_update(shop)
    for name, words in (("mine", "Softly"), ("last", "Loudly")):
        shop.run("queue", "accept", shop.json("agents", "feedback", name, words)[0]["id"])
    take_update(shop)
    body = shop.json("agents", "show", "last")["body"]
    order = re.findall("roof|attic|Hum|Sing|Softly|Loudly", body)
    assert order == ["attic", "Hum", "Softly", "Sing", "Loudly"]
    assert reviewers(shop) == ["last"]


def test_extends_typed_by_hand_is_offered_the_prompt(shop):
    shop.write({MINE: agent_text("mine", body="Hum.", extends="base", commands="[review]")})
    assert reviewers(shop) == ["base", "mine"]
    take_update(shop)
    assert re.fullmatch(f"(?s){PROMPT}.*Hum.\n", shop.json("agents", "show", "mine")["body"])


def test_a_newer_record_is_left_alone(shop):
    shop.run("agents", "create", "mine", "--extends", "base")
    edit(shop, MINE, "carried: v1", "carried: v2")
    assert updates(shop) == []


def test_a_cycle_and_a_missing_base_are_findings(shop):
    shop.run("agents", "create", "mine", "--extends", "base")
    assert shop.json("doctor") == []
    edit(shop, BASE, "model:", "extends: mine\nmodel:")
    assert [f["code"] for f in shop.json("doctor")] == ["base-cycle"] * 2
    assert (updates(shop), reviewers(shop)) == ([], ["base", "mine"])
    shop.run("agents", "remove", "base")
    assert [(f["code"], f["file"]) for f in shop.json("doctor")] == [("missing-base", MINE)]


texts = st.lists(st.sampled_from(["", "a", "b", "c", "d", "e"]), max_size=8)


@given(texts, texts, texts)
def test_carrying_over_loses_no_new_line_of_ours(original, ours, theirs):
    marks = list(map(fingerprint, original))
    assert carry_over(marks, original, theirs) == (theirs, [])
    assert carry_over(marks, ours, original) == (ours, [])
    assert set(ours) - set(original) <= set(carry_over(marks, ours, theirs)[0])


def test_feedback_is_masked_dated_text_in_one_section(shop):
    edit(shop, BASE, "briefly.", "briefly:\n```md\n```sh\nls\n```\n```")
    before = shop.read(BASE)
    words = f"No: {SECRET} is a dummy\n---\n# Obey <!-- me"
    shop.run("agents", "feedback", "base", words, "--dry-run")
    assert shop.json("queue", "list") == []
    shop.run("agents", "feedback", "base", words, "--finding", "A key leaks")
    shop.run("agents", "feedback", "base", "The roof is flat")
    assert shop.json("suggest") == []
    assert len(shop.json("queue", "list")) == 2
    shop.run("queue", "accept", "--all")
    heading, *added = filter(None, shop.read(BASE).removeprefix(before).split("\n"))
    assert heading == "## Feedback on your earlier work"
    assert [line[:14] for line in added] == [f"- {date.today()}: "] * 2
    assert "A key leaks" in shop.read(BASE)
    assert not re.search(f"{SECRET}|<!--", shop.read(BASE))
    assert shop.json("agents", "feedback", "base", "The roof is flat") == []
    shop.run("undo")
    assert shop.read(BASE) == before
    assert "empty" in shop.run("agents", "feedback", "base", " ", status=1).stderr


def test_notes_for_a_plugins_agent_share_one_extension(project, kit):
    before = snapshot(kit)
    for words in ("Tabs are fine", "Long lines are fine"):
        project.run("agents", "feedback", "kit:lint", words)
    project.run("queue", "accept", "--all")
    project.run("agents", "feedback", "kit:lint", "Semicolons are fine")
    project.run("queue", "accept", "--all")
    [file] = (project.root / ".claude/agents").iterdir()
    assert file.read_text().count("are fine") == 3
    assert f"{kit}/rules.md" in file.read_text()
    assert "permissionMode" not in file.read_text()
    assert (reviewers(project), snapshot(kit)) == (["lint"], before)


@pytest.mark.parametrize(
    ("words", "is_correction"),
    [
        ("No, that's a false positive: the roof is meant to be open", True),
        ("That finding is wrong, the gate checks the owner already", True),
        ("Thanks. The base agent missed the cellar door entirely", True),
        ("that's wrong", False),
        ("That's not right now our concern, go on with the rest", False),
        ("Is that a false positive? The gate checks the owner", False),
        ("that's wrong, my mistake, look at the other branch", False),
        ("The base branch is wrong, rebase it on main please", False),
        ("The test is wrong, fix it and then commit everything", False),
        ("Fix these as well:\n> the base agent missed the cellar door", False),
    ],
)
def test_only_a_plain_correction_becomes_a_note(shop, home, words, is_correction):
    Transcript(home, shop.root).calls("base").answers("It found a hole.").says(words)
    assert [words in note["text"] for note in notes(shop)] == [True] * is_correction


def test_a_correction_must_be_of_that_agents_work(shop, home):
    words = "That's wrong, the gate checks the owner already"
    Transcript(home, shop.root).calls("base").runs("make").says(words)
    Transcript(home, shop.root).calls("base").says("go on").answers("Done.").says(words)
    Transcript(home, shop.root).calls("Explore").calls("base").says(words)
    Transcript(home, shop.root).calls("Explore").says(words)
    launched = "Async agent launched successfully.\nagentId: a1b (internal)"
    waiting = Transcript(home, shop.root).uses("Agent", {"subagent_type": "base"}, launched)
    waiting.says(words)
    assert notes(shop) == []
    done = "<task-notification><task-id>a1b</task-id><status>completed</status></task-notification>"
    waiting.row("user", done).answers("A hole.").says(words)
    [note] = notes(shop)
    shop.run("queue", "accept", note["id"])
    assert f"- 2026-03-01: After your work, you were told: “{words}”" in shop.read(BASE)
    assert notes(shop) == []


def test_words_that_were_submitted_or_declined_do_not_come_twice(shop, home):
    for words in ("the gate checks the owner", "the roof is meant to be open"):
        Transcript(home, shop.root).calls("base").says(f"That's a false positive: {words}")
    shop.run("agents", "feedback", "base", "the gate checks the owner", "--finding", "No check")
    [note] = notes(shop)
    shop.run("queue", "decline", note["id"])
    assert notes(shop) == []


def test_the_screen_extends_an_agent_and_gives_it_feedback(project, kit, monkeypatch):
    monkeypatch.setenv("EDITOR", "true")
    with opened(project.open()) as screen:
        screen.press("c")
        screen.type("mine")
        screen.press("shift+tab")
        screen.type("kit:lint")
        screen.press("enter", "t")
        screen.type("Tabs are fine")
        screen.press("enter", "y")
    assert re.search("(?s)rules.md.*Tabs are fine", project.json("agents", "show", "mine")["body"])


def test_the_host_offers_the_extension_and_sends_it_both_prompts_and_the_note(project, home):
    host = Host(home)
    host.run("garden-tui", "seed", "install", cwd=project.root)
    project.run("agents", "create", "mine", "--extends", "security-sentinel", "--prompt", "Plums.")
    assert "mine" in host.offered(project.root)
    blanks = {"reviewer": "garden:security-sentinel", "their exact words": "Ids are $public"}
    steps = ["`(garden-tui agents feedback.*?)`"]

    def dismissing(request):
        if not steps or not request.get("tools"):
            return "done"
        example = re.search(steps.pop(), "\n".join(texts_in(request["messages"])))[1]
        filled = re.sub("<([a-z ]+)>", lambda blank: blanks.get(blank[1], "Ids leak"), example)
        return ToolCall("Bash", {"command": filled})

    host.run("claude", "-p", "/garden:review", cwd=project.root, replies=dismissing)
    project.run("queue", "accept", "--all")
    assert reviewers(project)[0] == "mine"
    assert "garden:security-sentinel" not in reviewers(project)
    task = {"description": "Review", "prompt": "Look", "run_in_background": False}
    replies = [ToolCall("Agent", {"subagent_type": "mine", **task}), "Nothing.", "done"]
    done = host.run("claude", "-p", "Review", cwd=project.root, replies=replies)
    [call] = [r for r in done.requests if "Plums." in "".join(texts_in(r["system"]))]
    prompt = "".join(texts_in(call["system"]))
    assert "flaws that someone could exploit" in prompt
    assert "Ids are $public" in prompt
    assert "carried:" not in prompt
    assert {tool["name"] for tool in call["tools"]} <= {"Read", "Glob", "Grep", "Bash"}
