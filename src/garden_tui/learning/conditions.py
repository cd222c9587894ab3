"""Where a lesson in free words applies, as far as its opening condition says."""

import re
from collections.abc import Iterable

from garden_tui.git import roles
from garden_tui.host.instructions import rule_paths

_ABOUT_FILES = re.compile(
    r"(?i)(?:in|under|(?:when(?:ever)?|if|after) (?:you )?"
    r"(?:add|chang|creat|edit|modif|touch|updat|work|writ)\w*) (.{1,300}?)[,:] "
)


def scope_named(text: str, paths: Iterable[str]) -> tuple[str, ...]:
    """Those of the paths, or of their folders, that "When you change …," or "In …," names.

    A path further on, as in "run `pytest tests/`", is needed before any file is touched.
    """
    condition = _ABOUT_FILES.match(text)
    words = set(re.findall(r"[^\s`'\",]+", condition[1] if condition else ""))
    named = (
        place
        for path in paths
        for place in (*roles.folders(path), path)
        if words & {place, roles.name(place)} or ("/" in place[:-1] and place[:-1] in words)
    )
    return tuple(dict.fromkeys(map(rule_paths.for_path, named)))
