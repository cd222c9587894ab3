"""Which expert owns a file: the one that cites it, or whose name is a part of its path."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from garden_tui.experts.model import Expert
from garden_tui.git import roles
from garden_tui.store import files
from garden_tui.text.wording import slug
from garden_tui.text.words import stem

_PATH_OR_WORD = re.compile(r"[\w.@/-]{3,}")
_LEAST_CLAIM = 1.0
_CLOSE = 0.6
"""An expert with this share of the best claim can still win, if it uses the given words more."""
_NAMESAKE = 6.0
"""What a claim gains when a part of the path has the expert's name."""


class Ownership:
    """Goes by what each expert and its team cite. Instruction files own nothing."""

    def __init__(self, experts: Sequence[Expert]) -> None:
        texts = {
            e.domain: (*(d.text for d in e.documents), *map(files.read_if_possible, e.team))
            for e in experts
            if e.kind != "instructions"
        }
        self._cited = {domain: _mentions(own) for domain, own in texts.items()}
        self._folders = {domain: _named_folders(own) for domain, own in texts.items()}

    def owner(self, paths: Sequence[str], words: str = "") -> str | None:
        """The expert for these paths, of which the first counts most. `words` settle a near tie."""
        scores = {
            domain: sum(self._claim(domain, path) / n for n, path in enumerate(paths, 1))
            for domain in self._cited
        }
        best = max(scores.values(), default=0)
        close = [d for d in scores if best >= _LEAST_CLAIM and scores[d] >= _CLOSE * best]
        return max(close, key=lambda d: scores[d] ** 0.5 * self._affinity(d, words), default=None)

    def concerns(self, domain: str, path: str) -> bool:
        """Whether this expert owns the path. A domain with no expert goes by its name."""
        is_expert = domain in self._cited
        return self.owner([path]) == domain if is_expert else is_named_after(domain, path)

    def _affinity(self, domain: str, words: str) -> float:
        """1, plus this expert's share of all mentions of each word."""
        totals = {w: sum(c[w] for c in self._cited.values()) for w in _words(words)}
        return 1 + sum(self._cited[domain][w] / (total + 3) for w, total in totals.items())

    def _claim(self, domain: str, path: str) -> float:
        """A file counts for more than its folder, and a full path for more than its end."""
        parts, cited, claim = path.rstrip("/").split("/"), self._cited[domain], 0.0
        for end in range(1, len(parts) + 1):
            nearness = 0.4 ** (len(parts) - end)
            for start in range(end):
                name = "/".join(parts[start:end])
                is_specific = start == 0 or end - start > 1
                times = cited[f"{name}/"] + (cited[name] if re.search("[./]", name) else 0)
                claim += nearness * times**0.5 * (2 if is_specific else 0.3)
        if path.startswith(self._folders[domain]):
            claim = max(claim, _LEAST_CLAIM)
        return claim + _NAMESAKE * is_named_after(domain, path)


def is_named_after(domain: str, path: str) -> bool:
    """Whether a part of the path has the domain's name, in the singular or the plural."""
    name = _name(domain)
    return bool(name) and name in map(_name, path.split("/"))


@lru_cache(maxsize=20_000)
def _name(text: str) -> tuple[str, ...]:
    return tuple(map(stem, slug(text, " ").split()))


@lru_cache(maxsize=256)
def _mentions(texts: tuple[str, ...]) -> Counter[str]:
    """How often each word or path occurs. A file's folder counts as mentioned too."""
    words = Counter(word for text in texts for word in _words(text))
    folders = {roles.folder(word) for word in words if roles.extension(word)}
    return words | Counter({folder: 2 for folder in folders if _is_particular(folder)})


@lru_cache(maxsize=256)
def _named_folders(texts: tuple[str, ...]) -> tuple[str, ...]:
    """Folders that are cited as such, which is a claim to all that lies below them."""
    words = {word for text in texts for word in _words(text)}
    return tuple(word for word in words if word.endswith("/"))


def _is_particular(folder: str) -> bool:
    return roles.name(folder[:-1]) not in roles.CONTAINERS


def _words(text: str) -> list[str]:
    """A folder as general as `src/` says nothing, and is left out."""
    words = (word.removeprefix("./").rstrip(".") for word in _PATH_OR_WORD.findall(text))
    return [word for word in words if not word.endswith("/") or _is_particular(word)]
