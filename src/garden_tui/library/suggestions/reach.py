"""Whether some instructions concern only one folder. In doubt they concern everything."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property

from garden_tui.experts.citations import citations
from garden_tui.experts.model import Document, Entry
from garden_tui.git import roles
from garden_tui.groups import grouped
from garden_tui.text.wording import slug
from garden_tui.text.words import stem

_NEARLY_ALL = 0.9
_LEAST_CITED = 3
"""Unless the title names the folder."""
_MOST_OF_THE_CODE = 0.6
_SMALL_FOLDER = 20
_USED_ELSEWHERE = frozenset(
    "bin common constants helpers script scripts shared support tools types util utils".split()  # noqa: SIM905
)
"""What is said of these folders is for the code that calls them."""

# A rule arrives after the first file is touched, which is too late for each of these.
_SAFETY = re.compile(
    r"\b(safety|security|secrets?|credentials?|passwords?|production|danger\w*|destructive"
    r"|irreversible|critical|important|warning|generated|read.only)\b"
    r"|(\b(never|not)|n['’]t)\W+(\w+\W+){0,2}(edit|modif|touch|chang|delet|remov|creat|add)",
    re.I,
)
_PLACEMENT = re.compile(r"\b(put|place|belongs?|go(es)? (in|into|under))\b", re.I)
_COMMAND = re.compile(
    r"(?i:\brun(ning)?\b)|`[a-z./][\w./-]* [\w./<-]|(```|~~~) *(sh|bash|zsh|shell|console)\b"
    r"|(?m:^[ \t]*+(```|~~~)[ \t\r]*+\n\s*+(\$ |[a-z./][\w./-]* [\w-]))"
)
_EVERYWHERE = re.compile(
    r"\b((every|any|else)where|throughout|(repo|project|code ?base).wide|commit(s|ting)?|push"
    r"|pull requests?|PRs?|(all|any|every) (new )?(code|files?|changes?|tasks?)"
    r"|(across|whole|entire) (the )?(repo\w*|project|code ?base|app\w*))\b",
    re.I,
)
_ABSOLUTE = re.compile(r"\b(always|never)\b", re.I)
_ORDER = re.compile(r"\b(must|should|do not|don['’]t|avoid|prefer|use|keep|only|no)\b", re.I)

Cited = list[frozenset[str]]
"""For each name that a text cites, the existing files and folders that it may mean."""


class Reach:
    def __init__(self, files: Collection[str]) -> None:
        self._files = files

    @cached_property
    def _code(self) -> list[str]:
        return [path for path in self._files if roles.role(path) == "code"]

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        """Every file and folder, by the last part of its path."""
        folders = {
            f for parent in set(map(roles.folder, self._files)) for f in roles.folders(parent)
        }
        return grouped((*self._files, *folders), lambda path: roles.name(path.rstrip("/")))

    def folder_of(self, document: Document, entries: Sequence[Entry], title: str) -> str | None:
        """The one folder that these entries concern, with its closing slash."""
        cited = self._cited(document, entries)
        certain = (path for meanings in cited if len(meanings) == 1 for path in meanings)
        found = {folder for path in certain for folder in roles.folders(path)}
        holders = sorted(folder for folder in found if _nearly_all(cited, [folder]))
        if not holders:
            return None
        # Two files of one subfolder do not narrow a section that is named after its parent.
        named = next((folder for folder in reversed(holders) if _names(title, folder)), None)
        folder = named or max(holders, key=len)
        citing = Counter(bool(self._cited(document, [entry])) for entry in entries)
        if named:
            is_evident = len(cited) > 1 or folder in f"{title} {entries[0].text}"
        else:
            is_evident = len(cited) >= _LEAST_CITED and citing[True] >= citing[False]
        is_index = all(path.endswith((".md", ".mdx")) for paths in cited for path in paths)
        if not is_evident or is_index or not self.holds(document, entries, [folder], bool(named)):
            return None
        return folder

    def holds(
        self, document: Document, entries: Sequence[Entry], paths: Sequence[str], is_titled: bool
    ) -> bool:
        """Whether the entries can wait until one of these paths is touched."""
        orders = [_ABSOLUTE] if is_titled else [_ABSOLUTE, _ORDER]
        for entry in entries:
            is_order = any(words.search(entry.text) for words in orders)
            own = self._cited(document, [entry])
            if is_needed_early(entry.text) or (is_order and not (own and _nearly_all(own, paths))):
                return False
        return all(map(self._is_narrow, paths)) and _nearly_all(
            self._cited(document, entries), paths
        )

    def _is_narrow(self, path: str) -> bool:
        name = roles.name(path.rstrip("/"))
        inside = sum(file.startswith(path) for file in self._code)
        is_most = inside > max(_SMALL_FOLDER, _MOST_OF_THE_CODE * len(self._code))
        is_general = name in roles.CONTAINERS or name in _USED_ELSEWHERE or path.startswith(".")
        is_plain = re.fullmatch(r"[\w./@ -]+", path)  # anything else means something in a glob
        return path in self._meaning(path) and bool(is_plain) and not is_most and not is_general

    def _cited(self, document: Document, entries: Sequence[Entry]) -> Cited:
        lines = {n for entry in entries for n in range(entry.line, entry.end_line + 1)}
        names = {c.name for c in citations(document) if c.kind == "path" and c.line in lines}
        return list(dict.fromkeys(filter(None, map(self._meaning, sorted(names)))))

    def _meaning(self, name: str) -> frozenset[str]:
        alike = frozenset(self._by_name.get(roles.name(name.rstrip("/")), ()))
        exact = alike.intersection((name, f"{name}/"))
        return exact or frozenset(p for p in alike if p.endswith((f"/{name}", f"/{name}/")))


def _nearly_all(cited: Cited, paths: Iterable[str]) -> bool:
    starts = tuple(paths)
    inside = sum(any(path.startswith(starts) for path in meanings) for meanings in cited)
    return inside >= _NEARLY_ALL * len(cited)


def _names(title: str, folder: str) -> bool:
    name, words = (set(map(stem, slug(t, " ").split())) for t in (roles.name(folder[:-1]), title))
    return bool(name) and name <= words


def is_needed_early(text: str) -> bool:
    return any(words.search(text) for words in (_SAFETY, _PLACEMENT, _COMMAND, _EVERYWHERE))
