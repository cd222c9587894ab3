"""A scripted model in the real reflector, over a real history."""

from dataclasses import replace

import pytest
from support.endpoint import Endpoint, Raw
from support.models import completion, configure

from garden_tui.experts.discovery import find_experts
from garden_tui.git.contents import Contents
from garden_tui.learning import runs
from garden_tui.learning.material import Material
from garden_tui.learning.model.adviser import ModelAdviser
from garden_tui.learning.reflector import reflect
from garden_tui.llm import model
from garden_tui.llm.model import choose
from garden_tui.queue.delta import Delta
from garden_tui.queue.details import Evidence
from garden_tui.text.wording import estimate_tokens

RULE = "When you add up prices, use `Decimal`"
MINED = Delta("add", "transcripts", "uv", "Use `uv`, not `pip`", evidence=(Evidence("said so"),))


@pytest.fixture
def fix(project):
    expertise = "best_practices:\n  - Keep handlers thin\n"
    files = {"cart.py": "total = sum(prices)\n", "tax.py": "rate = 1\n"}
    project.commit(
        "feat: add a cart", files | {".claude/agents/experts/shop/expertise.yaml": expertise}
    )
    return project.commit("fix: totals were a cent off", {"cart.py": "total = Decimal(cents)\n"})


def material_of(bench):
    history = bench.history()
    snapshot = Contents(bench.git).at(history.head)
    return Material(history, snapshot, find_experts(bench), ready_made=[MINED])


class Run:
    def __init__(self, project, home, reply, **settings):
        with Endpoint(reply if callable(reply) else lambda request: reply) as server:
            configure(home, model="openai:small", model_url=server.url, **settings)
            material, model = material_of(project.open()), choose(project.open())
            adviser = ModelAdviser(model, material)
            self.reflection = reflect(replace(material, adviser=adviser))
        self.requests, self.notes = server.requests, adviser.notes
        self.prompts = [request["messages"][1]["content"] for request in server.requests]
        self.deltas = {delta.text: delta for delta in self.reflection.deltas}
        self.dropped = {n.text: n.why for i in self.reflection.iterations for n in i.dropped}


def lesson(commit, quote="total = Decimal(cents)", rule=RULE):
    evidence = [{"commit": commit[:7], "quote": quote}] if commit else []
    item = {"rule": rule, "because": "Floats lose cents.", "evidence": evidence}
    return completion({"lessons": [item], "rewordings": []})


def rewording(rule, candidate=1):
    item = {"candidate": candidate, "rule": rule, "because": "uv keeps the lock file"}
    return completion({"lessons": [], "rewordings": [item]})


def test_the_model_sees_diffs_expertise_and_candidates(project, home, fix):
    prompt = Run(project, home, lesson(fix)).prompts[0]
    diff = "fix: totals were a cent off\n--- cart.py\n-total = sum(prices)\n+total = Decimal(cents)"
    assert f"## commit {fix[:7]}\n{diff}" in prompt
    assert "Keep handlers thin" in prompt
    assert "1. Use `uv`, not `pip`" in prompt


@pytest.mark.parametrize(
    ("quote", "path"), [("+total =  Decimal(cents)", "cart.py"), ("a cent off", None)]
)
def test_a_lesson_with_true_evidence_is_proposed_and_the_run_settles(
    project, home, fix, quote, path
):
    run = Run(project, home, lesson(fix, quote))
    delta = run.deltas[RULE]
    assert (delta.origin, delta.why, delta.paths) == ("model", "Floats lose cents", ("cart.py",))
    assert [(e.commit, e.path) for e in delta.evidence] == [(fix, path)]
    assert run.reflection.converged
    assert RULE in run.prompts[1]
    assert run.notes == ["openai:small: 20 tokens in and 10 out, in 2 requests"]


@pytest.mark.parametrize(
    ("invent", "rule", "cause"),
    [
        (lambda fix: ("deadbee",), RULE, "it cites deadbee"),
        (lambda fix: (fix[:2],), RULE, "it cites"),
        (lambda fix: ("",), RULE, "it cites no commit"),
        (lambda fix: (fix, "rate = 1"), RULE, "has no line “rate = 1”"),
        (lambda fix: (fix, "t"), RULE, "has no line"),
        (lambda fix: (fix, "a cent off"), "Always call `round_money`", "it names `round_money`"),
    ],
    ids=["commit", "vague commit", "none", "another commit's line", "vague line", "name"],
)
def test_invented_evidence_is_dropped_visibly(project, home, fix, invent, rule, cause):
    run = Run(project, home, lesson(*invent(fix), rule=rule))
    assert list(run.deltas) == [MINED.text]
    assert rule in run.dropped
    assert rule in run.notes[0]
    assert cause in run.notes[0]


