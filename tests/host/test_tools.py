"""Servers, hooks, output styles and plugins as parts."""

import json
import sys
from pathlib import Path
from random import Random

import pytest
from support import setups
from support.host import Host
from support.project import agent_text, snapshot, write_files

from garden_tui.host.garden import find_part, load_garden

TESTS = Path(__file__).parents[1]
CASES = json.loads((TESTS / "recorded/context.json").read_text("utf-8"))
SETTINGS = ".claude/settings.json"


def parts(project, kind):
    return {part.name: part for part in load_garden(project.open(), [kind]).parts}


def write(folder, files):
    write_files(folder, {n: v if isinstance(v, str) else json.dumps(v) for n, v in files.items()})


def server(instructions):
    script = str(TESTS / "support/tiny_server.py")
    return {"command": sys.executable, "args": [script, instructions, "query"]}


def servers(**entries):
    return {"mcpServers": entries}


def hooks(event, *commands, matcher=""):
    listed = [{"type": "command", "command": command} for command in commands]
    return {"hooks": {event: [{"matcher": matcher, "hooks": listed}]}}


def install(home, files, **manifest):
    """The plugin tools@acme, whose prefix is kit, and extra@acme, which needs it."""
    market = home / "market"
    entries = [{"name": name, "source": f"./{name}"} for name in ("tools", "extra")]
    catalogue = {"name": "acme", "owner": {"name": "Pat"}, "plugins": entries}
    known = {
        "source": {"source": "directory", "path": str(market)},
        "installLocation": str(market),
        "lastUpdated": "2026-01-01T00:00:00.000Z",
    }
    write(market, {".claude-plugin/marketplace.json": catalogue})
    write(market / "tools", {".claude-plugin/plugin.json": {"name": "kit", **manifest}, **files})
    needy = {"name": "extra", "dependencies": ["tools"]}
    write(market / "extra", {".claude-plugin/plugin.json": needy})
    write(home, {".claude/plugins/known_marketplaces.json": {"acme": known}})
    write(home, {SETTINGS: {"enabledPlugins": {"tools@acme": True}}})


@pytest.fixture
def garden(project, home):
    """Each part sends a word of its own."""
    brought = {
        ".mcp.json": {"db": server("WORD-db")},
        "agents/a.md": agent_text("a", "WORD-agent"),
        "skills/s/SKILL.md": "---\ndescription: Ships it\n---\nSteps",
        "output-styles/loud.md": "WORD-loud",
        "hooks/hooks.json": hooks("SessionStart", "echo hello"),
    }
    install(home, brought)
    own = servers(mine=server("WORD-mine"), both=server("WORD-both-user"))
    local = {str(project.root): servers(near=server("WORD-near"))}
    write(home, {".claude.json": {**own, "projects": local}})
    files = {
        ".mcp.json": servers(ours=server("WORD-ours"), both=server("WORD-both-project")),
        ".claude/output-styles/short.md": "---\nname: Terse\n---\n\nWORD-terse\n",
        SETTINGS: '{\r\n\t"outputStyle" : "Terse",\r\n\t"deniedMcpServers": [ ]\r\n}',
    }
    write(project.root, files)
    return project


