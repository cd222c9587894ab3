import json
import shutil

import pytest
from support.endpoint import ToolCall
from support.host import Host
from support.project import Repository, agent_text
from support.transcripts import Transcript

from garden_tui.host.transcripts import rows
from garden_tui.host.transcripts.sessions import find_sessions
from garden_tui.host.transcripts.usage import Usage, by_agent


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
