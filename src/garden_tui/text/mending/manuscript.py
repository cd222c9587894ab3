"""A text that is being mended, one mention at a time."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace

from garden_tui.text import bullets, frontmatter, markdown, yaml
from garden_tui.text.lines import Splice, lines_of, splice
from garden_tui.text.mending import enumerations, removal, renaming
from garden_tui.text.mending.mentions import Edits, Mention


class Manuscript:
    def __init__(self, text: str, suffix: str, fixed: Collection[int] = ()) -> None:
        """No edit touches the `fixed` lines. Lines count from 0, in the text as it is given."""
        self.text, self._suffix, self._fixed = text, suffix, frozenset(fixed)
        self._length = len(lines_of(text))
        self._origins = list(range(self._length))

    @property
    def removed(self) -> set[int]:
        return set(range(self._length)).difference(self._origins)

    def mend(self, mentions: Iterable[Mention]) -> list[int]:
        """Returns the lines that need a person's wording.

        A line or a fence that cannot lose all of its gone names keeps them all.
        """
        before, wanted = (self.text, self._origins), set(mentions)
        left = self._mend_each(wanted)
        code = markdown.parse(before[0]).code if left and self._suffix == ".md" else set()
        stuck = {number for line in left for number in _run_around(line, code)}
        held = {mention for mention in wanted if not mention.now and mention.line in stuck}
        if len(held) > 1:
            self.text, self._origins = before
            left = self._mend_each(wanted - held) | {mention.line for mention in held}
        return sorted(left.intersection(self._origins))

    def _mend_each(self, mentions: set[Mention]) -> set[int]:
        given, left = lines_of(self.text), set()
        for mention in sorted(mentions, reverse=True):  # so that columns hold
            if mention.line not in self._origins:
                continue
            here = replace(mention, line=self._origins.index(mention.line))
            words = given[mention.line][mention.start : mention.stop]
            if moved := _found_again(lines_of(self.text)[here.line], here, words):
                if not self._apply(self._edits(moved)):
                    left.add(mention.line)
            elif not mention.now:
                left.add(mention.line)
        return left.intersection(self._origins)

    def _edits(self, mention: Mention) -> Edits:
        lines = lines_of(self.text)
        line = lines[mention.line]
        if mention.now:
            is_listed = mention.now in enumerations.names(line, mention)
            if is_listed and (shorter := enumerations.without(line, mention)):
                return {mention.line: shorter}
            return renaming.renamed(lines, mention) if renaming.is_safe(line, mention) else {}
        if self._suffix not in (".md", ".yaml", ".yml"):
            return {}
        page = markdown.parse(self.text) if self._suffix == ".md" else None
        is_program = page and mention.line in page.code and not bullets.MARKER.match(line)
        if not is_program and (shorter := enumerations.without(line, mention)):
            return {mention.line: shorter}
        return removal.from_markdown(page, mention) if page else removal.from_yaml(lines, mention)

    def _apply(self, edits: Edits) -> bool:
        if not edits or any(self._origins[number] in self._fixed for number in edits):
            return False
        splices = (Splice(n, n + 1, [] if new is None else [new]) for n, new in edits.items())
        text = splice(self.text, *splices)
        if self._is_broken(text) and not self._is_broken(self.text):
            return False
        self.text = text
        self._origins = [o for n, o in enumerate(self._origins) if edits.get(n, "") is not None]
        return True

    def _is_broken(self, text: str) -> bool:
        if self._suffix == ".md":
            return frontmatter.parse(text).fault is not None
        return not text.strip() or yaml.fault(text) is not None


def _run_around(number: int, lines: Collection[int]) -> range:
    start, stop = number, number + 1
    while number in lines and start - 1 in lines:
        start -= 1
    while number in lines and stop in lines:
        stop += 1
    return range(start, stop)


def _found_again(line: str, mention: Mention, words: str) -> Mention | None:
    """Lining up a table moves its cells. A link's label is renamed together with its target."""
    places = (found.start() for found in re.finditer(re.escape(words), line))
    start = min(places, key=lambda place: abs(place - mention.start), default=None)
    is_renamed = mention.now and start is not None and line.startswith(mention.now, mention.start)
    if start is None or (is_renamed and not words.startswith(mention.now)):
        return None
    moved = replace(mention, start=start, stop=start + len(words))
    return moved if start == mention.start or moved.whole(line) == moved else None
