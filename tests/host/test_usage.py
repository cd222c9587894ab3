import json
import shutil
import sys

import pytest
from support import gardens
from support.endpoint import ToolCall
from support.first_request import WAIT_FOR_SERVERS
from support.host import Host
from support.project import Repository, agent_text
from support.transcripts import Transcript

from garden_tui.host.garden import find_part
from garden_tui.host.transcripts import rows
from garden_tui.host.transcripts.sessions import find_sessions
from garden_tui.host.transcripts.usage import Usage, by_agent, by_part


def calls(bench):
    return {agent: used.calls for agent, used in by_agent(bench).items()}


def test_no_transcripts_is_no_usage(project):
    assert by_agent(project.open()) == {}


def test_calls_add_up_over_sessions_subfolders_and_subagents(project, home):
    first = Transcript(home, project.root).calls("reviewer").calls("kit:docs")
    nested = Transcript(home, project.root).calls("reviewer")
    (first.path.with_suffix("") / "subagents").mkdir(parents=True)
    nested.path.rename(first.path.with_suffix("") / "subagents/agent-1.jsonl")
    last = Transcript(home, project.root / "src/api").calls("reviewer")
    bench = project.open()
    assert calls(bench) == {"kit:docs": 1, "reviewer": 3}
    assert by_agent(bench)["reviewer"] == Usage(3, last.call_time)
    assert len(find_sessions(bench.places)) == 2


def test_a_neighbour_with_a_like_name_and_a_repository_inside_are_other_projects(project, home):
    Transcript(home, project.root.with_name("shop-old")).calls("neighbour")
    Transcript(home, Repository(project.root / "inner").root).calls("inner")
    Transcript(home, project.root / "old").calls("ours")
    assert calls(project.open()) == {"ours": 1}


def test_a_worktree_shares_the_main_checkouts_sessions(project, home):
    project.commit("start")
    project.git("worktree", "add", "../branch")
    Transcript(home, project.root).calls("reviewer")
    Transcript(home, project.root.with_name("branch")).calls("reviewer")
    assert calls(project.open("../branch")) == {"reviewer": 2}


def test_a_forked_sessions_copy_counts_once(project, home):
    path = Transcript(home, project.root).calls("reviewer").path
    shutil.copy(path, path.with_stem("fork"))
    assert calls(project.open()) == {"reviewer": 1}


def test_an_open_bench_sees_new_calls(project, home):
    transcript, bench = Transcript(home, project.root).calls("reviewer"), project.open()
    assert calls(bench) == {"reviewer": 1}
    transcript.calls("reviewer")
    assert calls(bench) == {"reviewer": 2}


@pytest.mark.parametrize(
    "junk",
    [
        b'{"type": "assistant", "message": {"content": [{"input": {"subagent_type": "rev',
        b'["subagent_type"]',
        b'{"type": "assistant", "message": "subagent_type"}',
        b'{"type": "assistant", "cwd": "\xff", "subagent_type": 1}',
        b'{"subagent_type": ' + b"[" * 100_000,
        json.dumps(
            {
                "type": "call-started",
                "message": {
                    "content": [{"type": "x", "name": "Agent", "input": {"subagent_type": "copy"}}]
                },
            }
        ).encode(),
    ],
    ids=["half written", "a list", "another shape", "not UTF-8", "deep", "unknown type"],
)
def test_what_cannot_be_read_is_passed_over(project, home, junk):
    Transcript(home, project.root).calls("a").append(junk + b"\n").calls("b").append(junk)
    assert calls(project.open()) == {"a": 1, "b": 1}


def test_a_bom_and_crlf_change_nothing(project, home):
    path = Transcript(home, project.root).calls("a").path
    call = path.read_bytes().split(b"\n")[2]
    path.write_bytes(b"\xef\xbb\xbf" + call + b"\r\n")
    assert calls(project.open()) == {"a": 1}


def test_a_line_past_the_limit_is_skipped_whole(project, home):
    long = {"subagent_type": "long", "prompt": "x" * rows.MAX_LINE_BYTES * 2}
    Transcript(home, project.root).uses("Agent", long).calls("after")
    assert calls(project.open()) == {"after": 1}


@pytest.mark.parametrize("name", ["shop", "café 🌱", "long" * 55], ids=["plain", "emoji", "long"])
def test_a_call_in_the_real_host_is_counted(tmp_path, home, name):
    project = Repository(tmp_path / name)
    project.write({".claude/agents/reviewer.md": agent_text("reviewer"), "src/a.py": ""})
    task = {"subagent_type": "reviewer", "description": "Review", "prompt": "Look."}
    replies = [ToolCall("Agent", task | {"run_in_background": False})]
    Host(home).run("claude", "-p", "review", cwd=project.root / "src", replies=replies)
    assert calls(project.open()) == {"reviewer": 1}


def skill(description, keys=""):
    return f"---\ndescription: {description}\n{keys}---\nSteps.\n"


