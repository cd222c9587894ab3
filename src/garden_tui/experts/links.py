"""`see_also` links, from an entry to another expert."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from garden_tui.experts.model import Document, Entry, Expert
from garden_tui.text import outline
from garden_tui.text.lines import lines_of
from garden_tui.text.wording import slug
from garden_tui.text.words import terms


@dataclass(frozen=True)
class Link:
    domain: str
    topic: str
    line: int

    def follow(self, experts: Sequence[Expert]) -> tuple[Expert, Entry | None] | None:
        """The expert, with the entry closest to the topic. None if the link leads nowhere."""
        expert = next((e for e in experts if slug(e.domain) == slug(self.domain)), None)
        wanted = set(terms(self.topic))
        if expert is None or not wanted:
            return (expert, None) if expert else None

        def closeness(entry: Entry) -> tuple[int, int]:
            title = terms(f"{entry.section} {entry.topic} {entry.statement}")
            return len(wanted.intersection(title)), len(wanted.intersection(terms(entry.text)))

        best = max(expert.entries, key=closeness, default=None)
        return (expert, best) if best and max(closeness(best)) * 2 > len(wanted) else None


def links(document: Document) -> Iterator[Link]:
    """Written as `domain:` and `topic:`, in a block or in braces, or as `domain/topic`."""
    if not document.is_yaml or "see_also" not in document.text:
        return
    lines = lines_of(document.text)
    for node in outline.parse(lines).walk():
        for item in (node.children if node.is_list else [node]) if node.key == "see_also" else ():
            text = "\n".join([item.value, *lines[item.start + 1 : item.stop]])
            keyed = re.findall(
                r"""domain: ["']?([\w./-]+)(?:[^}]{0,500}?topic: ["']?([^\n}"']*))?""", text
            )
            short = re.findall(
                r"""(?:^\[?|, )["']?([\w-]+)(?:[/#]([\w -]+))?["']?(?=,|\]|$)""", text
            )
            for domain, topic in keyed or short:
                yield Link(domain, topic.strip(), item.start + 1)


def links_of(document: Document, entry: Entry) -> list[Link]:
    if "see_also" not in entry.text:
        return []
    return [link for link in links(document) if entry.line <= link.line <= entry.end_line]
