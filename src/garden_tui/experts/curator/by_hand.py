"""What a person does to an entry. Their words go in as typed, and its date and source stay."""

import re
from collections.abc import Sequence

from garden_tui.errors import BadFile, BadText, Refusal, in_file
from garden_tui.experts.curator import revisions
from garden_tui.experts.curator.desk import Desk
from garden_tui.experts.formats import yaml_revisions
from garden_tui.experts.formats.markdown_reader import DATED
from garden_tui.experts.formats.yaml_additions import DATE_KEYS, PROSE_KEYS, SOURCE_KEYS
from garden_tui.experts.model import Entry, Expert
from garden_tui.text import bullets
from garden_tui.text.lines import Splice, lines_of, splice
from garden_tui.text.wording import did_you_mean, one_line, printable, slug

_ISSUES = re.compile(r"\b(issues?|problems?|bugs?|limitations?|gotchas?|pitfalls?)\b")
_RESOLVED = re.compile(
    r"^\W*(?:status: \W*(?:resolved|fixed|closed|done)\b(?!.{0,200}re-?open)|resolved \()",
    re.I | re.M,
)
_FENCES = ("```", "~~~")
_CODE = re.compile(r"\n[ \t]*(```|~~~)")
_NESTED = re.compile(r"\n{1,2}[ \t]++(?:[-*+]|\d{1,9}[.)]) ")
_LAST_COMMENT = re.compile(r"(?<!\s)\s*<!--(?:(?!<!--).)*-->\s*\Z", re.S)


def ensure_open(expert: Expert, entry: Entry) -> None:
    if expert.read_only:
        raise BadFile(entry.file, f"left alone, since {expert.read_only}")
    section = expert.document(entry.file).section_at(entry.line)
    if section and section.protected:
        raise Refusal(f"{entry.section} is protected: the curator never changes a word of it")
    if sum(other.line == entry.line for other in expert.document(entry.file).entries) > 1:
        raise BadFile(entry.file, "a list in brackets can only be edited as a whole", entry.line)
    if re.match(r"\|[^\n]*\n[-|: ]+\Z", entry.text):
        raise BadFile(entry.file, "this is a table's head; use your editor", entry.line)


def wordings(expert: Expert, entry: Entry) -> dict[str, str]:
    """What can be reworded, the main text first: by field, or under "" if it has no fields."""
    document = expert.document(entry.file)
    if not document.is_yaml:
        return {"": _in_three(document.text, entry)[1]}
    if own := revisions.fields_of(expert, entry):
        keys = [key for key in own if own[key] and key not in (*DATE_KEYS, *SOURCE_KEYS)]
        keys.sort(key=lambda key: own[key] != entry.statement and key not in PROSE_KEYS)
        return {key: bullets.without_stamp(own[key]) for key in keys}
    words = bullets.without_stamp(yaml_revisions.prose(document.text, entry))
    return {"": words} if words else {}


def reword(desk: Desk, expert: Expert, entry: Entry, words: str, field: str = "") -> Entry:
    known, document = wordings(expert, entry), expert.document(entry.file)
    if not (words := printable(words).strip()):
        raise Refusal("the new text is empty; to remove the entry, retire it")
    if not known:
        raise BadFile(entry.file, "this entry holds only lists; use your editor", entry.line)
    if (field := field or next(iter(known))) not in known:
        hint = did_you_mean(field, known) or f"; it has {', '.join(known) or 'no fields'}"
        raise Refusal(f"the entry has no text under `{field}`{hint}")
    if words == known[field].strip():
        return entry
    with in_file(entry.file):
        if field:
            stamp = revisions.fields_of(expert, entry)[field].removeprefix(known[field])
            text = yaml_revisions.set_field(document.text, entry, field, words + stamp)
        elif document.is_yaml:
            text = yaml_revisions.reword(
                document.text, entry, lambda old: words + old.removeprefix(known[field])
            )
        else:
            head, old, tail = _in_three(document.text, entry)
            if old.startswith("|") and not re.fullmatch(r"\|.*\|", words):
                raise BadText(
                    "the entry is a table's row; give another, as `| a | b |`", entry.line
                )
            if "\n" not in words and (nested := _NESTED.search(old)):
                words += old[nested.start() :]
                desk.draft.notes.append("The items under it stay")
            new = f"{head}{words}{tail}".split("\n")
            text = splice(document.text, Splice(entry.line - 1, entry.end_line, new))
    return rewrite(desk, expert, entry, text)


