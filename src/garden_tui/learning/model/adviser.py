"""The model's turn in each iteration: new lessons from diffs, and better words for candidates."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from garden_tui.errors import Refusal
from garden_tui.learning import weights
from garden_tui.learning.conditions import scope_named
from garden_tui.learning.material import Material
from garden_tui.learning.model import answers
from garden_tui.learning.model.answers import ModelAnswer, ModelLesson, Rewording, Unfounded
from garden_tui.learning.model.briefing import Briefing, brief
from garden_tui.llm.model import Model, Question
from garden_tui.queue.delta import Delta
from garden_tui.queue.details import Evidence
from garden_tui.text.meaning import semantic_hash
from garden_tui.text.secrets import mask
from garden_tui.text.wording import count, one_line, shorten

ORIGIN = "model"
_LEAST_ROOM = 300


@dataclass
class ModelAdviser:
    """An `Adviser`, for one run of the reflector."""

    model: Model
    material: Material
    _dropped: list[str] = field(default_factory=list)
    _unfounded: set[str] = field(default_factory=set)
    _last_shown: set[str] | None = None

    def __call__(self, iteration: int, candidates: Sequence[Delta]) -> list[Delta]:
        briefing = self.briefing(iteration, candidates)
        keys = {candidate.key for candidate in briefing.candidates}
        if keys == self._last_shown or not (keys or briefing.commits):
            return []  # the same question would be paid for twice
        self._last_shown = keys
        answer = self.model.ask(question(briefing))
        lessons = [self._lesson(item, briefing) for item in answer.lessons[: answers.MAX_LESSONS]]
        return [*lessons, *self._rewordings(answer.rewordings, briefing)]

    def briefing(self, iteration: int, candidates: Sequence[Delta]) -> Briefing:
        """Only the first iteration brings commits of its own, so that the run can settle."""
        fixed = question(Briefing((), (), ())).request.tokens
        if self.model.budget < fixed + _LEAST_ROOM:
            raise Refusal(f"`model_tokens` must be {fixed + _LEAST_ROOM:,} or more to reflect")
        candidates = [candidate for candidate in candidates if candidate.key not in self._unfounded]
        return brief(self.material, candidates, self.model.budget - fixed, explore=iteration == 1)

    @property
    def notes(self) -> list[str]:
        """For the user, after the run: what was thrown away and why, and the tokens used."""
        return [*dict.fromkeys(self._dropped), self.model.used]

    def _lesson(self, lesson: ModelLesson, briefing: Briefing) -> Delta:
        text, why = _tidy(lesson.rule), _tidy(lesson.because)
        try:
            evidence = answers.evidence_for(lesson, briefing)
        except Unfounded as flaw:
            self._note(text, flaw)
            return self._for_the_record(lesson, shorten(text, 200))
        commits = {e.commit for e in evidence}
        cited = min(len(commits), weights.MOST_CITATIONS)
        touched = (p for s in briefing.commits if s.commit.sha in commits for p in s.diffs)
        paths = dict.fromkeys((*(e.path for e in evidence if e.path), *touched))
        live = [path for path in paths if path in self.material.history.files]
        return Delta(
            "add",
            ORIGIN,
            semantic_hash(text),
            text,
            why,
            confidence=weights.MODEL_RANK + weights.CITATION * cited,
            evidence=evidence,
            support=f"read by {self.model.label} from {count(len(commits), 'commit')}",
            paths=tuple(live[:3]),
            scope=scope_named(text, live),
        )

    def _for_the_record(self, lesson: ModelLesson, text: str) -> Delta:
        """An unfounded lesson, with no valid evidence, so that the run logs it as dropped."""
        cited = (shorten(citation.commit, 40) for citation in lesson.evidence)
        false = (Evidence(commit=c) for c in cited if c and not self.material.history.has(c))
        self._unfounded.add(key := f"unfounded {text}")
        return Delta("add", ORIGIN, key, text, confidence=0, evidence=tuple(false))

    def _rewordings(self, rewordings: list[Rewording], briefing: Briefing) -> Iterator[Delta]:
        for rewording in rewordings:
            text = _tidy(rewording.rule)
            try:
                candidate = answers.reworded(rewording, briefing)
            except Unfounded as flaw:
                self._note(text, flaw)
            else:
                yield replace(candidate, text=text, why=_tidy(rewording.because))

    def _note(self, text: str, flaw: Unfounded) -> None:
        self._dropped.append(f"dropped the model's “{shorten(text, 80)}”: {mask(str(flaw))}")


def question(briefing: Briefing) -> Question[ModelAnswer]:
    return Question(answers.INSTRUCTIONS, briefing.text, ModelAnswer, briefing.contents)


def _tidy(text: str) -> str:
    return one_line(mask(text)).removesuffix(".")
