"""The two SDK back ends, each against a server of the test's own."""

import json
import subprocess
import sys
import threading
from contextlib import ExitStack
from dataclasses import dataclass

import pytest
from support.endpoint import Endpoint, Raw, texts_in
from support.models import completion, configure

from garden_tui.errors import Refusal
from garden_tui.llm.model import Question, choose
from garden_tui.llm.protocol import ModelFailure

KEY = "sk-" + "test" * 6


@dataclass
class Fruit:
    name: str
    seeds: int


QUESTION = Question("Be brief.", "Name a fruit.", Fruit)
PEAR = '{"name": "pear", "seeds": 4}'


@pytest.fixture(params=["anthropic", "openai"])
def kind(request, monkeypatch):
    monkeypatch.setenv(f"{request.param.upper()}_API_KEY", KEY)
    return request.param


@pytest.fixture
def served(kind, project, home):
    """A model whose server gives this reply, and that server."""

    def serve(reply, **settings):
        if isinstance(reply, str) and kind == "openai":
            reply = completion(reply)
        server = stack.enter_context(Endpoint(reply if callable(reply) else lambda _: reply))
        configure(home, **{"model": f"{kind}:small:7b", "model_url": server.url} | settings)
        return choose(project.open()), server

    with ExitStack() as stack:
        yield serve


def test_an_answer_comes_in_its_schema_and_its_tokens_are_counted(kind, served):
    model, server = served(PEAR)
    assert [model.ask(QUESTION), model.ask(QUESTION)] == [Fruit("pear", 4)] * 2
    assert model.used == f"{kind}:small:7b: 20 tokens in and 10 out, in 2 requests"
    assert server.requests[0]["model"] == "small:7b"
    assert {"Be brief.", "seeds"} <= set(texts_in(server.requests[0]))
    assert server.requests[0]["messages"][-1]["content"].startswith("Name a fruit.")
    assert server.requests[0]["max_tokens"] == 16_000
    assert KEY in json.dumps(server.headers[0])


def test_the_first_request_is_announced_before_it_is_sent_and_secrets_are_masked(served):
    model, server = served(PEAR)
    heard = []
    model.announce = lambda preview: heard.append((preview, len(server.requests)))
    question = Question("Be brief.", "DB_PASSWORD=hunter2 \udcff", Fruit, "one line")
    model.ask(question)
    model.ask(question)
    [(preview, sent_before)] = heard
    assert sent_before == 0
    assert preview.summary.startswith("one line (about ")
    assert preview.summary.endswith(server.url)
    assert "DB_PASSWORD=[secret] \ufffd" in preview.text
    assert "DB_PASSWORD=[secret] \ufffd" in server.requests[0]["messages"][-1]["content"]


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (Raw(401, {"error": {"message": f"bad {KEY}"}}), r"key was refused.*_API_KEY.*\[secret\]"),
        (Raw(429, {"error": {"message": "slow down"}}), "rate limit.*slow down"),
        (Raw(404, {"error": "no small:7b"}), "no such model.*no small:7b"),
        (Raw(500, "\x1b[2Joops"), "request failed.*HTTP 500: \ufffd"),
        (Raw(400, {"error": {"message": "prompt is too long: 9 > 8"}}), "context is full.*9 > 8"),
        (Raw(400, {"error": "This model's maximum context length is 8"}), "context is full"),
        (Raw(200, "<html>"), "malformed reply"),
        (Raw(200, {"choices": []}), "malformed reply"),
        ("A pear!", "malformed reply"),
        ('{"name": "pear", "seeds": "some"}', "malformed reply.*seeds"),
    ],
)
def test_a_failure_names_its_cause(served, reply, message):
    model, server = served(reply)
    with pytest.raises(ModelFailure, match=message):
        model.ask(QUESTION)
    assert len(server.requests) == 1


def test_json_in_a_code_fence_is_read(served):
    assert served(f"```json\n{PEAR}\n```")[0].ask(QUESTION) == Fruit("pear", 4)


