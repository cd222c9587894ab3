"""Entries that only tell of the past: resolved issues, and old notes in a log of changes."""

import re
from collections.abc import Iterator, Sequence

from garden_tui.doctor.consolidation.cut import Cut, cited, named
from garden_tui.doctor.consolidation.passages import EntryPassage, Passages, fields, gist
from garden_tui.experts.model import Entry, Section
from garden_tui.text.wording import slug
from garden_tui.text.words import terms

_RESOLVED = re.compile(r"\W*(?:resolved|fixed|closed(?=\W*(?:$|\d|in |by (?!design))))\b", re.I)
_NOT_QUITE = re.compile(
    r"\b(?:but|except|only|not|part(?:ly|ial\w*)|still|pending|for now|temporar\w+|workaround)\b"
    r"|n['’]t\b|wontfix|re-?open|\?|^[^(]*,",
    re.I,
)
_ADVICE = ("resolution", "solution", "fix", "workaround", "prevention", "learning", "lesson")
_REPORT = re.compile(r"[A-Za-z]{2,}[^e]ed\b")  # "Added a handler" advises nothing
_CODE = re.compile(r"(?<![\w-])(?:--[a-z][\w-]+|[A-Za-z]+_\w+|[A-Za-z][a-z]+[A-Z]\w+)")
_LOG = re.compile(r"(?:recent|latest)_(?:changes|updates)|change_?log|(?:change|update)_history")
_LOG_KEYS = ("change", "update", "date", "version")


def resolved_issues(entries: Sequence[Entry], passages: Passages) -> Iterator[Cut]:
    """An issue stays while it is the only place that gives its remedy."""
    resolved = dict.fromkeys(filter(_is_resolved, entries))
    for entry in resolved:
        own = fields(entry)
        advice = [v for k, v in own.items() if k.removesuffix("s") in _ADVICE]
        homes = [
            next((p for p in _saying(words, passages) if p.entry not in resolved), None)
            for words in advice
            if not _REPORT.match(words) or "\n" in words
        ]
        if all(homes):
            found = [home for home in homes if home]
            remedy = f", and {named(found[0].entry)} gives the remedy" if found else ""
            yield Cut(
                "resolved issue",
                f"Its status is “{own['status']}”{remedy}",
                0.85,
                (entry,),
                found[0].entry if found else None,
                evidence=tuple(cited(home.entry, home.text) for home in found),
            )


def old_notes(sections: Sequence[Section]) -> Iterator[Cut]:
    """The notes of the latest day stay."""
    for section in (s for s in sections if _LOG.fullmatch(slug(s.name, "_"))):
        notes = [e for e in section.entries if e.date and next(iter(fields(e)), "") in _LOG_KEYS]
        latest = max((note.date or "" for note in notes), default="")
        for note in (note for note in notes if note.date != latest):
            why = f"It logs a change of {note.date}. Check that it holds no lesson that you need"
            yield Cut("old change note", why, 0.55, (note,))


def _is_resolved(entry: Entry) -> bool:
    own = fields(entry)
    is_issue = "issue" in entry.section.lower() or not own.keys().isdisjoint(("issue", "problem"))
    status = own.get("status", "") if is_issue and entry.mutability == "mutable" else ""
    return bool(_RESOLVED.match(status)) and not _NOT_QUITE.search(status)


def _saying(advice: str, passages: Passages) -> list[EntryPassage]:
    """Those with all the code that the advice names, or else with all of its words."""
    names = gist(" ".join(_CODE.findall(advice)))
    holders = passages.holding(names or [word for word in gist(advice) if terms(word)])
    ours = set(gist(advice))
    alike = (p for p in holders if "not" in ours or p.gist[0] != "not")
    return sorted(alike, key=lambda p: -len(ours & set(p.gist)) / len(ours | set(p.gist)))
