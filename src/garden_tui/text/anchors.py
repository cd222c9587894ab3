"""Where the part of a link after `#` leads in a Markdown page."""

import re

from garden_tui.text.markdown import Markdown


def may_lead_somewhere(anchor: str, page: Markdown) -> bool:
    """Sites differ in how they spell a heading's anchor, so only letters are compared."""
    if re.fullmatch(r"L\d[\dLC-]*+|top|readme", anchor):
        return True
    is_explicit = any(f"{mark}{anchor}" in line for line in page.lines for mark in _MARKS)
    titles = (heading.name for heading in (*page.headings, *page.inner_headings))
    return is_explicit or _letters(anchor) in map(_letters, titles)


_MARKS = ('="', "='", "{#", "{ #")


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text.lower()))
