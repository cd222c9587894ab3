"""Adds and rewords entries in instructions and embedded experts."""

import re
from collections.abc import Callable
from dataclasses import replace

from garden_tui.errors import BadText
from garden_tui.experts.formats.lesson import FALLBACK_TOPIC, Lesson
from garden_tui.experts.formats.markdown_reader import DATED, expertise_heading
from garden_tui.experts.model import Document, Entry, Section
from garden_tui.text import bullets, comments, markdown
from garden_tui.text.lines import Splice, indent_of, lines_of, splice
from garden_tui.text.wording import one_line, slug

LEARNINGS = "Learnings"
"""Where a lesson goes in instructions that have no heading of the name it asks for."""


def add(document: Document, section: Section, topic: str, lesson: Lesson, hides: bool) -> str:
    """`hides` puts the date and source in a comment, for files whose comments are not sent."""
    lines = lines_of(document.text)
    neighbours = list(section.entries)
    chosen = lesson.best_topic((entry.topic for entry in neighbours if entry.topic), topic)
    if chosen is not None:
        neighbours = [entry for entry in neighbours if entry.topic == chosen]
    last = neighbours[-1] if neighbours else None
    marker = last and bullets.MARKER.match(lines[last.line - 1])
    end = section.end_line
    if last and last.topic and chosen is None:
        label = slug(topic or FALLBACK_TOPIC, " ").capitalize()
        new = ["", f"**{label}:**", *_bullet(lesson, hides)]
    elif last and marker:
        end, new = last.end_line, _bullet(lesson, hides, _next_marker(marker[2]), len(marker[1]))
    else:
        is_dated = last and DATED.match(last.text) and not hides
        new = ["", *(_dated(lesson) if is_dated else _bullet(lesson, hides))]
    return _inserted(document.text, end, new)


def add_category(document: Document, name: str, lesson: Lesson) -> str:
    """A new `###` category at the end of `## Expertise`."""
    heading = expertise_heading(document.text)
    assert heading is not None
    new = ["", f"### {slug(name, ' ').title()}", "", *_dated(lesson)]
    return _inserted(document.text, heading.stop, new)


def add_heading(document: Document, title: str, lesson: Lesson) -> str:
    if markdown.ends_in_code(document.text):
        raise BadText("it ends in a code block or a comment that is never closed")
    return markdown.append(document.text, [f"## {one_line(title)}", "", *_bullet(lesson, True)])


def reword(text: str, entry: Entry, change: Callable[[str], str], hides: bool) -> str:
    """Pass the entry through `change`. Its marker, title, date and comments stay.

    With `hides`, its stamp goes in a comment, unless it stood in the text before.
    """
    page = markdown.parse(text)
    old = page.uncommented(entry.line - 1, entry.end_line) or [""]
    whole = bullets.read(old)
    head = found[0] if (found := DATED.match(whole)) else ""
    before = bullets.unescape(whole.removeprefix(head))
    after, hidden = change(before + page.stamp_in(entry.line - 1, entry.end_line)), []
    if hides and not bullets.read_stamp(before) and (stamp := bullets.STAMP.search(after)):
        after, hidden = bullets.without_stamp(after), [comments.hidden(stamp[0])]
    kept = bullets.without_stamp(before)  # what only gains a stamp keeps its own Markdown
    if after.startswith(kept):
        body = bullets.without_stamp(whole) + bullets.escape(after.removeprefix(kept))
    else:
        title, _, date = head.rpartition("\n")
        body = "\n".join(filter(None, (title, bullets.escape(date + after))))
    if marker := bullets.MARKER.match(old[0]):
        new = bullets.write(body, marker[2], indent_of(old[0]))
    else:  # new text of several paragraphs needs a bullet to stay one entry
        is_one_piece = "\n\n" not in after or after.startswith(kept)
        new = body.split("\n") if is_one_piece else bullets.write(body)
    for comment in page.comments_in(entry.line - 1, entry.end_line):
        margin = page.lines[comment.start][: comment.column]
        if margin.strip() and len(new) == 1:
            new[0] += f" {comment.text}"
        else:
            new.append(" " * (marker.end() if marker else 0) + comment.text)
    lines = "\n".join([*new, *hidden]).split("\n")
    return splice(text, Splice(entry.line - 1, entry.end_line, lines))


def cut(text: str, plain: Splice) -> Splice:
    """The cut, made to leave its comments, and a gap where its neighbours would run together."""
    page, gone = markdown.parse(text), range(plain.start, plain.stop)
    left = [line for c in page.comments_in(gone.start, gone.stop) for line in c.text.split("\n")]
    if left and page.is_blank(gone.start, gone.start + 1):
        left.insert(0, "")
    cuts = [replace(plain, lines=lines) for lines in (left, [*left, ""])]
    return next((c for c in cuts if markdown.keeps(text, splice(text, c), gone)), cuts[0])


def replace_row(text: str, entry: Entry, row: str) -> str:
    if not re.fullmatch(r"\|.*\|", row):
        raise BadText("the entry is a table's row; give another, as `| a | b |`", entry.line)
    escaped = bullets.escape(f".{row[1:]}")[1:]  # the dot keeps the first `|` from being escaped
    return splice(text, Splice(entry.line - 1, entry.line, [f"|{escaped}"]))


def _inserted(text: str, at: int, new: list[str]) -> str:
    """With a gap after it, if what follows would otherwise run into it."""
    tight = splice(text, Splice(at, at, new))
    return tight if markdown.keeps(text, tight) else splice(text, Splice(at, at, [*new, ""]))


def _bullet(lesson: Lesson, hides: bool, marker: str = "-", column: int = 0) -> list[str]:
    text = lesson.with_reason if hides else lesson.sentence
    lines = bullets.write(bullets.escape(text), marker, column)
    return [*lines, comments.hidden(lesson.stamp)] if hides and lesson.day else lines


def _dated(lesson: Lesson) -> list[str]:
    """The embedded template's shape. Text of several lines needs a bullet to hold it together."""
    if "\n" in lesson.with_reason or not lesson.day:
        return _bullet(lesson, False)
    title = " ".join(slug(lesson.text, " ").split()[:6]).capitalize() or "Learned"
    source = bullets.escape(bullets.stamp("", lesson.marks)) if any(lesson.marks) else ""
    return [f"**{title}**{source}", bullets.escape(f"*[{lesson.day}]*: {lesson.with_reason}")]


def _next_marker(marker: str) -> str:
    return f"{int(marker[:-1]) + 1}{marker[-1]}" if marker[0].isdigit() else marker