def servers(**tools):
    entries = {
        name: {"command": sys.executable, "args": [str(gardens.SERVER), f"Ask {name}.", *names]}
        for name, names in tools.items()
    }
    return {name: entry | {"alwaysLoad": name == "eager"} for name, entry in entries.items()}


def test_every_kind_of_use_in_the_real_host_is_counted(project, home):
    kit = "../home/.claude/skills/kit"
    project.write(
        {
            ".claude/skills/deploy/SKILL.md": skill("Deploys", "name: ship\n"),
            ".claude/commands/git/push.md": "Push.",
            ".claude/commands/idle.md": "Wait.",
            ".claude/rules/python.md": "---\npaths: '*.py'\n---\nUse types.",
            ".mcp.json": json.dumps({"mcpServers": servers(**{"my.db": "ab", "eager": "c"})}),
            "src/CLAUDE.md": "Small files.",
            "src/a.py": "",
            f"{kit}/.claude-plugin/plugin.json": json.dumps(
                {"name": "kit", "mcpServers": servers(web="d")}
            ),
            f"{kit}/skills/lint/SKILL.md": skill("Lints"),
        }
    )
    assert find_part(project.open(), "server", "my.db").tokens is None
    replies = [
        ToolCall("Skill", {"skill": "ship"}),
        ToolCall("Skill", {"skill": "/git:push"}),
        ToolCall("Skill", {"skill": "kit:lint"}),
        ToolCall("Read", {"file_path": str(project.root / "src/a.py")}),
        ToolCall("mcp__my_db__a", {}),
        ToolCall("mcp__plugin_kit_web__d", {}),
    ]
    command = ("claude", "-p", "/deploy", "--allowedTools=Skill,mcp__my_db,mcp__plugin_kit_web")
    done = Host(home).run(*command, cwd=project.root, replies=replies, env=WAIT_FOR_SERVERS)

    bench = project.open()
    assert {key: used.calls for key, used in by_part(bench).items()} == {
        ("skill", "deploy"): 2,
        ("skill", "git:push"): 1,
        ("skill", "kit:lint"): 1,
        ("instructions", ".claude/rules/python.md"): 1,
        ("instructions", "src/CLAUDE.md"): 1,
        ("server", "my.db"): 1,
        ("server", "plugin:kit:web"): 1,
        ("plugin", "kit@skills-dir"): 2,
    }
    sent = {name: find_part(bench, "server", name).sent for name in ("my.db", "eager")}
    assert sent["my.db"] == "mcp__my_db__a\nmcp__my_db__b\n## my.db\nAsk my.db."
    assert json.loads(sent["eager"].partition("\n")[0]) in done.requests[0]["tools"]


def test_a_servers_cost_is_from_the_latest_session_that_showed_it(project, home):
    project.write({".mcp.json": json.dumps({"mcpServers": servers(db="", db2="", new="")})})
    for names in (["mcp__db__old"], ["mcp__db__a", "mcp__db2__b"], ["mcp__db2__c"]):
        Transcript(home, project.root).attaches("deferred_tools_delta", addedNames=names)
    sent = [find_part(project.open(), "server", name).sent for name in ("db", "db2", "new")]
    assert sent == ["mcp__db__a", "mcp__db2__c", None]


def test_a_file_loaded_in_the_main_checkout_counts_in_a_worktree(project, home):
    project.write({"src/CLAUDE.md": "Small files."})
    project.commit("start")
    project.git("worktree", "add", "../branch")
    path = project.root / "src/CLAUDE.md"
    loaded = Transcript(home, project.root).attaches("nested_memory", path=str(path))
    used = by_part(project.open("../branch"))
    assert used == {("instructions", "src/CLAUDE.md"): Usage(1, loaded.time)}


def test_context_list_shows_calls_and_sorts_by_them(project, home):
    sizes = {"busy": 90, "rare": 30, "idle": 2}
    project.write({f".claude/skills/{n}/SKILL.md": skill("word " * sizes[n]) for n in sizes})
    project.write({"CLAUDE.md": "word " * 500})
    session = Transcript(home, project.root).says("what is <command-name>/idle</command-name>?")
    for name in ("busy",) * 9 + ("rare",):
        session.uses("Skill", {"skill": name})

    def listed(*options):
        return json.loads(project.run("context", "list", "--json", *options).stdout)

    def names(order):
        return [part["name"] for part in listed("--sort", order)]

    uses = {part["name"]: (part["calls"], part["last_used"]) for part in listed()}
    assert uses["rare"] == (1, session.call_time)
    assert (uses["idle"], uses["CLAUDE.md"]) == ((0, None), (None, None))
    assert names("cost") == ["CLAUDE.md", "busy", "rare", "idle"]
    assert names("cost-per-use") == ["idle", "rare", "busy", "CLAUDE.md"]
    assert (names("calls")[:2], names("last")[:2]) == (["busy", "rare"], ["rare", "busy"])
