"""The seed marketplace, as the real Claude Code takes it."""

import json
import re
import shlex
from contextlib import suppress

import click
import pytest
from support.endpoint import ToolCall, texts_in
from support.host import Host
from support.project import agent_text, snapshot, write_files
from support.transcripts import Transcript

from garden_tui import seed
from garden_tui.cli import main

PLUGINS = seed.MARKETPLACE / "plugins"
CORE = """architecture-strategist best-practices-researcher bug-reproduction-validator
code-simplicity-reviewer framework-docs-researcher git-history-analyzer
pattern-recognition-specialist performance-oracle reflector repo-research-analyst
security-sentinel spec-flow-analyzer"""
LIBRARY = """data-integrity-guardian design-implementation-reviewer design-iterator
figma-design-sync frontend-races-reviewer python-reviewer rails-conventions-reviewer
rails-strict-reviewer style-editor typescript-reviewer"""
SEEDED = {f"garden:{name}" for name in CORE.split()}
EVERYTHING = SEEDED | {f"garden-library:{name}" for name in LIBRARY.split()}


def install(home, project, *options):
    host = Host(home)
    host.run("garden-tui", "seed", "install", *options, cwd=project.root)
    return host


def test_the_host_validates_the_export(project, home, tmp_path):
    project.run("seed", "export", tmp_path / "out")
    for folder in (tmp_path / "out", *(tmp_path / "out/plugins").iterdir()):
        Host(home).run("claude", "plugin", "validate", folder, "--strict", cwd=project.root)


def test_export_never_overwrites(project, tmp_path):
    write_files(tmp_path / "out", {"plugins/garden/commands/do.md": "mine"})
    before = snapshot(tmp_path / "out")
    assert "do.md" in project.run("seed", "export", tmp_path / "out", status=1).stderr
    assert snapshot(tmp_path / "out") == before


def test_the_host_installs_each_plugin_and_offers_exactly_its_agents(project, home):
    assert set(install(home, project).offered(project.root)) == SEEDED
    offered = install(home, project, "--all").offered(project.root)
    assert set(offered) == EVERYTHING
    assert {a["name"]: a["description"] for a in project.json("agents", "list")} == offered
    assert project.json("doctor") == []
    assert project.json("suggest") == []


