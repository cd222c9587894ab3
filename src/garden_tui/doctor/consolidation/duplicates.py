"""Entries that add nothing to another. In doubt, two entries differ."""

from collections.abc import Iterator, Sequence

from garden_tui.doctor.consolidation.cut import Cut, cited, named
from garden_tui.doctor.consolidation.passages import EntryPassage, Passages, facts, gist
from garden_tui.experts.model import Entry
from garden_tui.groups import grouped
from garden_tui.text.meaning import flags

_FEWEST_WORDS = 3
_LEAST_SHARE = 0.7  # of the fuller wording, which may otherwise be about a narrower case
_TURNING = frozenset(
    gist("not without unless except only if when before after until instead rather over for in on")
)


def find(entries: Sequence[Entry], passages: Passages) -> Iterator[Cut]:
    going: dict[Entry, EntryPassage] = {}
    for entry in sorted(entries, key=lambda entry: (len(entry.text), -entry.line)):
        if entry.mutability == "mutable":
            twins = (twin for twin in _twins(entry, passages) if twin.entry not in going)
            if twin := max(twins, key=lambda p: (len(p.entry.text), -p.entry.line), default=None):
                going[entry] = twin
    for twin, same in grouped(going, going.__getitem__).items():
        kept = twin.entry
        yield Cut(
            "duplicate",
            f"{named(kept)} says all of it already",
            0.8,
            tuple(sorted(same, key=lambda entry: -entry.line)),  # equal entries are numbered
            kept,
            merges=kept.mutability == "mutable",
            evidence=(cited(kept, twin.text),),
        )


def _twins(entry: Entry, passages: Passages) -> Iterator[EntryPassage]:
    claim, *rest = map(gist, facts(entry))
    own = EntryPassage(entry, facts(entry)[0])
    for passage in passages.holding(claim) if len(claim) >= _FEWEST_WORDS else ():
        other = passage.entry
        if other is entry or passage.forbids != own.forbids or not _restates(passage.gist, claim):
            continue
        if not flags(own.text) <= flags(passage.text):
            continue
        theirs, is_markdown = facts(other), entry.file.suffix == ".md"
        if other.mutability != "mutable":  # it cannot take over a date or a source
            is_whole = entry.text == entry.statement and not (rest or is_markdown)
        else:
            # In Markdown a heading often says where its rules hold, as "Frontend" does.
            is_whole = (
                (other.place == entry.place or (not is_markdown and _stands_alone(own)))
                and passage.text == theirs[0]
                and all(
                    any(_restates(gist(fact), ours) for fact in theirs) for ours in rest if ours
                )
            )
        if is_whole:
            yield passage


def _stands_alone(passage: EntryPassage) -> bool:
    """A fragment takes its meaning from its heading, and means something else under another."""
    prose = " ".join(passage.text.split("`")[::2])
    return len(passage.gist) >= 2 * _FEWEST_WORDS and len(gist(prose)) >= _FEWEST_WORDS


def _restates(fuller: Sequence[str], words: Sequence[str]) -> bool:
    """Every word in the same order, and among the others none that turns or limits the advice."""
    rest = iter(fuller)
    if len(words) < _LEAST_SHARE * len(fuller) or not all(word in rest for word in words):
        return False
    return all(fuller.count(word) == words.count(word) for word in _TURNING)
