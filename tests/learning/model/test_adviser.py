"""A scripted model in the real reflector, over a real history."""

from dataclasses import replace

import pytest
from support.endpoint import Endpoint, Raw
from support.models import completion, configure
from support.project import write_files

from garden_tui.learning import reflector, runs
from garden_tui.learning.candidate import Candidate
from garden_tui.learning.miners.miner import Miner
from garden_tui.learning.model.adviser import ModelAdviser
from garden_tui.llm.model import choose
from garden_tui.queue import items
from garden_tui.queue.check import ChangeWith
from garden_tui.queue.details import Evidence
from garden_tui.text.wording import estimate_tokens

PAIR = "When you change `shop/cart.py`, also update `shop/tax.py`"
GATE = "Run `make lint` before you commit"
RULE = "Add up prices with `Decimal`"
INSTRUCTIONS = """\
# Shop

- Keep handlers thin. Run `make check` before
  you commit, and read its output.

## Safety protocols

- Never drop the orders table
"""
CART = {"path": "shop/cart.py", "quote": "total = Decimal(cents)"}


@pytest.fixture
def fix(project, monkeypatch):
    """The miners find two proposals, and a lead from this commit."""
    files = {"shop/cart.py": "total = float_sum(prices)\n", "shop/tax.py": "rate = 1\n"}
    files |= {"Makefile": "lint:\n\truff check --fix\n", "CLAUDE.md": INSTRUCTIONS}
    project.commit("Start", files | {"shop/old.py": "gone\n", "NEWS": "shop/old.py, docs\n"})
    project.git("rm", "shop/old.py")
    project.commit("Tidy")
    fix = project.commit("Totals were a cent off", {"shop/cart.py": "total = Decimal(cents)\n"})

    def mined(key, text, confidence, cited, **fields):
        fields |= {"confidence": confidence, "evidence": (cited,), "checked": True}
        return Candidate("add", "mine", key, text, "They agree", support="9 of 9", **fields)

    check = ChangeWith(("shop/cart.py",), ("shop/tax.py",))
    found = [
        mined("pair", PAIR, 0.9, Evidence(path="shop/tax.py"), check=check, scope=check.paths),
        mined("gate", GATE, 0.8, Evidence("line 100", path="Makefile"), subjects=("make lint",)),
        mined("fix", "Mind the cents", 0.5, Evidence("", fix), lead="one fix"),
        mined("obvious", "Write tests", 0.9, Evidence("", fix), obvious="all do"),
    ]
    monkeypatch.setattr(reflector, "MINERS", [Miner("mine", lambda _: found, lambda *_: ())])
    return fix


class Run:
    def __init__(self, project, home, *decisions, reply=None, **settings):
        reply = reply or completion({"decisions": decisions})
        with Endpoint(lambda request: reply) as server:
            configure(home, model="openai:small", model_url=server.url, **settings)
            bench = project.open()
            material = runs.material(bench)
            adviser = ModelAdviser(bench, choose(bench), material)
            self.reflection = reflector.reflect(replace(material, adviser=adviser))
        self.unaided = reflector.reflect(material)
        self.notes = "\n".join(adviser.notes)
        self.sent = ["".join(m["content"] for m in r["messages"]) for r in server.requests]
        self.deltas = {delta.text: delta for delta in self.reflection.deltas}
        self.log = {note.text: note.why for _, note in self.reflection.iterations[-1].notes}


def decide(action, *about, **fields):
    return {"action": action, "about": about, "reason": "I looked", **fields}


def lesson(text=RULE, evidence=CART, **fields):
    return decide("lesson", "L1", text=text, evidence=[evidence] if evidence else [], **fields)


def test_one_request_shows_what_is_finished_with_its_evidence(project, home, fix):
    run = Run(project, home)
    [sent] = run.sent
    for part in (f"P1: {PAIR}", f"P2: {GATE}", "L1: Mind the cents", INSTRUCTIONS.strip()):
        assert part in sent
    assert "## file Makefile\nlint:\n\truff check --fix" in sent
    assert "--- shop/cart.py\n-total = float_sum(prices)\n+total = Decimal(cents)" in sent
    assert "Write tests" not in sent
    assert run.reflection.deltas == run.unaided.deltas
    assert run.reflection.iterations[:-1] == run.unaided.iterations


