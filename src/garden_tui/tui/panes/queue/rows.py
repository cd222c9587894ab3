"""The rows of the queue, and of past refusals. Each leads with what sets it apart."""

import re

from garden_tui.queue.check import described
from garden_tui.queue.delta import Delta
from garden_tui.queue.details import HoldLine, Repair
from garden_tui.review.refusals import Past
from garden_tui.text.wording import count, name_or_count, one_line
from garden_tui.tui.content import Row, Span
from garden_tui.tui.dialogs.picker import Choice

_KINDS = {
    "add": ("+", "good"),
    "update": ("~", "info"),
    "merge": ("=", "info"),
    "retire": ("-", "bad"),
    "repair": ("*", "warn"),
    "agent": ("●", "accent"),
    "check": ("□", "accent"),
}
_OPENING = re.compile(r"(?:When(?:ever)?|If|Before|After|In|Under) ")
_OPENING_PATH = re.compile(r"`?([^\s`]+/)([^\s`/]+/?)`? (.*)")
_CODE_OR_COMMA = re.compile(r"`[^`]*`|, ")
_GOES_ON = re.compile(r"`|(?:or|and) |[^\s,]+(?:,| or | and )")  # a list in the condition


def item(delta: Delta, is_narrow: bool, is_marked: bool) -> Row:
    kind = "check" if isinstance(delta.details, HoldLine) else delta.kind
    glyph, style = ("✓", "accent bold") if is_marked else _KINDS[kind]
    text = described(delta.check) if delta.check and kind == "check" else delta.text
    left = [(f"{glyph} " if is_narrow else f"{glyph} {kind:<6} ", style), *gist(text)]
    right = [] if is_narrow else [(place(delta).rpartition("/")[2], "dim")]
    if delta.saves:
        left.insert(1, (f"−{count(delta.saves, 'line')} ", "good"))
    words = f"{kind} {delta.domain} {delta.text} {delta.origin} {delta.why}"
    return Row(delta.id, left, right, delta, words=words)


def place(delta: Delta) -> str:
    """Its expert. A repair may lie in several files, or in one that is no expert's."""
    names = delta.details.names if isinstance(delta.details, Repair) else ()
    files = list(dict.fromkeys(name.file for name in names))
    return (
        name_or_count(files, "file") if files[1:] or (files and not delta.domain) else delta.domain
    )


def refusal(past: Past) -> Choice[Past]:
    item = past.item
    answer = (f"{item.status:<8} ", "bad" if item.status == "never" else "warn")
    who = "you" if past.is_mine else "a teammate"
    shared = " It is in the team's record." if past.files else ""
    about = f"Refused by {who}{f': “{item.reason}”' if item.reason else ''}.{shared}\n{past.text}"
    return Choice(past, [answer, *gist(past.text)], [(f"{past.whose} {item.day}", "dim")], about)


def gist(text: str) -> list[Span]:
    """What to do, and then, dimmed, the condition or the folder that the sentence opens with."""
    text = one_line(text)
    for comma in _CODE_OR_COMMA.finditer(text) if _OPENING.match(text) else ():
        condition, action = text[: comma.start()], text[comma.end() :]
        if comma[0] == ", " and not _GOES_ON.match(action) and "the other" not in action:
            action = action.removeprefix("also ").removesuffix(".")
            condition = f" {condition[0].lower()}{condition[1:]}"
            action = action[:1].upper() + action[1:]
            return [(action.replace("`", ""), ""), (condition.replace("`", ""), "dim")]
    if (path := _OPENING_PATH.match(text)) and "/" not in path[3]:
        return [(f"{path[2]} {path[3].replace('`', '')}", ""), (f"  {path[1]}", "dim")]
    return [(text.replace("`", ""), "")]
