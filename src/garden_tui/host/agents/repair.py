"""Reads frontmatter as its author meant it, and rewrites it so that the host does too."""

import re
from dataclasses import dataclass
from pathlib import Path

from garden_tui.host.agents import agent as agents
from garden_tui.text import frontmatter, yaml
from garden_tui.text.lines import Splice, lines_of, splice
from garden_tui.text.wording import shorten, slug

_KEY = re.compile(r"([A-Za-z_][\w-]*):(?:[ \t]+(.*)|$)")
_DIALOGUE = ("user", "assistant", "context", "commentary", "example", "examples", "human", "note")


@dataclass(frozen=True)
class _TypedField:
    key: str
    start: int
    lines: list[str]

    @property
    def typed(self) -> str:
        """The value, taken as plain text."""
        first, *rest = self.lines
        head = first.partition(":")[2].strip()
        is_block = re.fullmatch(r"[|>][-+]?", head)
        return "\n".join([*([] if is_block else [head]), *map(str.strip, rest)]).strip()


def lost_words(text: str) -> tuple[int, str] | None:
    """The line of a description that the host cuts short, and what it loses."""
    seen = frontmatter.parse(text).keys.get("description")
    field = next((f for f in _fields(text)[::-1] if f.key == "description"), None)
    if field is None or not isinstance(seen, str) or field.typed[:1] in "\"'":
        return None
    kept, typed = seen.split(), field.typed.split()
    is_cut = len(kept) < len(typed) and typed[: len(kept) - 1] == kept[:-1]
    return (field.start + 1, " ".join(typed[len(kept) :])) if is_cut else None


def mend(path: Path, text: str) -> str | None:
    """The file with the fewest changes that make the host load it whole, if any do."""
    lines = lines_of(text)
    blank = next((number for number, line in enumerate(lines) if line.strip()), 0)
    mended = splice(text, Splice(0, blank))
    if not lines or lines[blank].strip() != "---":
        if _KEY.match(lines[blank] if lines else "a:"):
            return None
        mended = splice(mended, Splice(0, 0, ["---", f"name: {slug(path.stem)}", "---"]))
    mended = requoted(mended)
    matter = frontmatter.parse(mended)
    if matter.fault:
        return None
    for key, value in _missing(path, matter).items():
        mended = frontmatter.with_key(mended, key, value)
    return mended if mended != text and agents.loadable(mended, path) else None


def requoted(text: str) -> str:
    """With quotes around each value that the host would refuse or cut short."""
    return splice(text, *filter(None, map(_quoted, _fields(text))))


def _fields(text: str) -> list[_TypedField]:
    """The keys up to a `---` line. Lines such as `user:` in a description belong to it."""
    lines = lines_of(text)
    stop = next((n for n in range(1, len(lines)) if lines[n].rstrip() == "---"), 0)
    fields: list[_TypedField] = []
    for number in range(1, stop):
        key = _KEY.match(lines[number])
        in_description = bool(fields) and fields[-1].key == "description"
        if key and not (in_description and key[1].lower() in _DIALOGUE):
            fields.append(_TypedField(key[1], number, [lines[number]]))
        elif fields and not lines[number].startswith("#"):
            fields[-1].lines.extend(lines[fields[-1].start + len(fields[-1].lines) : number + 1])
    return fields


def _quoted(field: _TypedField) -> Splice | None:
    source = "\n".join(field.lines)
    is_sound = not yaml.fault(source) and "---" not in source
    if is_sound and field.key == "description" and field.typed[:1] not in "\"'":
        value = yaml.load(source)
        is_sound = (
            len(value) == 1 and str(value["description"] or "").split() == field.typed.split()
        )
    if is_sound:
        return None
    line = f"{field.key}: {frontmatter.quoted(field.typed)}"
    return Splice(field.start, field.start + len(field.lines), [line])


def _missing(path: Path, matter: frontmatter.Frontmatter) -> dict[str, str]:
    values = {}
    name, description = matter.keys.get("name"), matter.keys.get("description")
    if agents.name_fault(name):
        values["name"] = slug(str(name or path.stem))[:64]
    if not isinstance(description, str) or not description:
        prose = (line for line in lines_of(matter.body) if line.strip() and line[0] != "#")
        values["description"] = str(description or shorten(next(prose, ""), 200))
    return values
