"""The `claude` back end, with the real Claude Code talking to a scripted endpoint."""

import json
import threading

import pytest
from support.endpoint import Raw, ToolCall, stopping
from support.host import Host
from support.models import configure
from support.project import snapshot, write_files

from garden_tui.learning.model.answers import ModelAnswer
from garden_tui.llm.model import Question, choose
from garden_tui.llm.protocol import ModelFailure

ASK = """
import sys, msgspec, pathlib
from garden_tui.llm import model as models
from garden_tui.project import Project

class Fruit(msgspec.Struct):
    name: str

model = models.choose(Project.open(pathlib.Path()), sys.argv[1])
try:
    print(model.ask(models.Question("Be brief.", sys.argv[2], Fruit)), model.used)
except models.ModelFailure as failure:
    print(failure)
"""
PEAR = ToolCall("StructuredOutput", {"name": "pear"})


@pytest.fixture
def ask(project, home):
    host = Host(home)

    def ask(replies, prompt="Name a fruit.", choice="claude", **options):
        command = ("python", "-c", ASK, choice, prompt)
        return host.run(*command, cwd=project.root, replies=replies, **options)

    return ask


def test_an_answer_comes_in_its_schema_from_the_model_named(ask):
    done = ask([PEAR], choice="claude:haiku")
    assert done.stdout == "Fruit(name='pear') claude:haiku: 10 tokens in and 5 out, in 1 request\n"
    [request] = done.requests
    assert "haiku" in request["model"]
    assert [tool["name"] for tool in request["tools"]] == ["StructuredOutput"]
    assert "Be brief." in done.sent


def test_nothing_else_of_the_project_is_sent_obeyed_or_recorded(ask, project, home):
    hook = [{"hooks": [{"type": "command", "command": f"touch {project.root}/hooked"}]}]
    settings = {"hooks": {"SessionStart": hook}, "model": "the-projects-choice"}
    project.write(
        {
            "CLAUDE.md": "private memory",
            "notes.txt": "private notes",
            ".claude/settings.json": json.dumps(settings),
        }
    )
    before, prompt = snapshot(project.root), f"/help with @{project.root}/notes.txt"
    done = ask([PEAR], prompt)
    assert prompt in done.sent
    for private in ("private memory", "private notes", "the-projects-choice"):
        assert private not in done.sent
    assert snapshot(project.root) == before
    assert not list(home.rglob("*.jsonl"))


def test_verbose_output_is_read(ask, home):
    verbose = '{"verbose": true}'
    write_files(home, {".claude/settings.json": verbose, ".claude.json": verbose})
    assert ask([PEAR]).stdout.startswith("Fruit(name='pear') claude: 10 tokens in")


def error(status, kind):
    body = {"type": "error", "error": {"type": kind, "message": kind}}
    return Raw(status, body, {"retry-after": "0"})


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (error(401, "authentication_error"), "the key was refused; check Claude Code's sign-in"),
        (error(429, "rate_limit_error"), "the rate limit or quota was reached"),
        ("A pear!", "malformed reply"),
        (ToolCall("StructuredOutput", {"name": 1}), "Failed to provide valid structured output"),
        (stopping("refusal"), "the model declined to answer"),
        (stopping("model_context_window_exceeded"), "the model's context is full"),
        (error(400, "prompt is too long: 9 tokens > 8 maximum"), "the model's context is full"),
    ],
)
def test_a_failure_names_its_cause(ask, reply, message):
    assert ask(lambda request: reply).stdout.startswith(f"claude: {message}")


def test_a_silent_model_times_out(ask, home):
    configure(home, model_timeout=1)
    given_up = threading.Event()
    done = ask(lambda request: given_up.wait(30) and "late")
    given_up.set()
    assert done.stdout.startswith("claude: timed out after 1 s")


def test_a_missing_program(project, home, monkeypatch):
    monkeypatch.setenv("PATH", str(home))
    with pytest.raises(ModelFailure, match="Claude Code is not installed"):
        choose(project.open(), "claude").ask(Question("", "", ModelAnswer))
