"""The one tokeniser, in four steps that each build on the one before.

For "Don't call `parseUrls`": `tokens` gives not, call, parseurls; `keywords` leaves out the
words that only join; `words` adds parse and urls; and `terms` gives their stems.
"""

import re
from functools import lru_cache

_TOKEN = re.compile(r"[^\W_]+(?:[./_-][^\W_]+)*[+#]*|[<>=!&|]{1,3}(?=\s)")
_PIECE = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W_\u3040-\u30ff\u3400-\u9fff]{2,}")
"""What stands between a token's separators. In a script without spaces, each character."""
_CAMEL_PART = re.compile(r"[A-Z]{2,}s?(?![a-z])\d*|[A-Z]?[a-z]+\d*")

_FILLER = frozenset(("a", "an", "the", "please", "you", "should", "must", "do", "does", "always"))
_NEGATIONS = frozenset(("not", "never", "no", "avoid", "dont", "cannot", "cant", "stop"))
_JOINING = frozenset(
    "and are as at be because by for from if in is it not of on or that this to use when with".split()  # noqa: SIM905, E501
)
_VAGUE = frozenset(
    """about add after all also any before but can change each fix has have how instead into its
    make more my new only our remove so than their then there these they update used using via was
    we what where which who why will without your""".split()  # noqa: SIM905
)
"""Common words that can change what a sentence means, but never name its subject."""
_NO_SUBJECT = _FILLER | _NEGATIONS | _JOINING | _VAGUE


@lru_cache(maxsize=50_000)
def tokens(text: str) -> tuple[str, ...]:
    """The words in order, without case, punctuation or filler. Negations all become `not`.

    Stored decisions are found by these, so a change here needs a migration.
    """
    found = _scan(text.casefold())
    return tuple("not" if word in _NEGATIONS else word for word in found if word not in _FILLER)


def keywords(text: str) -> set[str]:
    return set(tokens(text)) - _JOINING


def words(text: str) -> list[str]:
    """What a text is about, with paths and names taken apart."""
    return [word for token in _scan(text) for word in _parts(token)]


def terms(text: str) -> list[str]:
    return [stem(word) for word in words(text)]


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    from snowballstemmer.english_stemmer import EnglishStemmer  # slow: loads every language

    return str(EnglishStemmer().stemWord(word))  # one each time, since threads cannot share it


def _scan(text: str) -> list[str]:
    return _TOKEN.findall(re.sub(r"n['’]t\b", " not", text))


@lru_cache(maxsize=50_000)
def _parts(token: str) -> tuple[str, ...]:
    """`GitHub` and `UserService` look alike, so such a name counts both whole and in parts."""
    found = []
    for piece in _PIECE.findall(token):
        parts = _CAMEL_PART.findall(piece) if piece.isascii() else []
        found += [piece, *(part for part in parts if len(parts) > 1 and len(part) > 1)]
    lowered = map(str.lower, found)
    return tuple(word for word in lowered if word not in _NO_SUBJECT and not word.isdigit())