def remove(desk: Desk, expert: Expert, entries: Sequence[Entry]) -> None:
    for document in expert.documents:
        if own := [entry for entry in entries if entry.file == document.path]:
            desk.write(expert, document, revisions.without(document, own), own)


def merge(desk: Desk, expert: Expert, kept: Entry, others: Sequence[Entry]) -> Entry:
    sources = [source for other in others for source in revisions.provenance(expert, other)]
    remove(desk, expert, others)
    expert, kept = again(desk, expert, kept)
    revisions.add_evidence(desk, expert, kept, sources)
    heir = desk.current(expert).document(kept.file).entry_at(kept.line) or kept
    if heir == kept and (lost := [source for source in sources if source not in kept.text]):
        desk.draft.notes.append(f"The entry that stays has no place for: {', '.join(lost)}")
    return heir


def is_open_issue(entry: Entry) -> bool:
    is_listed = _ISSUES.search(slug(f"{entry.section} {entry.topic}", " "))
    is_issue = is_listed or re.search(r"^ *(issue|status): ", entry.text, re.M)
    return bool(is_issue) and not _is_resolved(entry)


def _is_resolved(entry: Entry) -> bool:
    return bool(_RESOLVED.search(f"{entry.statement}\n{entry.text}"))


def ensure_open_issue(entry: Entry) -> None:
    if not is_open_issue(entry):
        state = "resolved already" if _is_resolved(entry) else "no known issue"
        raise Refusal(f"this entry is {state}")


def resolve(desk: Desk, expert: Expert, entry: Entry, how: str) -> Entry:
    ensure_open_issue(entry)
    how, text = one_line(printable(how)), expert.document(entry.file).text
    if not (own := revisions.fields_of(expert, entry)):
        old = wordings(expert, entry).get("", "")
        cell = "| " * old.startswith("|")
        words = f"{cell}Resolved ({desk.day}, {how}): {old.removeprefix(cell.strip()).lstrip()}"
        return reword(desk, expert, entry, words)
    status = f"resolved ({desk.day})"
    values = {"status": status, "resolution": how}
    if "resolution" in own:  # it is often the workaround, and is worth keeping
        values = {"status": f"{status}, {how}"}
    if own.get("status", "").split()[1:]:  # so is a status that says more than "open"
        values["earlier_status"] = own["status"]
    with in_file(entry.file):
        for key, value in values.items():
            text = yaml_revisions.set_field(text, entry, key, value)
    return rewrite(desk, expert, entry, text)


def rewrite(desk: Desk, expert: Expert, entry: Entry, text: str) -> Entry:
    """Write a file in which only this entry differs, and return the entry as it then is."""
    before = expert.document(entry.file)
    fresh = desk.write(expert, before, text, [entry])
    after = desk.current(expert).document(entry.file)
    if len(fresh) != 1 or [s.name for s in after.sections] != [s.name for s in before.sections]:
        raise BadFile(entry.file, "left unchanged: the text would not be one entry", entry.line)
    return fresh[0]


def again(desk: Desk, expert: Expert, entry: Entry) -> tuple[Expert, Entry]:
    """An entry after others have come or gone. Twins may have swapped their ids by then."""
    now = desk.current(expert)
    same = (e for e in now.document(entry.file).entries if e.text == entry.text)
    return now, min(same, key=lambda e: (e.section != entry.section, e.place != entry.place))


def _in_three(text: str, entry: Entry) -> tuple[str, str, str]:
    """A Markdown entry's source: its marker or dated title, its words, and what follows them."""
    source = "\n".join(lines_of(text)[entry.line - 1 : entry.end_line])
    start = found.end() if (found := bullets.MARKER.match(source) or DATED.match(source)) else 0
    words = source[start:]
    while comment := _LAST_COMMENT.search(words):
        words = words[: comment.start()]
    if words.rstrip().endswith(_FENCES) and (code := _CODE.search(words)):
        words = words[: code.start()]
    words = bullets.without_stamp(words.rstrip())
    return source[:start], words, source[start + len(words) :]
