"""Using a model, which happens only if the user chose one.

To ask for a schema-checked answer:

    model = models.choose(bench, choice, announce=show)   # None unless one is chosen
    wording = model.ask(Question(instructions, prompt, Wording, "the evidence for one agent"))
    report(model.used)

`Wording` is a dataclass or `msgspec.Struct`. `model.preview(question)` sends nothing. Secrets are
masked on the way, and every failure is a `ModelFailure`: a `Refusal` that names the cause.

To let it join the reflector:

    advice = models.adviser(model, material)
    reflection = reflect(replace(material, adviser=advice))
    report(advice.notes)   # what was dropped as invented, and the tokens used

For `--dry-run`, or a dialog before the run, call `preview(model, material)` and give the
reflector no adviser.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from garden_tui.history.commits import Progress, silent
from garden_tui.learning.delta import Delta
from garden_tui.learning.material import Material
from garden_tui.learning.model.adviser import ModelAdviser, question
from garden_tui.learning.reflector import reflect
from garden_tui.llm.model import Model, Preview, Question, from_config
from garden_tui.llm.protocol import ModelFailure

if TYPE_CHECKING:
    from garden_tui.workbench.bench import Workbench

__all__ = ["Model", "ModelFailure", "Preview", "Question", "adviser", "choose", "preview"]


def choose(
    bench: Workbench,
    choice: str | None = None,
    announce: Callable[[Preview], None] = lambda preview: None,
) -> Model | None:
    """The model that `choice` (`--model`) or else the configuration names. Sends nothing.

    `announce` hears the first request just before it goes: print `f"sending {preview.summary}"`
    to standard error. Choose anew for each run, since a model counts the tokens that it used.
    """
    model = from_config(bench.config(), choice)
    return model and replace(model, announce=announce)


def adviser(model: Model, material: Material) -> ModelAdviser:
    return ModelAdviser(model, material)


def preview(model: Model, material: Material, progress: Progress = silent) -> Preview:
    """The first request that reflecting on `material` would send. Sends nothing."""
    mined: list[Delta] = []

    def listen(iteration: int, insights: Sequence[Delta]) -> list[Delta]:
        mined.extend(insights)
        return []

    reflect(replace(material, adviser=listen), 1, progress)
    return model.preview(question(adviser(model, material).briefing(1, mined)))
