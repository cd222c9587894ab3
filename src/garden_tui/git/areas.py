"""The area of a repository that a path lies in."""

from functools import lru_cache

from garden_tui.git import roles
from garden_tui.text.wording import slug

WHOLE = "project"
"""The name for everything that is in no area."""

_USUAL_NAMES = {
    **dict.fromkeys(roles.CONTAINERS, ""),
    **dict.fromkeys(("github", "circleci", "gitlab", "buildkite"), "ci"),
    **dict.fromkeys(("test", "tests", "spec"), "testing"),
    "doc": "docs",
}


@lru_cache(maxsize=20_000)
def home(folder: str) -> tuple[str, str]:
    """An area's name and folder: the first part of the path that says what the code is about."""
    parts = folder.split("/")[:-1]
    for depth, part in enumerate(parts, 1):
        if name := _USUAL_NAMES.get(slug(part), slug(part)[:40].rstrip("-")):
            return name, "/".join(parts[:depth]) + "/"
    return WHOLE, folder
