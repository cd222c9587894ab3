"""Frontmatter exactly as leniently as the host reads it, and edits of one key at a time."""

import re
from dataclasses import dataclass, field
from typing import Any

from garden_tui.errors import BadText
from garden_tui.text import yaml
from garden_tui.text.lines import BOM, Splice, lines_of, splice

_OPENING = re.compile(r"\ufeff?---\s*\n")
_SIMPLE_LINE = re.compile(r"^([A-Za-z_-]+):[ \t]+([^\r\n]+)", re.M)
_NEEDS_QUOTES = re.compile(r"[{}\[\]*&#!|>%@`]|: ")
_ALREADY_QUOTED = re.compile(r"""".*"|'.*'|("(?:[^"\\]|\\.)*"|'(?:[^']|'')*')\s*(#.*)?""")
_FAILS_WITH_CRLF = re.compile(r""" #|^[#&!>|"']|^\[(?!.*\]$)|^\*[\w-]+$""", re.ASCII)


@dataclass(frozen=True)
class Frontmatter:
    body: str
    keys: dict[str, Any] = field(default_factory=dict)
    fault: BadText | None = None
    """Why there are no keys."""
    start: int = 0
    stop: int = 0
    """The offsets of the text between the fences. Both are 0 if there is none."""


def parse(text: str) -> Frontmatter:
    opening = _OPENING.match(text)
    if opening is None:
        cause = "not UTF-8 text" if "\0" in text else "the first line is not `---`"
        return Frontmatter(text.removeprefix(BOM), fault=BadText(cause))
    start, stop = opening.end(), text.find("---", opening.end())  # the host stops at any `---`
    if stop < 0:
        return Frontmatter(text, fault=BadText("the frontmatter has no closing `---`"))
    body = text[stop + 3 :].lstrip()
    block = text[start:stop].encode(errors="surrogateescape").decode(errors="replace")
    try:
        keys = _load(block)
    except BadText as error:
        line = error.line + text.count("\n", 0, start)
        return Frontmatter(body, {}, BadText(f"invalid YAML: {error.cause}", line), start, stop)
    if not isinstance(keys, dict):
        return Frontmatter(body, {}, BadText("the frontmatter holds no keys"), start, stop)
    return Frontmatter(body, keys, None, start, stop)


def as_text(value: Any) -> str:
    """A number or a boolean as the host prints it. Empty for a list, a mapping or nothing."""
    if value is None or type(value) is str:
        return value or ""
    if isinstance(value, bool):
        return str(value).lower()
    return str(value) if isinstance(value, str | int | float) else ""


def key_lines(text: str, key: str) -> list[range]:
    """The lines, counted from 0, of each place where a top-level key is set."""
    lines = lines_of(text[: parse(text).stop])
    pattern = re.compile(rf"""(["']?){re.escape(key)}\1[ \t]*:(\s|$)""")
    found = []
    for start in (number for number, line in enumerate(lines) if pattern.match(line)):
        stop = start + 1
        while stop < len(lines) and lines[stop][:1] in ("", " ", "\t", "-"):
            stop += 1
        while not lines[stop - 1].strip():
            stop -= 1
        found.append(range(start, stop))
    return found


def with_key(text: str, key: str, value: Any) -> str:
    """Set one key, or remove it for None. Raises `BadText` if any other key would change."""
    before = parse(text)
    if before.fault:
        raise before.fault
    if before.keys.get(key) == value and type(before.keys.get(key)) is type(value):
        return text
    line = [] if value is None else [f"{key}: {_written(value)}"]
    if places := key_lines(text, key):
        attempts = [[Splice(place.start, place.stop, line) for place in places]]
    else:  # add it last, or else first if the closing `---` shares a line with other text
        ends = (text.count("\n", 0, before.stop), text.count("\n", 0, before.start))
        attempts = [[Splice(end, end, line)] for end in ends]
    expected = {k: v for k, v in {**before.keys, key: value}.items() if k != key or line}
    for attempt in attempts:
        after = parse(changed := splice(text, *attempt))
        if after.keys == expected and after.body == before.body:
            return changed
    raise BadText(f"cannot set `{key}` without changing the rest of the frontmatter")


def quoted(text: str) -> str:
    """In double quotes, and with no `---` that the host would take for the closing fence."""
    return yaml.quoted(text).replace("---", r"-\x2d-")


def _written(value: Any) -> str:
    if isinstance(value, list):
        items = (v if re.fullmatch(r"[\w.-]+", yaml.scalar(v)) else quoted(v) for v in value)
        return f"[{', '.join(items)}]"
    if isinstance(value, str):
        return quoted(value) if "---" in value else yaml.scalar(value)
    return str(value).lower()


def _load(block: str) -> Any:
    try:
        return yaml.load(block)
    except BadText:
        repaired = _SIMPLE_LINE.sub(_quote_if_needed, block)
        return yaml.load(re.sub(r"^\t+", lambda tabs: "  " * len(tabs[0]), repaired, flags=re.M))


def _quote_if_needed(line: re.Match[str]) -> str:
    key, value = line.groups()
    is_list = value.startswith("[") and not yaml.fault(value) and isinstance(yaml.load(value), list)
    if is_list or _ALREADY_QUOTED.fullmatch(value) or not _NEEDS_QUOTES.search(value):
        return line[0]
    is_mapping = value.startswith("{") and not yaml.fault(value)
    if line.string.startswith("\r", line.end()) and (is_mapping or _FAILS_WITH_CRLF.search(value)):
        number = line.string.count("\n", 0, line.start()) + 1
        raise BadText(f"with CRLF line ends, the value of `{key}` needs quotes", number)
    escaped = value.replace("\\", "\\\\").replace('"', '\\"')
    return f'{key}: "{escaped}"'