def test_a_rewording_keeps_the_evidence(project, home, fix):
    better = "When you add a package, use `uv`, not `pip`"
    [delta] = Run(project, home, rewording(better)).reflection.deltas
    assert (delta.text, delta.why) == (better, "uv keeps the lock file")
    assert (delta.key, delta.evidence) == (MINED.key, MINED.evidence)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (rewording("Always use `uv` instead"), "it leaves out `pip`"),
        (rewording("Use `uv` and never `pip`", 0), "there is no candidate 0"),
    ],
)
def test_a_rewording_that_strays_is_dropped(project, home, fix, reply, cause):
    run = Run(project, home, reply)
    assert list(run.deltas) == [MINED.text]
    assert cause in run.notes[0]


@pytest.mark.parametrize(
    ("reply", "cause"), [(Raw(429, "wait"), "rate limit"), (completion("[]"), "malformed reply")]
)
def test_a_failure_keeps_the_miners_results(project, home, fix, reply, cause):
    run = Run(project, home, reply)
    assert list(run.deltas) == [MINED.text]
    assert cause in run.reflection.notes[0]
    assert len(run.requests) == 1


@pytest.mark.parametrize("budget", [1000, 2500, 12_000])
def test_every_request_keeps_to_the_budget(project, home, fix, budget):
    entries = "".join(f"  - Rule {n} is about naïve 価格 {n}\n" for n in range(900))
    project.write({".claude/agents/experts/big/expertise.yaml": f"best_practices:\n{entries}"})
    for n in range(12):
        project.commit(f"fix: part {n}", {f"part{n}.py": f"token={n} # 価格{'.' * 90}\n" * 60})
    run = Run(project, home, lesson(fix), model_tokens=budget)
    assert run.reflection.notes == ()
    sizes = [
        estimate_tokens("".join(m["content"] for m in request["messages"]))
        for request in run.requests
    ]
    assert budget * 0.8 < max(sizes) <= budget


def test_a_budget_too_small_to_use_is_said(project, home, fix):
    run = Run(project, home, lesson(fix), model_tokens=100)
    assert run.requests == []
    assert "`model_tokens` must be" in run.reflection.notes[0]


def test_secrets_and_their_files_are_not_sent(project, home, fix):
    pem = "-----BEGIN PRIVATE" + " KEY-----\n" + "hunter4\n" * 80
    files = {".env": "PLAIN=hunter1\n", "db.py": 'password = "hunter2"\n', "key.py": pem}
    project.commit("fix: log in with TOKEN=hunter3", files)
    prompt = Run(project, home, lesson(fix)).prompts[0]
    assert "hunter" not in prompt
    assert "+password = [secret]" in prompt
    assert "# Candidates" in prompt


def test_the_preview_is_what_is_then_sent_and_sends_nothing(project, home, fix):
    with Endpoint(None) as server:
        configure(home, model="openai:small", model_url=server.url)
        preview = runs._first_request(model.choose(project.open()), material_of(project.open()))
    assert server.requests == []
    assert preview.contents.startswith("2 commits with messages and diffs, 1 entry")
    instructions, prompt = Run(project, home, lesson(fix)).requests[0]["messages"]
    assert preview.text == f"{instructions['content']}\n\n{prompt['content']}"


def test_a_lesson_ranks_higher_with_more_quoted_commits_up_to_a_limit(project, home, fix):
    shas = [project.touch(f"Keep cents in part {n}", f"part{n}.py") for n in range(6)]

    def confidence(commits):
        evidence = [{"commit": sha[:7], "quote": "Keep cents"} for sha in shas[:commits]]
        item = {"rule": RULE, "because": "Floats lose cents.", "evidence": evidence}
        reply = completion({"lessons": [item], "rewordings": []})
        return Run(project, home, reply).deltas[RULE].confidence

    assert confidence(1) < confidence(5) == confidence(6) < 1
