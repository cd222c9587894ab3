"""`reflect --model`, as a user runs it."""

import pytest
from support.endpoint import Endpoint, Raw, ToolCall
from support.host import Host
from support.models import completion, configure
from support.transcripts import Transcript

RULE = "When you add up prices, use `Decimal`"


@pytest.fixture
def answer(project, home):
    Transcript(home, project.root).says("no, use uv, not pip")
    project.commit("feat: add a cart", {"cart.py": "total = sum(prices)\n"})
    fix = project.commit("fix: totals were a cent off", {"cart.py": "total = Decimal(cents)\n"})
    evidence = [{"commit": fix[:7], "quote": "total = Decimal(cents)"}]
    return {
        "lessons": [{"rule": RULE, "because": "floats", "evidence": evidence}],
        "rewordings": [],
    }


def queued(project):
    return {item["origin"]: item["text"] for item in project.json("queue", "list")}


def test_nothing_is_sent_without_a_choice_or_in_a_dry_run(project, home, answer):
    with Endpoint(None) as server:
        configure(home, model_url=server.url)
        project.run("reflect")
        shown = project.run("reflect", "--model", "openai:small", "--dry-run").stdout
    assert server.requests == []
    assert "+total = Decimal(cents)" in shown


def test_a_run_says_what_it_sends_and_what_it_used(project, home, answer):
    with Endpoint(lambda request: completion(answer)) as server:
        configure(home, model="openai:small", model_url=server.url)
        said = project.run("reflect", "--json").stderr
    assert said.index("sending 2 commits") < said.index("20 tokens in")
    assert queued(project) == {"model": RULE, "transcripts": "Use uv, not pip"}


def test_a_failure_is_said_and_the_miners_results_are_queued(project, home, answer):
    with Endpoint(lambda request: Raw(401, "who?")) as server:
        configure(home, model="openai:small", model_url=server.url)
        assert "the key was refused" in project.run("reflect").stderr
    assert queued(project) == {"transcripts": "Use uv, not pip"}


def test_through_the_real_claude_code(project, home, answer):
    reply = ToolCall("StructuredOutput", answer)
    command = ("garden-tui", "reflect", "--model", "claude")
    done = Host(home).run(*command, cwd=project.root, replies=lambda request: reply)
    assert "+total = Decimal(cents)" in done.sent
    assert queued(project)["model"] == RULE
