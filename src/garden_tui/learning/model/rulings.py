"""What each decision of the model does to the proposals, once it has passed the checks."""

import re
from collections.abc import Sequence
from dataclasses import replace

from garden_tui.errors import Refusal
from garden_tui.experts.model import Entry, Expert
from garden_tui.git import quotations
from garden_tui.host.instructions import rule_paths
from garden_tui.host.instructions.imports import real
from garden_tui.learning import weights
from garden_tui.learning.candidate import Candidate, Revision
from garden_tui.learning.conditions import scope_named
from garden_tui.learning.material import Material
from garden_tui.learning.model.answers import MAX_LESSONS, ModelDecision, Quotation
from garden_tui.learning.model.briefing import Briefing
from garden_tui.learning.model.facts import Facts
from garden_tui.learning.model.sameness import is_same_claim, names_in
from garden_tui.project import Project
from garden_tui.queue.delta import Delta
from garden_tui.queue.details import Evidence
from garden_tui.review import decisions
from garden_tui.text.meaning import semantic_hash
from garden_tui.text.secrets import mask
from garden_tui.text.wording import count, one_line, printable, shorten

ORIGIN = "model"
_LONGEST = 400


class Rulings:
    """For one answer."""

    def __init__(
        self, project: Project, material: Material, briefing: Briefing, label: str
    ) -> None:
        self._project, self._material, self._briefing = project, material, briefing
        self._facts, self._label = Facts(project.git, material), label
        self._settled: set[str] = set()
        self._keys: set[str] = set()
        self._lessons = 0

    def revision(self, decision: ModelDecision) -> Revision | None:
        """None if it changes nothing. Raises a `Refusal` that says why it cannot be followed."""
        labels = list(dict.fromkeys(label.strip().upper() for label in decision.about))
        about = [self._candidate(label) for label in labels]
        old = tuple(candidate for candidate in about if not candidate.lead)
        if decision.action == "keep" or (decision.action == "drop" and not old):
            return None
        new: tuple[Candidate, ...] = ()
        if decision.action == "drop":
            done = "dropped"
        elif decision.action == "amend":
            new, done = (self._amendment(decision, about),), "made an amendment"
        elif reworded := self._rewording(decision, old):
            new, done = (reworded,), "merged" if old[1:] else "reworded"
        else:
            new = (self._lesson(decision, about),)
            done = "merged" if old[1:] else "given another claim" if old else "suggested"
        self._settled.update(label for label in labels if label.startswith("P"))
        reason = shorten(mask(decision.reason), _LONGEST)
        return Revision(old, new, f"{done} by the model" + f": {reason}" * bool(reason))

    def _candidate(self, label: str) -> Candidate:
        if label not in self._briefing.candidates:
            raise Refusal(f"there is no proposal or lead {shorten(label, 20)}")
        if label in self._settled:
            raise Refusal(f"an earlier decision settled {label}")
        return self._briefing.candidates[label]

    def _rewording(self, decision: ModelDecision, old: Sequence[Candidate]) -> Candidate | None:
        """The model must say that the claim is the same, and its words must bear that out."""
        text, why = _sentences(decision)
        for candidate in old if decision.same_claim else ():
            is_in_place = not decision.paths or self._covers_the_same(decision.paths, candidate)
            if is_in_place and is_same_claim(candidate.text, text):
                quoted = self._quoted(decision)
                self._facts.check(f"{text}\n{why}", (*quoted, *candidate.evidence), _words(old))
                return replace(
                    candidate, text=text, why=why, evidence=(*candidate.evidence, *quoted)
                )
        return None

    def _covers_the_same(self, paths: Sequence[str], candidate: Candidate) -> bool:
        files, scope = sorted(self._material.history.files), rule_paths.from_globs(paths)
        return rule_paths.matched(scope, files) == rule_paths.matched(candidate.scope, files)

    def _lesson(self, decision: ModelDecision, about: Sequence[Candidate]) -> Candidate:
        """A claim of the model's own, to which no miner's counts, rules or check apply."""
        (text, why), old = _sentences(decision), [c for c in about if not c.lead]
        if not old and self._lessons == MAX_LESSONS:
            raise Refusal(f"only {MAX_LESSONS} new lessons are taken")
        evidence = self._evidence(decision, text, old, _words(old))
        self._facts.check(f"{text}\n{why}", evidence, _words(old))
        history = self._material.history
        named = dict.fromkeys((*names_in(text), *(e.path for e in evidence if e.path)))
        paths = tuple(path for path in named if history.tracks(path))
        scope = (
            rule_paths.from_globs(decision.paths) if decision.paths else scope_named(text, paths)
        )
        for glob in (glob for glob in scope if not glob.startswith("!")):
            if not rule_paths.matched([glob], history.files):
                raise Refusal(f"{shorten(glob, 60)} in its `paths` matches no file")
        # Named after its source, so that a decision on it holds however the next answer words it.
        key = " ".join((ORIGIN, *sorted(c.key for c in about))) if about else semantic_hash(text)
        key += f" {semantic_hash(text)}" * (key in self._keys)
        self._keys.add(key)
        self._lessons += not old
        delta = self._delta(
            Delta("add", ORIGIN, key, text, why, paths=paths, scope=scope), evidence
        )
        return Candidate.of(delta)

    def _amendment(self, decision: ModelDecision, about: Sequence[Candidate]) -> Candidate:
        """Only the quoted words give way, so the rest of a long entry cannot be lost."""
        if decision.replaces is None or not decision.text.strip():
            raise Refusal("an amendment needs `replaces` and `text`")
        expert, entry, found = self._entry(decision.replaces)
        words, old = printable(mask(decision.text)).strip(), [c for c in about if not c.lead]
        if not found.start() and found[0] != decision.replaces.quote.strip():
            words = _unmarked(words)
        given = f"{_words(old)}\n{entry.statement}"
        evidence = self._evidence(decision, words, old, given)
        self._facts.check(words, evidence, given)
        text = entry.statement[: found.start()] + words + entry.statement[found.end() :]
        if text == entry.statement:
            raise Refusal("the entry says that already")
        key = " ".join((ORIGIN, "amends", entry.id, *sorted(c.key for c in about)))
        delta = Delta("update", ORIGIN, key, text, domain=expert.domain, section=entry.section)
        delta = replace(delta, entries=(entry.id,), more=one_line(mask(decision.reason)))
        delta = self._delta(delta, evidence)
        decisions.plan(self._project, [delta]).insist()
        return Candidate.of(delta)

    def _entry(self, cited: Quotation) -> tuple[Expert, Entry, re.Match[str]]:
        path, letters = cited.path.strip().removeprefix("./"), _unmarked(cited.quote).split()
        if path not in self._briefing.instructions:
            raise Refusal(f"{shorten(path, 80)} is not among the instructions that it was shown")
        file, pattern = real(self._project.places.root / path), r"\s+".join(map(re.escape, letters))
        found = [
            (expert, entry, match)
            for expert in self._material.experts
            for entry in expert.entries
            if quotations.is_in("".join(letters), entry.statement) and real(entry.file) == file
            for match in re.finditer(pattern, entry.statement)
        ]
        if len(found) != 1:
            where = "more than once in" if found else "in no single entry of"
            raise Refusal(f"“{shorten(cited.quote, 60)}” stands {where} {path}")
        return found[0]

    def _evidence(
        self, decision: ModelDecision, text: str, old: Sequence[Candidate], given: str
    ) -> tuple[Evidence, ...]:
        """Without a quotation, it may only restate what the proposals' own evidence shows."""
        if quoted := self._quoted(decision):
            return quoted
        is_restated = decision.same_claim or decision.action in ("merge", "amend")
        if not (old and is_restated and set(names_in(text)) <= set(names_in(given))):
            raise Refusal("it makes a claim of its own, and quotes nothing that shows it")
        share = max(weights.MOST_EVIDENCE // len(old), 1)
        return tuple(dict.fromkeys(e for candidate in old for e in candidate.evidence[:share]))

    def _quoted(self, decision: ModelDecision) -> tuple[Evidence, ...]:
        cited = decision.evidence[: weights.MOST_EVIDENCE]
        return tuple(dict.fromkeys(map(self._facts.evidence, cited)))

    def _delta(self, delta: Delta, evidence: tuple[Evidence, ...]) -> Delta:
        quotes = sum(bool(item.quote) for item in evidence)
        checked = f", with {count(quotes, 'checked quotation')}" * bool(quotes)
        return replace(
            delta,
            confidence=weights.MODEL_RANK + weights.CITATION * min(quotes, weights.MOST_CITATIONS),
            evidence=evidence,
            support=f"written by {self._label}{checked}",
        )


def _sentences(decision: ModelDecision) -> tuple[str, str]:
    text, why = (one_line(mask(words)) for words in (decision.text, decision.why))
    if len(text.split()) < 2 or max(len(text), len(why)) > _LONGEST:
        raise Refusal("it is too short or too long for a rule")
    return text, why


def _words(candidates: Sequence[Candidate]) -> str:
    return "\n".join(f"{candidate.text}\n{candidate.why}" for candidate in candidates)


def _unmarked(words: str) -> str:
    """A bullet's marker is not part of its entry."""
    return re.sub(r"\A(?:[-*+]|\d+[.)]) +", "", words.strip())