def test_a_long_file_is_shown_where_it_bears_on_the_proposal(project, home, fix):
    filler = "".join(f"x{n} = {n}\n" for n in range(500))
    project.commit("Grow", {"Makefile": f"{filler}lint:\n\truff check\n{filler}"})
    [sent] = Run(project, home).sent
    assert "lint:\n\truff check" in sent
    assert "x99 = 99" in sent
    assert "x250" not in sent


def test_a_drop_is_logged_and_what_is_not_mentioned_is_kept(project, home, fix):
    run = Run(project, home, decide("drop", "P1", "L1"))
    assert list(run.deltas) == [GATE]
    assert run.log == {PAIR: "dropped by the model: I looked"}


def test_a_rewording_keeps_all_that_was_mined(project, home, fix):
    text = "Update `shop/tax.py` whenever you edit `shop/cart.py`"
    run = Run(project, home, decide("rewrite", "P1", text=text, same_claim=True))
    assert run.deltas[text] == replace(run.unaided.deltas[0], text=text, why="")


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("When you change `shop/tax.py`, also update `shop/cart.py`", {"same_claim": True}),
        (PAIR, {"same_claim": True, "paths": ["shop/*.py"]}),
        ("When you change `shop/cart.py`, delete `shop/tax.py`", {"evidence": [CART]}),
    ],
    ids=["direction", "wider paths", "by its own account"],
)
def test_another_claim_loses_what_was_mined(project, home, fix, text, fields):
    run = Run(project, home, decide("rewrite", "P1", text=text, **fields))
    delta = run.deltas[text]
    assert (delta.origin, delta.check, delta.rules, len(run.deltas)) == ("model", None, (), 2)
    assert delta.confidence < 0.9
    assert "9 of 9" not in delta.support


def test_a_merge_has_the_evidence_of_its_parts(project, home, fix):
    text = "After editing `shop/cart.py`, update `shop/tax.py` and run `make lint`"
    [delta] = Run(project, home, decide("merge", "P1", "P2", text=text)).reflection.deltas
    assert (delta.text, delta.check) == (text, None)
    assert [cited.path for cited in delta.evidence] == ["shop/tax.py", "Makefile"]


def amend(quote, text="Run `make lint` before you commit"):
    return decide("amend", "P2", text=text, replaces={"path": "CLAUDE.md", "quote": quote})


def test_an_amendment_changes_only_the_words_that_it_quotes(project, home, fix):
    run = Run(project, home, amend("Run `make check` before you commit"))
    [pair, update] = run.reflection.deltas
    assert (pair.text, update.kind) == (PAIR, "update")
    items.offer(project.open(), [update])
    project.run("queue", "accept", update.id)
    entry = "- Keep handlers thin. Run `make lint` before you commit, and read its output.\n"
    assert entry in project.read("CLAUDE.md")
    assert "make check" not in project.read("CLAUDE.md")


@pytest.mark.parametrize(
    ("quote", "is_from_commit"),
    [
        ("total =  Decimal(cents)", False),
        ("were a cent off", True),
        ("-total = float_sum(prices)\n+total = Decimal(cents)", True),
    ],
)
def test_a_lead_becomes_a_lesson(project, home, fix, quote, is_from_commit):
    place = {"commit": fix[:7]} if is_from_commit else {"path": "shop/cart.py"}
    run = Run(project, home, lesson(evidence={"quote": quote, **place}, paths=["shop/"]))
    [cited] = run.deltas[RULE].evidence
    assert cited.commit == (fix if is_from_commit else None)
    assert cited.quote in project.git("show", fix)
    assert run.deltas[RULE].scope == ("shop/",)
    assert run.log == {RULE: "suggested by the model: I looked"}


@pytest.mark.parametrize(
    "name",
    ["shop/<name>.py", "shop/{cart,tax}.py", "tax.py", "./shop/", "ruff check --fix shop", "rate"],
)
def test_what_is_there_may_be_named(project, home, fix, name):
    assert len(Run(project, home, lesson(f"Always mind `{name}`")).deltas) == 3


def test_a_call_may_have_a_sample_argument(project, home, fix):
    assert len(Run(project, home, lesson('Write prices as `Decimal("nine")`')).deltas) == 3


def test_what_is_gone_may_be_named_with_its_commit(project, home, fix):
    cited = {"commit": fix, "quote": "a cent off"}
    assert len(Run(project, home, lesson("Never use `float_sum`", cited)).deltas) == 3


