"""Removing the item, row, branch or command that is only about a name, and what that empties."""

import re
from collections.abc import Iterable

from garden_tui.text import bullets, markdown, outline
from garden_tui.text.lines import indent_of
from garden_tui.text.markdown import Markdown
from garden_tui.text.mending import subjects, trees
from garden_tui.text.mending.mentions import Edits, Mention
from garden_tui.text.mending.subjects import NAME

_FENCE = re.compile(r"\s*+(?:```++|~~~++)\s*+(\w*+)")
_NOT_PROGRAMS = ("", "bash", "sh", "shell", "zsh", "console", "text", "txt", "plaintext", "tree")
_NUMBER = re.compile(r"(\s*+)(\d{1,9})(?=[.)] )")
_SCRIPTED = re.compile(r"\b(?:then|do|else)$|[{(|&\\]$|<<")
_NAMING_FIELD = re.compile(r"(?:path|file|name|tool|command|script|location): §")
_LABEL = re.compile(r"(?:(?!\. )[^`]){1,80}:(?:\*\*)?|\*\*[^*`]{1,60}\*\*")


def from_markdown(page: Markdown, mention: Mention) -> Edits:
    """Empty if the line says more, or if its going would leave its neighbours dangling."""
    lines, number = page.lines, mention.line
    text = subjects.marked(lines[number], mention)
    if number < page.body_start:
        return _from_frontmatter(lines[: page.body_start], number, text)
    if branch := trees.BRANCH.match(text):
        is_alone = re.match(r"§(?:$|\s++(?:[#(←<—–-]|//)|\s\s)", text[branch.end() :])
        return trees.without_branch(lines, number) if is_alone else {}
    if number in page.code:
        cut = _from_fence(page, number, text)
    elif table := next((rows for rows in page.tables if number in rows[2:]), None):
        cut = _row(table, number, text)
    elif heading := next((h for h in page.headings if h.start == number and h.level > 1), None):
        cut = range(number, heading.stop) if text.strip("# ") == NAME else None
    elif bullets.MARKER.match(text):
        cut = _item(lines, number, text)
    else:
        is_apart = page.is_blank(number - 1, number) and page.is_blank(number + 1, number + 2)
        is_pointer = text.strip() == NAME and lines[number].startswith("@")
        is_said = is_apart and text.strip() != NAME and subjects.is_only_about(text)
        cut = range(number, number + 1) if is_pointer or is_said else None
    cut = cut and _with_emptied(lines, _with_stamp(page, cut))
    return _closed_up(lines, cut) if cut else {}


def _with_stamp(page: Markdown, cut: range) -> range:
    """A stamp that stayed behind would date the entry above."""
    for block in page.between(cut.start, cut.start + 1):
        is_all = not page.uncommented(cut.stop, block.stop)
        if is_all and page.stamp_in(cut.stop, block.stop):
            return range(cut.start, block.stop)
    return cut


def from_yaml(lines: list[str], mention: Mention) -> Edits:
    number, text = mention.line, subjects.marked(lines[mention.line], mention)
    if branch := trees.BRANCH.match(text):
        return trees.without_branch(lines, number) if text[branch.end()] == NAME else {}
    above = [node for node in outline.parse(lines).walk() if node.start <= number < node.stop]
    if above[-1].is_block and above[-1].start < number:
        cut = _item(lines, number, text)
        cut = cut and _with_lead_in(lines, cut, above[-1].start + 1)
    else:
        node = next((node for node in above[1:] if node.start == number), None)
        words = text.strip().removeprefix("- ")
        is_named = words == f"{NAME}:" or (text.strip() != words and _NAMING_FIELD.fullmatch(words))
        is_short = node and node.stop == number + 1 and (node.is_item or words.startswith(NAME))
        is_said = is_short and subjects.is_only_about(words.strip("\"'"))
        cut = range(number, node.stop) if node and (is_named or is_said) else None
    for holder in reversed(above[1:]):
        if cut and not _holds_more(lines, holder.start, holder.stop, cut):
            cut = range(min(holder.start, cut.start), max(holder.stop, cut.stop))
    return _closed_up(lines, cut) if cut else {}


def _holds_more(lines: list[str], start: int, stop: int, cut: range) -> bool:
    return any(lines[n].strip() for n in range(start + 1, stop) if n not in cut)


def _from_frontmatter(lines: list[str], number: int, text: str) -> Edits:
    """Never a list's last item: without it, the host would grant or load more than before."""
    has_sibling = any(bullets.MARKER.match(lines[n]) for n in (number - 1, number + 1))
    return {number: None} if text.strip() == f"- {NAME}" and has_sibling else {}


def _row(table: range, number: int, text: str) -> range | None:
    cells = [cell.strip() for cell in text.strip().strip("|").split("|")]
    if cells[0] != NAME or subjects.says_more(text):
        return None
    return table if len(table) == 3 else range(number, number + 1)


def _item(lines: list[str], number: int, text: str) -> range | None:
    """With the lines below it, if it is their heading and they name nothing of their own."""
    if not (marker := bullets.MARKER.match(text)):
        return None
    stop, words = _end_of_deeper(lines, number), text[marker.end() :]
    below = " ".join(line.strip() for line in lines[number + 1 : stop])
    is_wrapped = below and not bullets.MARKER.match(below)
    if below and (subjects.says_more(below) or not words.startswith(NAME)):
        return None
    if (digits := _NUMBER.match(text)) and _cites_a_step(lines, int(digits[2])):
        return None
    is_about = subjects.is_only_about(f"{words} {below}" if is_wrapped else words)
    return range(number, stop) if is_about else None


