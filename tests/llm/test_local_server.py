"""A real OpenAI-compatible server, such as `llama-server`, that you have started on loopback."""

import os
from dataclasses import dataclass, replace
from typing import Literal
from urllib.parse import urlsplit

import pytest
from support.models import configure

from garden_tui.git.contents import Contents
from garden_tui.learning.material import Material
from garden_tui.learning.model.adviser import ModelAdviser
from garden_tui.learning.reflector import reflect
from garden_tui.llm import model as models
from garden_tui.llm.model import choose
from garden_tui.queue.delta import Delta
from garden_tui.queue.details import Evidence

URL = os.environ.get("GARDEN_TEST_MODEL_URL", "")
pytestmark = pytest.mark.skipif(
    urlsplit(URL).hostname not in ("127.0.0.1", "localhost", "::1"),
    reason="$GARDEN_TEST_MODEL_URL names no server on loopback",
)


@pytest.fixture
def model(project, home):
    name = os.environ.get("GARDEN_TEST_MODEL", "local")
    configure(home, model=f"openai:{name}", model_url=URL, model_timeout=400)
    return choose(project.open())


@dataclass
class Sky:
    colour: Literal["blue", "green"]
    is_day: bool


def test_the_server_holds_the_model_to_the_schema(model):
    answer = model.ask(models.Question("Answer in JSON.", "Describe the sky.", Sky))
    assert isinstance(answer, Sky)
    assert model.tokens_in > 0 < model.tokens_out


def test_whatever_the_model_says_only_true_evidence_is_proposed(project, model):
    project.commit("feat: add a cart", {"cart.py": "total = sum(prices)\n"})
    fix = project.commit("fix: totals were a cent off", {"cart.py": "total = Decimal(cents)\n"})
    bench = project.open()
    mined = Delta("add", "mined", "cents", "Add up with `Decimal`", evidence=(Evidence("", fix),))
    material = Material(bench.history(), Contents(bench.git).at("HEAD"), ready_made=[mined])
    adviser = ModelAdviser(bench, model, material)
    reflection = reflect(replace(material, adviser=adviser))
    print(reflection, *adviser.notes, sep="\n")
    assert reflection.iterations[-2].is_still
    assert model.tokens_out > 0
    for evidence in (e for d in reflection.deltas if d.origin == "model" for e in d.evidence):
        assert (evidence.quote or "") in " ".join(project.git("log", "-p").split())
