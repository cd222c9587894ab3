"""The file that was meant by a path that never existed. Most such paths are only examples."""

from garden_tui.doctor.stale.moves import PathSet
from garden_tui.git import roles

_SHORTEST_NAME = 8
"""Shorter names are one letter apart by chance."""


def meant(path: str, there: PathSet, is_link: bool = False) -> str:
    """Empty unless just one file fits. A link must lead somewhere, so it needs less proof."""
    name, folder = roles.name(path), roles.folder(path)
    namesakes = [other for other in there.ending_in(name) if other in there.files]
    fits = [other for other in (*namesakes, *there.beside(path)) if _is_slip(path, other)]
    if not fits and len(namesakes) == 1:
        is_close = folder[:-1] in there.folders and _is_one_folder_off(path, namesakes[0])
        fits = namesakes if is_close or is_link else []
    return fits[0] if len(fits) == 1 else ""


def _is_slip(written: str, real: str) -> bool:
    """Another letter case, or one character off. A number or a plural makes another name."""
    if written.lower() == real.lower():
        return True
    same = _shared(written, real)
    ends = written[same:], real[same:]
    tail = _shared(*(end[::-1] for end in ends))
    ours, theirs = (end[: len(end) - tail] for end in ends)
    if max(len(ours), len(theirs)) > 1 or any(map(str.isdigit, ours + theirs)):
        return False
    if roles.name(written) == roles.name(real):
        return len(roles.name(written)) >= _SHORTEST_NAME
    is_long = len(roles.name(written).partition(".")[0]) >= _SHORTEST_NAME
    return is_long and ours + theirs != "s"


def _shared(one: str, other: str) -> int:
    """How many characters both start with."""
    pairs = enumerate(zip(one, other, strict=False))
    return next((n for n, (a, b) in pairs if a != b), min(len(one), len(other)))


def _is_one_folder_off(written: str, real: str) -> bool:
    fewer, more = sorted((written.split("/"), real.split("/")), key=len)
    is_telling = len(fewer) > 2 and roles.stem(written) != roles.stem(roles.folder(written)[:-1])
    return is_telling and any(more[:n] + more[n + 1 :] == fewer for n in range(1, len(more) - 1))
