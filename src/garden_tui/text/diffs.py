"""Differences between texts: to show them, and to carry one over to a third text."""

import difflib

from garden_tui.text.lines import Splice, split_keeping_ends


def unified(before: str | None, after: str | None, name: str, new_name: str = "") -> str:
    """A patch as git writes it, except that CR ends a line too. None is a missing file."""
    lines = difflib.unified_diff(
        split_keeping_ends(before or ""),
        split_keeping_ends(after or ""),
        "/dev/null" if before is None else f"a/{name.lstrip('/')}",
        "/dev/null" if after is None else f"b/{(new_name or name).lstrip('/')}",
    )
    unfinished = "\n\\ No newline at end of file\n"
    return "".join(line + {"\n": "", "\r": "\n"}.get(line[-1], unfinished) for line in lines)


def counts(before: str | None, after: str | None) -> tuple[int, int]:
    """How many lines the patch adds, and how many it removes."""
    signs = [line[:1] for line in unified(before, after, "").split("\n")[2:]]
    return signs.count("+"), signs.count("-")


def merge(base: str, ours: str, theirs: str) -> str | None:
    """Both sides' changes to `base`, or None if they touch the same lines."""
    lines = split_keeping_ends(base)
    hunks = _hunks(lines, ours)
    hunks += [hunk for hunk in _hunks(lines, theirs) if hunk not in hunks]
    merged: list[str] = []
    position = 0
    for hunk in sorted(hunks, key=lambda h: (h.start, h.stop)):
        if hunk.start < position:
            return None
        merged += [*lines[position : hunk.start], *hunk.lines]
        position = hunk.stop
    merged += lines[position:]
    glued = any(not line.endswith(("\n", "\r")) for line in merged[:-1])
    return None if glued else "".join(merged)


def _hunks(base: list[str], text: str) -> list[Splice]:
    lines = split_keeping_ends(text)
    opcodes = difflib.SequenceMatcher(None, base, lines, autojunk=len(base) > 2000).get_opcodes()
    return [Splice(i, j, lines[k:m]) for tag, i, j, k, m in opcodes if tag != "equal"]
