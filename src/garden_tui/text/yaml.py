"""YAML 1.2 core values to read, and safe scalars to write."""

import json
import re
from typing import Any

from garden_tui.errors import BadText, UnreadableText
from garden_tui.text.lines import line_at
from garden_tui.text.wording import printable

_WORDS = {"": None, "~": None} | {
    spelling: value
    for word, value in {"null": None, "true": True, "false": False}.items()
    for spelling in (word, word.title(), word.upper())
}
_INTEGER = re.compile(r"[-+]?[0-9]{1,100}|0o[0-7]+|0x[0-9a-fA-F]+")
_FLOAT = re.compile(r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?")
_SPECIAL_FLOAT = re.compile(r"[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN)")
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]")
_PLAIN = r"[A-Za-z0-9][^\n:#\t\r\x85\u2028\u2029\ufeff]*(?<! )"
_FLAT_LINE = re.compile(
    rf"""([a-z_]{{1,99}}):(?: ({_PLAIN})| "([ !#-\[\]-~]*)"|((?:\n  - {_PLAIN})+))\n"""
)


def load(text: str) -> Any:
    """The value of one YAML document. Of two equal keys the last wins. Raises `BadText`."""
    if bad := _FORBIDDEN.search(text):
        line = line_at(text, bad.start())
        if "\ud800" <= bad[0] <= "\udfff":
            raise UnreadableText("not UTF-8 text", line)
        raise BadText("a control character", line)
    if (flat := _flat(text)) is not None:
        return flat or None
    from garden_tui.text.yaml_parser import parse

    return parse(text, _resolve)


def fault(text: str) -> BadText | None:
    try:
        load(text)
    except BadText as error:
        return error
    return None


def is_text(plain: str) -> bool:
    """Whether a value without quotes is text, and not a number, a flag or null."""
    return isinstance(_resolve(plain), str)


def quoted(text: str) -> str:
    """One line in double quotes, which YAML reads back as `text`."""
    escaped = json.dumps(text, ensure_ascii=False)
    return "".join(c if printable(c) == c else f"\\u{ord(c):04x}" for c in escaped)


def scalar(text: str) -> str:
    """`text` as a value on one line, in quotes only if some YAML reader would misread it."""
    plain = re.fullmatch(r"[^\W_][^\n\t]*(?<![\s:])", text) and printable(text) == text
    older_yaml = re.fullmatch(r"(?i)y|n|yes|no|on|off|[\d_:.+-]+(t.*|\s+\d+:.*)?|0b[01_]+", text)
    if plain and not older_yaml and not re.search(r":\s|\s#", text) and is_text(text):
        return text
    return quoted(text)


def _flat(text: str) -> dict[str, Any] | None:
    """Most frontmatter is plain `key: value` lines, which this reads five times as fast."""
    values: dict[str, Any] = {}
    position = 0
    while line := _FLAT_LINE.match(text, position):
        key, plain, in_quotes, items = line.groups()
        value = [_resolve(item) for item in items.split("\n  - ")[1:]] if items else in_quotes
        values[str(_WORDS.get(key, key))] = _resolve(plain) if plain else value
        position = line.end()
    return values if position == len(text) else None


def _resolve(plain: str) -> Any:
    if plain in _WORDS:
        return _WORDS[plain]
    if plain[0].isalpha():
        return plain
    if _INTEGER.fullmatch(plain):
        return int(plain, 0 if plain[:2] in ("0o", "0x") else 10)
    if _SPECIAL_FLOAT.fullmatch(plain):
        return float(plain.replace(".", ""))
    return float(plain) if _FLOAT.fullmatch(plain) else plain
