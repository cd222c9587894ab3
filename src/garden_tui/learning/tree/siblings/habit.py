"""A habit that siblings share, and the sample of them in which it is looked for."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from garden_tui.git import roles
from garden_tui.learning import weights
from garden_tui.learning.material import Material

_NOT_OURS = (*roles.VENDORED, *roles.BUILT, *roles.FIXTURES, *roles.SAMPLES, "templates", "docs")


class SharedHabit(NamedTuple):
    key: str
    text: str
    why: str
    followers: Sequence[str]
    """Files that show it."""
    support: str
    scope: tuple[str, ...]
    subject: str
    """The name by which an instruction would say the same."""


def is_own(path: str) -> bool:
    return not (roles.is_under(path, _NOT_OURS) or path.startswith("."))


def own_files(material: Material, endings: tuple[str, ...]) -> list[str]:
    """Those that the project's people wrote."""
    found = (path for path in material.snapshot.blobs if path.endswith(endings) and is_own(path))
    return [path for path in found if path not in material.generators.outputs]


def sample(material: Material, paths: Sequence[str]) -> dict[str, str]:
    """The texts of some, evenly spread. Empty if there are too few to make a kind."""
    if len(paths) < weights.KIND_FILES:
        return {}
    step = -(-len(paths) // weights.KIND_SAMPLE)
    return {path: text for path, text in material.snapshot.read(paths[::step]).items() if text}


def nearly_all(following: Collection[object], others: Collection[object]) -> bool:
    needed = weights.NEARLY_ALL * (len(following) + len(others))
    return len(following) >= max(needed, weights.FOLLOWERS)