SWITCHED = [
    ("server", "ours", "WORD-ours"),
    ("server", "both", "WORD-both"),
    ("server", "mine", "WORD-mine"),
    ("server", "near", "WORD-near"),
    ("server", "plugin:kit:db", "WORD-db"),
    ("style", "Terse", "WORD-terse"),
    ("plugin", "kit", "WORD-agent"),
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_servers_match_the_host(case, tmp_path, monkeypatch):
    project = setups.lay_out(case, tmp_path)
    for name, value in case.get("env", {}).items():
        monkeypatch.setenv(name, setups.filled(value, tmp_path))

    found = load_garden(project.open(tmp_path / case["cwd"]), ["server"]).parts

    expected = [(name, seen["scope"]) for name, seen in case["expected"]["mcp"].items()]
    assert sorted((p.name, p.scope) for p in found if p.loads == "start") == sorted(expected)


@pytest.mark.parametrize("local", [(), ("--local",)])
@pytest.mark.parametrize(("kind", "name"), [row[:2] for row in SWITCHED])
def test_off_and_on_leaves_the_same_bytes(garden, home, kind, name, local):
    before = snapshot(garden.root, home)

    garden.run("context", "disable", kind, name, *local)
    assert find_part(garden.open(), kind, name).state == "off"
    garden.run("context", "enable", kind, name)

    assert snapshot(garden.root, home) == before


@pytest.mark.parametrize("kind", ["server", "style", "plugin"])
def test_a_part_leaves_the_real_request_and_returns(garden, home, kind):
    host, rows = Host(home), [row for row in SWITCHED if row[0] == kind]
    files = [home / SETTINGS, garden.root / SETTINGS, garden.root / ".claude/settings.local.json"]

    def words():
        wait = {"MCP_CONNECTION_NONBLOCKING": "0"}
        sent = host.run("claude", "-p", "hi", cwd=garden.root, env=wait).sent
        return {word for *_, word in rows if word in sent}

    before = [file.exists() and file.read_bytes() for file in files]
    for _, name, _ in rows:
        garden.run("context", "disable", kind, name)
    assert words() == set()
    for _ in rows:
        garden.run("undo")
    assert [file.exists() and file.read_bytes() for file in files] == before
    assert words() == {word for *_, word in rows}


def test_a_plugin_costs_what_its_parts_cost_and_is_billed_once(garden):
    whole = load_garden(garden.open())
    plugin = parts(garden, "plugin")["tools@acme"]

    own = [part for part in whole.parts if part.plugin == plugin.name]
    assert {part.kind for part in own} == {"agent", "skill", "server", "hook", "style"}
    assert plugin.tokens == sum(part.tokens_at_start for part in own) > 0
    assert "2 parts of unknown cost" in plugin.reason
    assert sum(whole.bill.values()) == sum(p.tokens_at_start for p in whole.parts) - plugin.tokens


def test_switching_a_plugin_off_names_those_that_need_it(garden):
    write(garden.root, {SETTINGS: {"enabledPlugins": {"extra@acme": True}}})

    assert "extra@acme will not load" in garden.run("context", "disable", "plugin", "kit").output


def test_a_server_disabled_in_the_state_file_is_left_to_the_host(garden, home):
    state = {"projects": {str(garden.root): {"disabledMcpServers": ["ours"]}}}
    write(home, {".claude.json": state})

    assert "/mcp" in garden.run("context", "enable", "server", "ours", status=1).output


@pytest.mark.parametrize("text", ["{broken", '{"deniedMcpServers": "both"}'])
def test_settings_that_cannot_take_a_rule_are_left_alone(garden, text):
    garden.write({SETTINGS: text})

    assert SETTINGS in garden.run("context", "disable", "server", "both", status=1).output
    assert garden.read(SETTINGS) == text


@pytest.mark.parametrize(
    ("rules", "started"),
    [
        ([], set()),
        ([{"serverName": "ours"}, {"serverName": "plugin:kit:db"}], {"ours"}),
        ([{"serverName": "ours"}, {"serverCommand": ["other"]}], set()),
    ],
)
def test_an_allow_list(garden, rules, started):
    write(garden.root, {SETTINGS: {"allowedMcpServers": rules}})

    assert {n for n, part in parts(garden, "server").items() if part.state == "on"} == started


def test_secrets_are_masked(project):
    arguments = ["--key", "hush", "-e", "DB=hush", "--header", "X-Id: hush", "pg://me:hush@db/x"]
    local = {"command": "run", "args": arguments, "env": {"A": "hush", "B": "${B}"}}
    url = "https://hush@db.example/mcp?k=hush&v=${V:-hush}"
    remote = {"type": "http", "url": url, "headers": {"X": "hush"}}
    files = {".mcp.json": servers(a=local, b=remote), SETTINGS: hooks("Stop", "ID=hush notify")}
    write(project.root, files)

    shown = " ".join(f"{p.name} {p.body}" for p in load_garden(project.open()).parts)

    assert "hush" not in shown
    assert all(word in shown for word in ("--key", "${B}", "db.example/mcp", "Stop:notify"))


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ('{"mcpServers": {\n"a": {},}}', 2, "not valid JSON"),
        ('{"a": {"command": "x"}}', 1, "mcpServers"),
        ("[]", 1, "mcpServers"),
        ('{"mcpServers": {\n\n"a": {"url": "http://127.0.0.1:9"}}}', 3, "no `type`"),
        ('{"mcpServers": {"a": {"command": "x", "env": {"N": 1}}}}', 1, "`env.N` must be text"),
        ('{"mcpServers": {"a": 7}}', 1, "must be"),
    ],
)
def test_a_dropped_server_is_one_row_and_one_finding(project, text, line, cause):
    project.write({".mcp.json": text})

    [part] = parts(project, "server").values()
    [finding] = project.json("doctor")

    assert (part.state, part.line) == ("broken", line)
    assert (finding["code"], finding["line"]) == ("not-loaded", line)
    assert cause in finding["message"]


def test_hook_names_are_unique_whatever_the_order(project):
    commands = ["npm test", "npm run lint", "python3 'my hooks/Check.py' || true"]
    names = []
    for order in (commands, commands[::-1]):
        write(project.root, {SETTINGS: hooks("Stop", *order)})
        names.append({part.body: name for name, part in parts(project, "hook").items()})

    assert names[0] == names[1]
    assert len(names[0]) == 3
    assert names[0][commands[2]] == "Stop:check"


