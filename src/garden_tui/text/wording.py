"""Small helpers for text that people will read."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Sequence

# Controls, line separators, direction overrides and bytes that were not UTF-8.
_UNSAFE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
)


def printable(text: str) -> str:
    """With control characters replaced, so that a terminal cannot take them for commands."""
    return _UNSAFE.sub("\ufffd", text.replace("\r\n", "\n"))


def is_unicode(text: str) -> bool:
    """False with a lone surrogate, which a stray byte or half a JSON escape becomes."""
    return not re.search("[\ud800-\udfff]", text)


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def shorten(text: str, width: int) -> str:
    text = one_line(text)
    return text if len(text) <= width else text[: width - 1].rstrip() + "…"


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def name_or_count(names: Sequence[str], noun: str) -> str:
    return names[0] if len(names) == 1 else count(len(names), noun)


def did_you_mean(typed: str, names: Iterable[str]) -> str:
    """The end of a refusal, such as "; try lint". Empty if no name is close."""
    return "".join(f"; try {name}" for name in difflib.get_close_matches(typed, names, 1))


def compact(number: int) -> str:
    return f"{number / 1000:.1f}k" if number >= 1000 else str(number)


def slug(text: str, separator: str = "-") -> str:
    """Lower-case letters and digits of any script, safe as a file name or a YAML key."""
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).lower())
    return separator.join(words)


def estimate_tokens(text: str) -> int:
    """About four bytes a token, which also allows for scripts that cost more."""
    return -(-len(text.encode(errors="replace")) // 4)
