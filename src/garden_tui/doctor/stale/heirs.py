"""Signs that what a lost path stood for is still there, so that its mention must not be dropped."""

import re

from garden_tui.doctor.stale.moves import Departure, Moves
from garden_tui.git import roles

_ENTRY_POINT = re.compile(r"(?:index|__init__|mod|lib|main)\.\w++")


def lives_on(left: Departure, moves: Moves) -> bool:
    if left.old in moves.once.folders:
        return _was_scattered(left, moves)
    stands_for_its_folder = _ENTRY_POINT.fullmatch(roles.name(left.old))
    if stands_for_its_folder and roles.folder(left.old)[:-1] in moves.now:
        return True
    return any(_is_named_alike(left.old, path) for path in moves.now.beside(left.old))


def _was_scattered(left: Departure, moves: Moves) -> bool:
    """The change that emptied the folder moved some of its files, which are still there."""
    homes = (c.path for c in left.commit.changes if c.old_path.startswith(f"{left.old}/"))
    return any(home in moves.now or _moved_on(home, moves) for home in homes)


def _moved_on(path: str, moves: Moves) -> bool:
    return bool((left := moves.departure(path)) and left.new)


def _is_named_alike(old: str, other: str) -> bool:
    """Of one type, and with at least two words in common and at most one of the old name lost."""
    ours, theirs = (set(re.split(r"[-_.]", roles.stem(path))) for path in (old, other))
    is_same_type = roles.extension(old) == roles.extension(other)
    return is_same_type and len(ours & theirs) >= max(2, len(ours) - 1)