def _cites_a_step(lines: list[str], first: int) -> bool:
    """Whether the text refers by number to a step that would be renumbered."""
    prose = " ".join(line for line in lines if not line.startswith("#"))
    return any(int(n) >= first for n in re.findall(r"\b[Ss]teps? (\d{1,9})", prose))


def _end_of_deeper(lines: list[str], number: int) -> int:
    stop = number + 1
    for n in _filled(lines, range(number + 1, len(lines))):
        if indent_of(lines[n]) <= indent_of(lines[number]):
            break
        stop = n + 1
    return stop


def _from_fence(page: Markdown, number: int, text: str) -> range | None:
    """A command with its comment, or a line of a listing. A program is left to a person."""
    lines = page.lines
    fences = [n for n in sorted(page.code) if _FENCE.match(lines[n])]
    first = max((n for n in fences if n < number), default=number)
    last = min((n for n in fences if n > number), default=number)
    opening = _FENCE.match(lines[first])
    if not opening or opening[1] not in _NOT_PROGRAMS or not first < number < last:
        return None
    is_script = any(_SCRIPTED.search(line) for line in lines[first + 1 : last])
    if is_script or not subjects.is_command(text.partition(" #")[0]):
        return None
    start, stop = number, min(_end_of_deeper(lines, number), last)
    while stop < last and trees.BRANCH.match(lines[stop]):  # the root of a drawn tree
        stop += 1
    rest = [lines[n].strip() for n in _filled(lines, range(first + 1, last)) if n != number]
    is_commented_after = lines[stop].lstrip().startswith("#") and stop + 1 == last
    is_prepared_for = any(line.startswith("cd ") for line in rest[-1:])
    if is_commented_after or is_prepared_for:
        return None
    if stop == last or not lines[stop].strip() or lines[stop].lstrip().startswith("#"):
        while lines[start - 1].lstrip().startswith("# "):
            start -= 1
    if _holds_more(lines, first, last, range(start, stop)):
        return range(start, stop)
    following = _next(lines, last + 1)
    goes_on = following and not re.match(r"#|---|\*\*|\s*+\d+\. ", following)
    return None if goes_on and not following.endswith(":") else range(first, last + 1)


def _with_emptied(lines: list[str], cut: range) -> range | None:
    """Widened by the lead-in and the headings that have nothing left under them."""
    page = markdown.parse("\n".join(lines))
    if cut.start in page.code and not _FENCE.match(lines[cut.start]):
        return cut
    if not (wider := _with_lead_in(lines, cut, page.body_start)):
        return None
    for heading in reversed(page.above(wider.start)):
        if heading.level > 1 and not _holds_more(lines, heading.start, heading.stop, wider):
            wider = range(min(heading.start, wider.start), max(heading.stop, wider.stop))
    return wider


def _with_lead_in(lines: list[str], cut: range, top: int) -> range | None:
    """None if a sentence leads up to nothing but the cut, and says too much to go with it."""
    above = next(iter(_filled(lines, range(cut.start - 1, top - 1, -1))), None)
    first, following = lines[cut.start], _next(lines, cut.stop)
    if above is None or first.startswith("#") or lines[above].startswith("#"):
        return cut
    lead, is_item = lines[above], bullets.MARKER.match(first)
    is_parent = bullets.MARKER.match(lead) and indent_of(lead) < indent_of(first)
    is_sibling = is_item and (indent_of(lead) > indent_of(first) or bullets.MARKER.match(lead))
    is_like_next = bullets.MARKER.match(following) if is_item else following.startswith(first[:1])
    has_next = (is_like_next or is_parent) and indent_of(following) >= indent_of(first)
    if has_next or (is_sibling and not is_parent):
        return cut
    marker = bullets.MARKER.match(lead)
    words = lead[marker.end() if marker and is_parent else 0 :].strip()
    starts_here = is_parent or above == top or not lines[above - 1][:1].strip("# ")
    if _LABEL.fullmatch(words) and starts_here:
        return _with_lead_in(lines, range(above, cut.stop), top)
    return None if words.rstrip("*").endswith(":") else cut


def _closed_up(lines: list[str], cut: range) -> Edits:
    """The cut, with no gap doubled or left at an edge, and with the later items renumbered."""
    edits: Edits = dict.fromkeys(cut)
    before, after = ["", *lines][cut.start], [*lines, ""][cut.stop]
    if cut.start and not before.strip() and (not after.strip() or after.strip() == "```"):
        edits[cut.start - 1] = None
    elif cut.stop < len(lines) and not after.strip() and _opens(lines, cut.start):
        edits[cut.stop] = None
    if not (gone := _NUMBER.match(lines[cut.start])):
        return edits
    expected = int(gone[2])
    for n in _filled(lines, range(cut.stop, len(lines))):
        if indent_of(lines[n]) <= len(gone[1]):
            item = _NUMBER.match(lines[n])
            if not item or item[1] != gone[1] or int(item[2]) != expected + 1:
                break
            edits[n] = f"{item[1]}{expected}{lines[n][item.end() :]}"
            expected += 1
    return edits


def _opens(lines: list[str], number: int) -> bool:
    """Whether this is the first line of the text, or of a fence."""
    fences = [n for n in range(number) if _FENCE.match(lines[n])]
    return number == 0 or (len(fences) % 2 == 1 and fences[-1] == number - 1)


def _filled(lines: list[str], numbers: range) -> Iterable[int]:
    return (n for n in numbers if lines[n].strip())


def _next(lines: list[str], start: int) -> str:
    return next((line for line in lines[start:] if line.strip()), "")
