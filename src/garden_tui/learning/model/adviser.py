"""The model's turn: one request about the finished proposals, and what its answer changes."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from garden_tui.errors import Refusal
from garden_tui.learning.candidate import Candidate
from garden_tui.learning.material import Material
from garden_tui.learning.model.advice import Advice
from garden_tui.learning.model.answers import INSTRUCTIONS, ModelAnswer, ModelDecision
from garden_tui.learning.model.briefing import Briefing, brief
from garden_tui.learning.model.rulings import Rulings
from garden_tui.llm.model import Model, Question
from garden_tui.project import Project
from garden_tui.text.secrets import mask
from garden_tui.text.wording import shorten

_LEAST_ROOM = 600


@dataclass
class ModelAdviser:
    """An `Adviser`, for one run of the reflector."""

    project: Project
    model: Model
    material: Material
    notes: list[str] = field(default_factory=list)
    """For the user: what the model did not see, why it failed or was ignored, and what it used."""

    def __call__(self, proposals: Sequence[Candidate], leads: Sequence[Candidate]) -> Advice | None:
        try:
            briefing = self.briefing(proposals, leads)
            if not briefing.candidates:
                self.notes.append(f"{self.model.label} was not asked: it has nothing to judge")
                return None
            answer = self.model.ask(question(briefing))
        except Refusal as failure:
            self.notes += [str(failure), *[self.model.used] * bool(self.model.requests)]
            return None
        advice = self._followed(answer, briefing)
        self.notes += [f"“{shorten(text, 80)}”: {why}" for text, why in advice.ignored]
        self.notes.append(self.model.used)
        return advice

    def briefing(self, proposals: Sequence[Candidate], leads: Sequence[Candidate]) -> Briefing:
        fixed = question(Briefing({}, {}, ())).request.tokens
        if self.model.budget < fixed + _LEAST_ROOM:
            raise Refusal(f"`model_tokens` must be {fixed + _LEAST_ROOM:,} or more to reflect")
        briefing = brief(self.project, self.material, proposals, leads, self.model.budget - fixed)
        if briefing.left_out:
            limit = f"`model_tokens` is {self.model.budget:,}"
            self.notes.append(f"{limit}, so the model does not see {briefing.left_out}")
        return briefing

    def _followed(self, answer: ModelAnswer, briefing: Briefing) -> Advice:
        rulings = Rulings(self.project, self.material, briefing, self.model.label)
        advice = Advice([], [])
        for decision in answer.decisions:
            try:
                if revision := rulings.revision(decision):
                    advice.revisions.append(revision)
            except Refusal as flaw:
                why = f"the model's {decision.action} was ignored: {mask(str(flaw))}"
                advice.ignored.append((_title(decision), why))
        return advice


def question(briefing: Briefing) -> Question[ModelAnswer]:
    gap = f", but not {briefing.left_out}" * bool(briefing.left_out)
    return Question(INSTRUCTIONS, briefing.text, ModelAnswer, briefing.contents + gap)


def _title(decision: ModelDecision) -> str:
    return shorten(mask(decision.text or " ".join(decision.about)), 400)