def stopped(reason):
    blocks = [{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": "{"}]
    usage = {"input_tokens": 10, "output_tokens": 5}
    return Raw(200, {"content": blocks, "stop_reason": reason, "usage": usage})


only_openai = pytest.mark.parametrize("kind", ["openai"], indirect=True)


@pytest.mark.parametrize(
    ("kind", "reply", "cap", "message"),
    [
        ("anthropic", stopped("max_tokens"), 5, "cut off at 5 tokens, thinking included"),
        ("anthropic", stopped("model_context_window_exceeded"), 9, "context is full"),
        ("anthropic", stopped("refusal"), 9, "declined to answer$"),
        ("openai", completion("{", "length"), 5, "cut off at 5 tokens, thinking included"),
        ("openai", completion("{", "length"), 9, "context is full"),
        ("openai", completion("", "content_filter"), 9, "declined to answer$"),
        ("openai", completion("", refusal="I cannot"), 9, "declined to answer: I cannot"),
    ],
    indirect=["kind"],
)
def test_an_unfinished_answer_says_why_and_is_still_counted(served, reply, cap, message):
    model, server = served(reply, model_answer_tokens=cap)
    with pytest.raises(ModelFailure, match=message):
        model.ask(QUESTION)
    assert (model.tokens_out, server.requests[0]["max_tokens"]) == (5, cap)


@only_openai
def test_a_local_model_is_shown_the_schema_and_may_think_aloud(served):
    model, server = served(f"<think>A {{pear}}?</think>\n{PEAR}")
    assert model.ask(QUESTION) == Fruit("pear", 4)
    sent = "\n\n".join(message["content"] for message in server.requests[0]["messages"])
    assert '"seeds"' in sent
    assert sent == model.preview(QUESTION).text


@only_openai
def test_a_server_that_wants_the_caps_new_name_gets_it(served):
    words = "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."
    refusal = Raw(400, {"error": {"message": words}})
    model, server = served(lambda sent: refusal if "max_tokens" in sent else completion(PEAR))
    assert model.ask(QUESTION) == Fruit("pear", 4)
    assert server.requests[1]["max_completion_tokens"] == 16_000


@only_openai
@pytest.mark.parametrize("word", ["pear ", "                pear\n", "достопримечательность "])
def test_a_request_that_the_server_cut_is_told_from_one_that_was_cheap(served, word):
    question = Question("", word * 3000, Fruit)
    for counted in (3100, 0):
        model, _ = served(completion(PEAR, tokens_in=counted), model_tokens=50_000)
        assert model.ask(question).name == "pear"
    model, _ = served(completion(PEAR, tokens_in=2050), model_tokens=50_000)
    with pytest.raises(ModelFailure, match=r"read only 2,050 .*OLLAMA_CONTEXT_LENGTH"):
        model.ask(question)


def test_a_silent_server_times_out(served):
    given_up = threading.Event()
    model, _ = served(lambda request: given_up.wait(30) and Raw(500, ""), model_timeout=1)
    with pytest.raises(ModelFailure, match="timed out after 1 s"):
        model.ask(QUESTION)
    given_up.set()


def test_a_server_that_has_stopped(served):
    model, server = served(PEAR)
    server.shutdown()
    server.server_close()
    with pytest.raises(ModelFailure, match="cannot reach the server"):
        model.ask(QUESTION)


def test_a_request_past_the_budget_is_not_sent(served):
    model, server = served(PEAR, model_tokens=200)
    with pytest.raises(ModelFailure, match="`model_tokens` is 200"):
        model.ask(Question("", "word " * 200, Fruit))
    assert server.requests == []


def test_a_missing_sdk_names_its_extra(kind, served, monkeypatch):
    monkeypatch.setitem(sys.modules, kind, None)
    with pytest.raises(ModelFailure, match=f"`{kind}` extra"):
        served(PEAR)[0].ask(QUESTION)


def test_only_a_server_of_ones_own_needs_no_key(kind, served, monkeypatch):
    monkeypatch.delenv(f"{kind.upper()}_API_KEY")
    model, _ = served(PEAR)
    if kind == "openai":
        assert model.ask(QUESTION).name == "pear"
    else:
        with pytest.raises(ModelFailure, match="set ANTHROPIC_API_KEY"):
            model.ask(QUESTION)


def test_an_address_without_its_scheme_is_refused(served):
    _, server = served(PEAR)
    model, _ = served(PEAR, model_url=server.url.removeprefix("http://"))
    with pytest.raises(ModelFailure, match="is not an address"):
        model.ask(QUESTION)


def test_no_model_unless_one_is_chosen(project, home):
    assert choose(project.open()) is None
    configure(home, model="claude")
    assert choose(project.open()).label == "claude"
    assert choose(project.open(), "none") is None


@pytest.mark.parametrize("choice", ["gpt", "openai", "anthropic:", "ollama:x"])
def test_a_wrong_choice_lists_the_right_ones(project, choice):
    with pytest.raises(Refusal, match="choose claude, claude:NAME"):
        choose(project.open(), choice)


def test_one_back_ends_address_is_not_used_for_another(project, home, monkeypatch):
    with Endpoint(None) as ours, Endpoint(None) as theirs:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", theirs.url)
        configure(home, model="openai:small", model_url=ours.url)
        assert choose(project.open(), "openai:big").preview(QUESTION).destination == ours.url
        assert choose(project.open(), "anthropic:big").preview(QUESTION).destination == theirs.url


def test_the_sdks_are_not_imported_until_they_are_used():
    code = "import sys, garden_tui.learning.runs; print({'anthropic', 'openai'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