def test_without_the_host_install_says_what_to_do(project, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "seed export" in project.run("seed", "install", status=1).stderr
    assert "read-only" in project.run("--readonly", "seed", "install", status=1).stderr


@pytest.mark.parametrize("path", sorted(PLUGINS.glob("garden/commands/*.md")), ids=lambda p: p.stem)
def test_a_command_names_only_what_exists_and_copes_without_garden_tui(path):
    text = path.read_text()
    assert "If garden-tui is not installed" in text
    assert set(re.findall(r"`(garden:[\w-]+)`", text)) <= SEEDED
    for call in re.findall(r"(?:`|^ +)garden-tui ([^`\n]+?)(?:`| <<)", text, re.M):
        command, words = main, shlex.split(call)
        while isinstance(command, click.Group):
            command = command.get_command(None, words.pop(0))
        options = {name for parameter in command.params for name in parameter.opts}
        assert {word for word in words if word.startswith("--")} <= options, call


def test_review_discovers_the_garden_and_calls_its_first_reviewer(project, home):
    host = install(home, project)
    mine = agent_text("mine", body="Seven apples.", commands="[review]", priority=99)
    project.commit("Start", {".claude/agents/mine.md": mine})
    listed = []

    def model(request):
        said = "\n".join(texts_in(request["messages"]))
        if "Review this:" not in said or not request.get("tools") or listed:
            return "done"
        if (result := last_result(request)) is None:
            return ToolCall("Bash", {"command": re.search("`(garden-tui agents.*?)`", said)[1]})
        listed.extend(agent["name"] for agent in json.loads(result))
        task = {"description": "Review", "prompt": "Look", "run_in_background": False}
        return ToolCall("Agent", {"subagent_type": listed[0], **task})

    done = host.run("claude", "-p", "/garden:review", cwd=project.root, replies=model)
    assert listed[:2] == ["mine", "garden:security-sentinel"]
    assert len(listed) == 6
    assert "Seven apples." in done.sent


def test_compound_ends_with_a_lesson_and_a_suggestion_in_the_queue(project, home):
    host = install(home, project)
    project.commit("Start", {"Gemfile": "gem 'rails'\n", "docs/solutions/a.md": "# Twice\n"})
    blanks = {
        "glob": "docs/**",
        "situation": "you retry",
        "the write-up": "docs/solutions/a.md",
    }
    steps = [r"(?s)```sh\n(.*?)\n *```", "`(garden-tui suggest.*?)`"]

    def model(request):
        """Runs the command's own examples, with their blanks filled."""
        said = "\n".join(texts_in(request["messages"]))
        if not steps or not request.get("tools"):
            return "done"
        example = re.sub(r"(?m)^ +", "", re.search(steps.pop(0), said)[1])
        filled = re.sub(r"<([a-z -]+)>", lambda blank: blanks.get(blank[1], "wait"), example)
        return ToolCall("Bash", {"command": filled})

    host.run("claude", "-p", "/garden:compound", cwd=project.root, replies=model)
    texts = [item["text"] for item in project.json("queue", "list")]
    assert "When you retry, wait" in texts
    assert any("rails-strict-reviewer" in text for text in texts)


@pytest.mark.parametrize("is_long", [False, True], ids=["short output", "output saved to a file"])
def test_reflect_has_a_read_only_agent_look_and_queues_only_a_true_quotation(
    project, home, is_long
):
    host = install(home, project)
    project.commit("Start", {"cart.py": "# Prices aren't floats: use `Decimal` for $(sums)\n"})
    said = Transcript(home, project.root).says("no, use uv, not pip")
    for n in range(60 * is_long):
        said.says(f"never call helper{n} from " + " or ".join(f"part{n}x{k}" for k in range(12)))
    seen = {}

    def submit(prompt, quote):
        lesson = {"kind": "add", "text": "Hold prices as `Decimal`"}
        lessons = json.dumps([{**lesson, "evidence": [{"path": "cart.py", "quote": quote}]}])
        example = re.search(r"printf .*", prompt)[0]
        for escape in re.findall(r"`(\\u00\w\w)`", prompt):
            lessons = lessons.replace(json.loads(f'"{escape}"'), escape)
        filled = example.replace("<its JSON list>", lessons)
        return ToolCall("Bash", {"command": filled})

    def session():
        """Runs the command's own examples. Each yield gives the next request."""
        prompt = "\n".join(texts_in((yield)["messages"]))
        mining = re.search("`(garden-tui reflect.*?)`", prompt)[1]
        mined = last_result((yield ToolCall("Bash", {"command": mining})))
        task = {"description": "Reflect", "prompt": mined, "run_in_background": False}
        agent = yield ToolCall("Agent", {"subagent_type": "garden:reflector", **task})
        seen["tools"] = {tool["name"] for tool in agent["tools"]}
        if saved := re.search(r"saved to: (\S+)", mined):
            search = {"pattern": '"deltas"', "path": saved[1], "output_mode": "content"}
            mined = last_result((yield ToolCall("Grep", search)))
        seen["mined"], seen["was saved"] = mined, bool(saved)
        read = last_result((yield ToolCall("Read", {"file_path": str(project.root / "cart.py")})))
        report = "\n".join(texts_in((yield re.search("Prices.*", read)[0])["messages"]))
        seen["refusal"] = last_result((yield submit(prompt, "Prices are always cents")))
        yield submit(prompt, re.search(r"Prices.*\(sums\)", report)[0])

    turns = session()
    next(turns)

    def model(request):
        with suppress(StopIteration):
            return turns.send(request) if request.get("tools") else "done"
        return "done"

    host.run("claude", "-p", "/garden:reflect", cwd=project.root, replies=model)
    assert seen["tools"] == {"Read", "Glob", "Grep"}
    assert '"deltas"' in seen["mined"]
    assert seen["was saved"] == is_long
    assert "which is not in cart.py at HEAD" in seen["refusal"]
    [item] = [item for item in project.json("queue", "list") if item["origin"] == "proposal"]
    assert item["evidence"][0]["quote"] == "Prices aren't floats: use `Decimal` for $(sums)"
    assert project.git("status", "--porcelain") == ""


def last_result(request):
    blocks = (
        b for m in request["messages"] if isinstance(m["content"], list) for b in m["content"]
    )
    results = [texts_in(b["content"])[-1] for b in blocks if b["type"] == "tool_result"]
    return results[-1] if results else None
