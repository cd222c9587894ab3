"""Suggestions that save tokens: unused parts, and text that can wait for its folder."""

import json
import os

import pytest
from support.endpoint import ToolCall
from support.host import Host
from support.project import agent_text, snapshot, write_files
from support.transcripts import Transcript

from garden_tui.experts.curator.new_expert import POINTERS_RULE

CODE = dict.fromkeys(
    ("src/billing/tax.py", "src/billing/invoice.py", "src/web/views.py", "src/cli.py"), "pass\n"
)
BILLING = """## Billing

- Amounts in `src/billing/invoice.py` are whole cents, and are rounded once, on the total.
- The rates in `src/billing/tax.py` are keyed by the region of the buyer, then by the date of sale.
- A credit note is an invoice with a negative total, which points at the one that it corrects.
- Invoice numbers have no gaps, so one is drawn at the last moment, inside the same transaction.
- A refund in another currency takes the exchange rate of the day of the original sale.
"""
TOP, END = "# Shop\n\nA web shop.\n\n", "\n## Style\n\nShort functions.\n"
RULE = ".claude/rules/src-billing.md"
SKILL = "---\ndescription: Does one long and rather particular job\n---\nSteps.\n"


def offered(project, origin):
    return [item for item in project.json("suggest") if item["origin"] == origin]


def accept(project, origin):
    (item,) = offered(project, origin)
    project.run("queue", "accept", item["id"])
    return item


def at_start(project):
    return {part["name"]: part["tokens"] or 0 for part in project.json("context", "list")}


def sessions(project, home, number=10):
    return [Transcript(home, project.root) for _ in range(number)]


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_section_moves_word_for_word_and_undo_brings_it_back(project, end):
    project.commit("Start", {**CODE, "CLAUDE.md": (TOP + BILLING + END).replace("\n", end)})
    before, cost = snapshot(project.root), at_start(project)["CLAUDE.md"]
    item = accept(project, "section")
    head = '---\npaths:\n  - "src/billing/**"\n---\n\n'
    assert project.read(RULE) == (head + BILLING).replace("\n", end)
    assert project.read("CLAUDE.md") == (TOP + END[1:]).replace("\n", end)
    promised = int(item["text"].split("about ")[1].split()[0])
    assert abs(cost - sum(at_start(project).values()) - promised) <= 2
    assert project.json("guard") == project.json("doctor") == []
    project.run("undo")
    assert snapshot(project.root) == before


def test_the_host_sends_a_moved_section_once_its_folder_is_read(project, home):
    project.commit("Start", {**CODE, "CLAUDE.md": TOP + BILLING + END})
    accept(project, "section")
    reads = [ToolCall("Read", {"file_path": str(project.root / n)}) for n in reversed(CODE)]
    done = Host(home).run("claude", "-p", "hi", cwd=project.root, replies=[*reads[:3], "ok"])
    assert ["whole cents" in json.dumps(r) for r in done.requests] == [False, False, False, True]


def test_links_and_imports_lead_where_they_did(project):
    more = "- The [rates](src/billing/tax.py) and `[a](b)`, as in @src/billing/NOTES.md.\n"
    notes = {"src/billing/NOTES.md": "Notes.\n", RULE: "Taken.\n"}
    project.commit("Start", {**CODE, **notes, "CLAUDE.md": TOP + BILLING + more + END})
    accept(project, "section")
    assert project.read(".claude/rules/src-billing-2.md").endswith(
        "[rates](../../src/billing/tax.py) and `[a](b)`, as in @../../src/billing/NOTES.md.\n"
    )
    assert "src/billing/NOTES.md" in at_start(project)
    assert project.json("guard") == []


@pytest.mark.parametrize(
    "line",
    [
        "- The form is in `src/web/views.py`.",
        "- Always write a docstring.",
        "- Type hints are wanted everywhere.",
        "- Check with `make lint`.",
        "```\npytest -q\n```",
        "- Do not edit `src/billing/tax.py` by hand.",
        "- Card secrets stay out of the logs.",
        "- New currencies go in `src/billing/`.",
        "- See the [style](#style).",
        "### Safety\n\nAsk first.",
    ],
)
def test_a_section_that_reaches_further_stays(project, line):
    project.commit("Start", {**CODE, "CLAUDE.md": f"{TOP}{BILLING}\n{line}\n{END}"})
    assert offered(project, "section") == []


@pytest.mark.parametrize(
    "files",
    [
        {"AGENTS.md": TOP + BILLING + END},
        {"CLAUDE.md": TOP + BILLING + END, ".gitignore": ".claude/\n"},
    ],
)
def test_nothing_moves_out_of_the_reach_of_other_tools_or_teammates(project, files):
    project.commit("Start", CODE | files)
    assert offered(project, "section") == []


