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
    lesson = {"about": [], "reason": "", "action": "lesson", "text": RULE, "evidence": evidence}
    return {"decisions": [lesson]}


def queued(project):
    return {item["origin"]: item["text"] for item in project.json("queue", "list")}


def test_nothing_is_sent_without_a_choice_or_in_a_dry_run(project, home, answer):
    with Endpoint(None) as server:
        configure(home, model_url=server.url)
        project.run("reflect")
        shown = project.run("reflect", "--model", "openai:small", "--dry-run").stdout
    assert server.requests == []
    assert "P1: Use uv, not pip" in shown
    assert '"replaces"' in shown


def test_a_run_says_what_it_sends_and_what_it_used(project, home, answer):
    with Endpoint(lambda request: completion(answer)) as server:
        configure(home, model="openai:small", model_url=server.url)
        said = project.run("reflect", "--json").stderr
    assert said.index("sending 1 proposal") < said.index("10 tokens in")
    assert queued(project) == {"model": RULE, "transcripts": "Use uv, not pip"}


def test_the_preview_is_what_is_then_sent(project, home, answer):
    with Endpoint(lambda request: completion(answer)) as server:
        configure(home, model="openai:small", model_url=server.url)
        preview = project.json("reflect", "--dry-run")["request"]
        project.run("reflect")
    [request] = server.requests
    assert preview["text"] == "\n\n".join(message["content"] for message in request["messages"])


def test_a_dropped_proposal_leaves_the_queue_with_its_reason(project, home, answer):
    project.run("reflect")
    drop = {"decisions": [{"about": ["P1"], "reason": "Said once.", "action": "drop"}]}
    with Endpoint(lambda request: completion(drop)) as server:
        configure(home, model="openai:small", model_url=server.url)
        run = project.json("reflect")
    assert run["converged"]
    assert [note["why"] for note in run["iterations"][-1]["dropped"]] == [
        "dropped by the model: Said once."
    ]
    assert queued(project) == {}
    project.run("reflect", "--model", "none")
    assert queued(project) == {}
    project.run("rescue", project.json("iterations", "dropped", "earlier run")[0]["id"])
    assert queued(project) == {"transcripts": "Use uv, not pip"}


def test_a_rewording_outlasts_a_run_without_the_model(project, home, answer):
    project.run("reflect")
    rewrite = {"about": ["P1"], "reason": "", "action": "rewrite", "text": "Use uv, and not pip"}
    decisions = {"decisions": [rewrite | {"same_claim": True}]}
    with Endpoint(lambda request: completion(decisions)) as server:
        configure(home, model="openai:small", model_url=server.url)
        project.run("reflect")
    project.run("reflect", "--model", "none")
    assert list(queued(project).values()) == [rewrite["text"]]


def test_with_nothing_to_judge_nothing_is_sent(project, home):
    project.commit("Start", {"a.py": "a\n"})
    with Endpoint(None) as server:
        configure(home, model="openai:small", model_url=server.url)
        assert "nothing to judge" in project.run("reflect").stderr
    assert server.requests == []


def test_a_failure_is_said_and_the_miners_results_are_queued(project, home, answer):
    with Endpoint(lambda request: Raw(401, "who?")) as server:
        configure(home, model="openai:small", model_url=server.url)
        assert "the key was refused" in project.run("reflect").stderr
    assert queued(project) == {"transcripts": "Use uv, not pip"}


def test_through_the_real_claude_code(project, home, answer):
    reply = ToolCall("StructuredOutput", answer)
    command = ("garden-tui", "reflect", "--model", "claude")
    done = Host(home).run(*command, cwd=project.root, replies=lambda request: reply)
    assert "P1: Use uv, not pip" in done.sent
    assert queued(project)["model"] == RULE
