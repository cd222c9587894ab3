"""The lines that still say otherwise than a lesson, and the item that corrects them."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from garden_tui.doctor.stale import repairs
from garden_tui.doctor.stale.checkout import Checkout
from garden_tui.doctor.stale.cues import stance
from garden_tui.doctor.stale.sources import Source, sources
from garden_tui.doctor.territory import Territory
from garden_tui.errors import Refusal
from garden_tui.experts.curator import curate
from garden_tui.experts.curator.desk import new_desk
from garden_tui.git.commits import History
from garden_tui.groups import grouped
from garden_tui.project import Project
from garden_tui.queue.delta import Delta
from garden_tui.queue.details import Correction, Evidence, HoldLine, Migration, Repair
from garden_tui.review.decisions import Plan
from garden_tui.store.change import Edit
from garden_tui.text.advice import Preference, preferences
from garden_tui.text.lines import lines_of
from garden_tui.text.mending.mentions import Mention, columns
from garden_tui.text.wording import count, shorten

ORIGIN = "contradictions"
_MOST_NOTES = 20
_LONGEST_LINE = 2000
_ADVISES = re.compile(r"\b(?:use|run|prefer|with|via) $", re.I)
_REJECTS = re.compile(r"(?:\b(?:instead of|rather than|over|not|never)|❌|✗) [`\"'*]{0,3}$", re.I)
_STARTS_A_COMMAND = re.compile(r"""(?:^|[`"'(|;&$:>*-]|\d\.|\b(?:uses?|run|with|via)) ?$""", re.I)
_ARGUMENT = re.compile(r" [\w-]++")


@dataclass(frozen=True)
class Contradiction:
    file: Path
    line: int
    text: str
    corrected: str | None
    """The line after the swap. None where it takes a person to reword it."""


def find(project: Project, lesson: Delta) -> list[Contradiction]:
    """In the files as they are now."""
    return _examine(project, lesson, ())[0] if _preferences(lesson) else []


def with_corrections(project: Project, plan: Plan) -> Plan:
    """The plan, with a note on each line that would still disagree, and the items that follow."""
    notes, follow_ups = list(plan.change.notes), []
    for lesson in filter(_preferences, plan.deltas):
        found, correction = _examine(project, lesson, plan.change.edits)
        notes += (f"Says otherwise: {described(project, c)}" for c in found[:_MOST_NOTES])
        if found[_MOST_NOTES:]:
            notes.append(f"`queue show {lesson.id}` lists all {len(found):,} such lines")
        if correction:
            follow_ups.append(correction)
            notes.append(f"Next in the queue: {correction.id} corrects {correction.support}")
    change = replace(plan.change, notes=tuple(notes))
    return replace(plan, change=change, follow_ups=tuple(follow_ups))


def described(project: Project, found: Contradiction) -> str:
    by_hand = "" if found.corrected else " (to reword by hand)"
    return f"{project.places.short(found.file)}:{found.line}  {shorten(found.text, 120)}{by_hand}"


def _preferences(lesson: Delta) -> list[Preference]:
    says_nothing_new = isinstance(lesson.details, Correction | HoldLine | Repair)
    if lesson.kind not in ("add", "update") or says_nothing_new:
        return []
    stated, swap = preferences(lesson.text), lesson.details
    if not stated and isinstance(swap, Migration) and columns(lesson.text, swap.new):
        return [Preference(swap.old, swap.new)]
    return stated


def _examine(
    project: Project, lesson: Delta, edits: Sequence[Edit]
) -> tuple[list[Contradiction], Delta | None]:
    """As the files would be after `edits`. The repair is tried, to tell what it would leave."""
    desk, after = new_desk(project), {e.path.resolve(): e.after or "" for e in edits}
    no_history = Checkout(project, History("", (), frozenset()))  # today's files are enough
    texts = {
        s.path: replace(s, text=after.get(s.path, s.text)) for s in sources(project, no_history)
    }
    replaced = {
        (entry.file.resolve(), number - 1)
        for expert in desk.experts
        for entry in expert.entries
        if not edits and expert.domain == lesson.domain and entry.id in lesson.entries
        for number in range(entry.line, entry.end_line + 1)
    }
    spots = [
        (source.path, mention)
        for preference in _preferences(lesson)
        for source, mention in _spots(project, lesson, preference, list(texts.values()))
        if (source.path, mention.line) not in replaced
    ]
    before = {path: lines_of(texts[path].text) for path, _ in spots}
    names = (
        name
        for path, own in grouped(spots, lambda spot: spot[0]).items()
        for name in repairs.false_names(
            project.places.relative(path), before[path], ((m, not m.now) for _, m in own)
        )
    )
    correction = _correction(lesson, Repair(tuple(names)))
    mended = before
    with suppress(Refusal):
        for path in before.keys() & after.keys():
            desk.draft.write(path, after[path])
        curate(desk, correction)
        mended = {path: lines_of(desk.draft.read(path) or "") for path in before}
    found = []
    for path, number in sorted({(path, mention.line) for path, mention in spots}):
        old, new = before[path][number].strip(), mended[path][number].strip()
        found.append(Contradiction(path, number + 1, old, None if new == old else new))
    if not (swaps := sum(bool(c.corrected) for c in found)):
        return found, None
    return found, replace(correction, support=count(swaps, "line"))


def _correction(lesson: Delta, repair: Repair) -> Delta:
    swaps = dict.fromkeys(f"`{n.words}` to `{n.now}`" for n in repair.names if n.now)
    return Delta(
        kind="update",
        origin=ORIGIN,
        key=f"{ORIGIN} {lesson.id}",
        text=f"Correct the lines that contradict a lesson: change {', '.join(swaps)}",
        why=f"The lesson says: {shorten(lesson.text, 200)}",
        domain=lesson.domain,
        confidence=0.95,
        evidence=lesson.evidence or (Evidence("the accepted lesson"),),
        details=repair,
        follows=lesson.id,
    )


def _spots(
    project: Project, lesson: Delta, preference: Preference, texts: Sequence[Source]
) -> Iterator[tuple[Source, Mention]]:
    """A mention has new words only if swapping them in is all that its line needs."""
    old, new = preference.old, preference.new
    territory = Territory(project, preference.limit)
    own = [words.rstrip(".") for words in (lesson.text, lesson.why) if old in words]
    known = [lesson.text, *(source.text for source in texts)]
    for source in (s for s in texts if old in s.text or (new and new in s.text)):
        for number, line in enumerate(source.lines):
            if len(line) > _LONGEST_LINE or any(words in line for words in own):
                continue
            for mention in _disagreements(source, number, preference, known):
                where = territory.place(source, number)
                if where != "outside":
                    yield source, mention if where == "inside" else replace(mention, now="")


def _disagreements(
    source: Source, number: int, preference: Preference, known: Sequence[str]
) -> Iterator[Mention]:
    old, new, line = preference.old, preference.new, source.lines[number]
    news = [range(start, start + len(new)) for start in columns(line, new)] if new else []
    olds = [s for s in columns(line, old) if new in old or not any(s in span for span in news)]
    if new in old:  # as in "`pytest`, not `python -m pytest`"
        news = [span for span in news if not any(s <= span.start < s + len(old) for s in olds)]
    if news:  # it names the new thing, so it disagrees only if it turns that down
        for other in (p for p in preferences(line.lstrip(" -*")) if p.old == new and not p.limit):
            if stance(source, number + 1, line.find(other.new or new)) != "aside":
                yield Mention(number, news[0].start, news[0].stop)
        return
    for start in olds:
        if _is_advised(source, number, start, old):
            is_plain = new and _is_plain_swap(source, number, start, preference, known)
            yield Mention(number, start, start + len(old), new if is_plain else "")


def _is_advised(source: Source, number: int, start: int, old: str) -> bool:
    """A single ordinary word may mean anything, so it must stand as code, or after "use"."""
    head = source.lines[number][:start]
    if _REJECTS.search(head) or stance(source, number + 1, start) != "current":
        return False
    if not (old.isalpha() and old.islower()):
        return True
    is_string = head.endswith(("'", '"'))
    is_command = _is_code(source, number, start) and _starts_a_command(head) and not is_string
    return bool(is_command or _ADVISES.search(head))


def _is_plain_swap(
    source: Source, number: int, start: int, preference: Preference, known: Sequence[str]
) -> bool:
    """`npm ci` does not become `pnpm ci`, unless some text shows that there is such a command."""
    old, new, line = preference.old, preference.new, source.lines[number]
    ours, theirs = old.split(), new.split()
    if len(ours) != len(theirs) and not _starts_a_command(line[:start]):
        return False
    argument = _ARGUMENT.match(line, start + len(old))
    if len(ours) > 1 or not argument or old in theirs or old.startswith("-"):
        return True
    if not _is_code(source, number, start) and not old.isalpha():
        return True
    return any(new + argument[0] in text for text in known)


def _starts_a_command(head: str) -> bool:
    return bool(_STARTS_A_COMMAND.search(head.lstrip()))


def _is_code(source: Source, number: int, start: int) -> bool:
    is_fenced = number in source.fenced
    return is_fenced or source.lines[number].count("`", 0, start) % 2 == 1
