"""The rows of the queue."""

from garden_tui.queue.check import described
from garden_tui.queue.delta import Delta
from garden_tui.queue.details import HoldLine
from garden_tui.tui.content import Row

_KINDS = {
    "add": ("+", "good"),
    "update": ("~", "info"),
    "merge": ("=", "info"),
    "retire": ("-", "bad"),
    "repair": ("*", "warn"),
    "agent": ("●", "accent"),
    "check": ("□", "accent"),
}


def item(delta: Delta, is_narrow: bool) -> Row:
    kind = "check" if isinstance(delta.details, HoldLine) else delta.kind
    glyph, style = _KINDS[kind]
    gist = described(delta.check) if delta.check and kind == "check" else delta.text
    gist = gist.replace("`", "")
    gist = gist.replace("When you ", "…", 1) if is_narrow else gist
    left = [(f"{glyph} {kind:<6} ", style), (gist, "")]
    right = [] if is_narrow else [(delta.domain, "dim")]
    words = f"{delta.domain} {delta.text} {delta.origin} {delta.why}"
    return Row(delta.id, left, right, delta, words=words)