def test_when_hooks_cost_something(project, home):
    events = hooks("Stop", "a")["hooks"] | hooks("UserPromptSubmit", "b")["hooks"]
    write(project.root, {SETTINGS: {"hooks": events}})
    write(home, {SETTINGS: hooks("SessionStart", "c", matcher="compact")})

    assert {name: (p.loads, p.tokens) for name, p in parts(project, "hook").items()} == {
        "Stop:a": ("on-demand", 0),
        "UserPromptSubmit:b": ("start", None),
        "SessionStart:c": ("on-demand", None),
    }
    write(project.root, {".claude/settings.local.json": {"disableAllHooks": True}})
    assert {part.state for part in parts(project, "hook").values()} == {"off"}


def test_a_repeated_hook_runs_once_but_a_plugins_copy_again(garden, home):
    repeated = hooks("SessionStart", "echo hello")
    write(garden.root, {SETTINGS: repeated, ".claude/settings.local.json": repeated})

    states = {part.scope: part.state for part in parts(garden, "hook").values()}

    assert states == {"project": "on", "local": "shadowed", "plugin": "on"}


def test_one_hook_has_no_switch(garden):
    done = garden.run("context", "disable", "hook", "kit:SessionStart:echo", status=1)

    assert "context disable plugin tools@acme" in done.output


@pytest.mark.parametrize(
    ("command", "is_gone"),
    [
        ('"$CLAUDE_PROJECT_DIR"/gone.sh', True),
        ("A=1 python3 -u '${CLAUDE_PROJECT_DIR}/a b/gone.py' now", True),
        ("uv run gone.py 2>&1", True),
        ("~/gone", True),
        ('bash "$CLAUDE_PROJECT_DIR/a b/here.sh" gone.sh', False),
        ("bun here.js", False),
        ("bun run lint", False),
        ("python3 -m gone.py", False),
        ("cd sub && ./gone.sh", False),
        ("./gone.sh || true", False),
        ("$ELSEWHERE/gone.sh", False),
        ("node dist/built.js", False),
        ("gone.sh", False),
        ("./gone.sh 'open", False),
        ("", False),
    ],
)
def test_a_script_is_called_gone_only_when_that_is_certain(project, command, is_gone):
    files = {"a b/here.sh": "", "here.ts": "", ".gitignore": "dist/\n"}
    write(project.root, {**files, SETTINGS: hooks("Stop", command)})

    [part] = parts(project, "hook").values()

    assert [fault.code for fault in part.faults] == ["missing-script"] * is_gone


def test_a_plugins_scripts_are_sought_in_its_folder(project, home):
    commands = [f"sh ${{CLAUDE_PLUGIN_ROOT}}/{name}.sh" for name in ("here", "gone")]
    install(home, {"here.sh": ""}, hooks=hooks("Stop", *commands)["hooks"])

    states = {name: part.state for name, part in parts(project, "hook").items()}

    assert states == {"kit:Stop:here": "on", "kit:Stop:gone": "broken"}


def test_a_moved_script_and_a_styles_file_name_are_mended(project):
    values = hooks("Stop", 'sh "$CLAUDE_PROJECT_DIR"/.claude/hooks/a.sh') | {"outputStyle": "short"}
    style = "---\nname: Terse\n---\nBe brief."
    files = {".claude/hooks/end/a.sh": "", ".claude/output-styles/short.md": style}
    write(project.root, {**files, SETTINGS: values})
    before = project.read(SETTINGS)
    assert {f["code"] for f in project.json("doctor", "--fix")} <= {
        "missing-script",
        "missing-style",
    }

    project.run("queue", "accept", "--all")

    assert project.read(SETTINGS) == before.replace("short", "Terse").replace("/a.", "/end/a.")
    assert project.json("doctor") == []


@pytest.mark.parametrize(
    ("chosen", "loaded"),
    [("Terse", ["Terse"]), ("kit:loud", ["kit:loud"]), ("learning", ["learning"]), ("Default", [])],
)
def test_only_the_chosen_style_loads(garden, chosen, loaded):
    write(garden.root, {SETTINGS: {"outputStyle": chosen}})

    found = parts(garden, "style")

    assert [name for name, part in found.items() if part.loads == "start"] == loaded
    assert not any(part.faults for part in found.values())


def test_a_forced_style_beats_the_setting_and_has_no_switch(garden, home):
    write(home, {"market/tools/output-styles/loud.md": "---\nforce-for-plugin: true\n---\nShout."})

    found = parts(garden, "style")

    assert found["kit:loud"].sent == "# Output Style: kit:loud\nShout."
    assert (found["kit:loud"].loads, found["Terse"].loads) == ("start", "never")
    assert "plugin" in garden.run("context", "disable", "style", "kit:loud", status=1).output


def test_spoilt_manifests_still_give_a_reason_for_each_part(tmp_path):
    case = setups.plugins_case(Random(1))
    project = setups.lay_out(case, tmp_path).open(tmp_path / case["cwd"])

    found = load_garden(project, ["server", "hook", "style", "plugin"]).parts

    assert found
    assert all(part.reason for part in found)