def test_a_section_that_gained_a_general_rule_meanwhile_is_refused(project):
    project.commit("Start", {**CODE, "CLAUDE.md": TOP + BILLING + END})
    (item,) = offered(project, "section")
    project.write({"CLAUDE.md": f"{TOP}{BILLING}- Never push.\n{END}"})
    assert "no longer has" in project.run("queue", "accept", item["id"], status=1).output


@pytest.mark.parametrize("holder", ["CLAUDE.md", POINTERS_RULE])
@pytest.mark.parametrize(("extra", "moves"), [("", True), ("  - Lint before a commit\n", False)])
def test_our_import_of_an_expert_waits_for_its_scope(project, holder, extra, moves):
    file = ".claude/agents/experts/billing/expertise.yaml"
    lessons = "".join(f"  {line}\n" for line in BILLING.splitlines()[2:])
    text = f"overview:\n  scope: src/billing/\nbest_practices:\n{lessons}{extra}"
    way = os.path.relpath(file, os.path.dirname(holder) or ".")
    pointer = f"- Before you work on billing, follow @{way}\n"
    project.commit("Start", {**CODE, file: text, holder: pointer})
    assert file in at_start(project)
    assert bool(offered(project, "import")) == moves
    if moves:
        accept(project, "import")
        assert at_start(project) == {}
        assert project.read(".claude/rules/billing.md").endswith(f"follow `{file}`\n")
        assert project.json("guard") == []


def test_an_unused_skill_goes_before_a_new_reviewer(project, home):
    project.commit("Start", {"Gemfile": "gem 'rails'\n", "CLAUDE.md": "To ship, use /named.\n"})
    names = ("idle", "called", "named", "preloaded")
    write_files(home, {f".claude/skills/{name}/SKILL.md": SKILL for name in names})
    project.write({".claude/agents/a.md": agent_text("a", skills="preloaded")})
    sessions(project, home, 9)[0].uses("Skill", {"skill": "called"}).calls("a")
    assert offered(project, "unused") == []
    sessions(project, home, 1)
    write_files(home, {".claude/skills/new/SKILL.md": SKILL})
    os.utime(home / ".claude/skills/new/SKILL.md", (4e9, 4e9))
    assert [item["origin"] for item in project.json("suggest")] == ["unused", "library", "library"]
    assert project.json("queue", "list")[0]["origin"] == "unused"
    before = at_start(project)
    assert f"about {before['idle']} tokens" in accept(project, "unused")["text"]
    assert before.keys() - at_start(project).keys() == {"idle"}


def test_the_library_gives_the_cost_that_an_agent_will_have(project):
    first = project.json("library", "list")[0]
    project.run("agents", "add", first["name"])
    assert first["tokens"] == at_start(project)[first["name"]] > 0


@pytest.mark.parametrize("keeper", [None, "hook", "call"])
def test_a_plugin_goes_off_whole_unless_some_part_of_it_works(project, home, keeper):
    hooks = {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "true"}]}]}}
    market = {
        "name": "m",
        "owner": {"name": "Pat"},
        "plugins": [{"name": "kit", "source": "./kit"}],
    }
    folder = home / "market"
    known = {"source": {"source": "directory", "path": str(folder)}, "installLocation": str(folder)}
    documents = {
        "market/.claude-plugin/marketplace.json": market,
        "market/kit/.claude-plugin/plugin.json": {"name": "kit"},
        **({"market/kit/hooks/hooks.json": hooks} if keeper == "hook" else {}),
        ".claude/plugins/known_marketplaces.json": {"m": known | {"lastUpdated": "2026-01-01"}},
        ".claude/settings.json": {"enabledPlugins": {"kit@m": True}},
    }
    write_files(home, {name: json.dumps(value) for name, value in documents.items()})
    write_files(folder, {"kit/skills/s/SKILL.md": SKILL, "kit/agents/a.md": agent_text("a")})
    sessions(project, home)[0].uses("Skill", {"skill": "kit:s" if keeper == "call" else "other"})
    before = at_start(project)
    item = accept(project, "unused")
    if keeper:
        assert before.keys() - at_start(project).keys() == {"kit:a"}
    else:
        assert f"about {before['kit:a'] + before['kit:s']} tokens" in item["text"]
        assert at_start(project) == {}


def test_a_server_is_judged_by_the_sessions_that_were_sent_its_tools(project, home):
    shown = {"idle": 10, "used": 10, "new": 9}
    for number, session in enumerate(sessions(project, home)):
        tools = [f"mcp__{name}__query" for name, times in shown.items() if number < times]
        session.row(
            "attachment", "", attachment={"type": "deferred_tools_delta", "addedNames": tools}
        )
    session.uses("mcp__used__query", {})
    servers = {name: {"command": name} for name in shown}
    write_files(home, {".claude.json": json.dumps({"mcpServers": servers})})
    os.utime(home / ".claude.json", (4e9, 4e9))
    accept(project, "unused")
    assert at_start(project).keys() == {"used", "new"}