@pytest.mark.parametrize(
    ("decision", "cause"),
    [
        (lesson(evidence=None), "quotes nothing"),
        (lesson(evidence={**CART, "commit": "deadbee"}), "deadbee, which is no commit"),
        (lesson(evidence={**CART, "path": "shop/tax.py"}), "shop/tax.py does not say"),
        (lesson(evidence={**CART, "path": "shop/old.py"}), "no file at HEAD"),
        (lesson(evidence={**CART, "quote": "t"}), "too short"),
        (lesson("Never use `float_sum`"), "it names `float_sum`"),
        (lesson("Always call round_money"), "it names `round_money`"),
        (lesson("Always run `make docs`"), "there is no task docs"),
        (lesson("Always run `ruff check --unsafe`"), "it names `ruff check --unsafe`"),
        (lesson("Always update `shop/old.py`"), "shop/old.py is gone"),
        (lesson("Always update `docs/cart.py`"), "it names `docs/cart.py`"),
        (lesson(why='It fails with "bad total"'), "it quotes “bad total”"),
        (lesson(paths=["web/**"]), "matches no file"),
        (decide("rewrite", "P2", text=GATE, why="See `ci.yml`", same_claim=True), "`ci.yml`"),
        (decide("rewrite", "P2", text="Never run `make lint`"), "quotes nothing"),
        (decide("drop", "P1", "P9"), "there is no proposal or lead P9"),
        (amend("Run `make test`"), "in no single entry of CLAUDE.md"),
        (amend("Never drop the orders table"), "protected"),
    ],
)
def test_what_is_made_up_is_ignored_visibly_and_loses_nothing(project, home, fix, decision, cause):
    run = Run(project, home, decision)
    assert run.reflection.deltas == run.unaided.deltas
    assert cause in run.notes
    assert cause in "".join(run.log.values())


def test_a_proposal_is_settled_once(project, home, fix):
    run = Run(project, home, decide("drop", "P1"), decide("merge", "P1", "P2", text=GATE))
    assert list(run.deltas) == [GATE]
    assert "an earlier decision settled P1" in run.notes


def test_a_refused_lesson_does_not_return_in_other_words(project, home, fix):
    [delta] = items.offer(project.open(), [Run(project, home, lesson()).deltas[RULE]])
    project.run("queue", "never", delta.id)
    assert list(Run(project, home, lesson("Hold money as `Decimal`")).deltas) == [PAIR, GATE]


@pytest.mark.parametrize(
    ("reply", "cause"), [(Raw(429, "wait"), "rate limit"), (completion("[]"), "malformed reply")]
)
def test_a_failure_loses_nothing(project, home, fix, reply, cause):
    run = Run(project, home, reply=reply)
    assert run.reflection == run.unaided
    assert cause in run.notes


@pytest.mark.parametrize("budget", [1700, 2500, 12_000])
def test_instructions_that_do_not_fit_are_named_and_never_cut(project, home, fix, budget):
    entries = "".join(f"- Rule {n} is about naïve 価格 {n}\n" for n in range(2000))
    project.write({".claude/rules/big.md": entries})
    run = Run(project, home, model_tokens=budget)
    [sent] = run.sent
    assert estimate_tokens(sent) <= budget
    assert "Rule 0" not in sent
    assert "Keep handlers thin" in sent
    assert "the model does not see .claude/rules/big.md" in run.notes


def test_a_budget_too_small_to_use_is_said(project, home, fix):
    run = Run(project, home, model_tokens=100)
    assert run.sent == []
    assert "`model_tokens` must be" in run.notes


def test_nothing_personal_or_secret_is_sent(project, home, fix):
    project.commit("Log in", {"shop/tax.py": 'password = "hunter6"\n'})
    write_files(home, {".claude/CLAUDE.md": "- hunter1\n", "mine.md": "- hunter2\n"})
    project.write({"CLAUDE.local.md": "- hunter3\n\n@notes.md\n", "notes.md": "- hunter4\n"})
    project.write({".gitignore": "own.md\n", ".claude/rules/own.md": "- hunter5\n"})
    (project.root / "shop/CLAUDE.md").symlink_to(home / "mine.md")
    [sent] = Run(project, home).sent
    assert "hunter" not in sent
    assert "password = [secret]" in sent
