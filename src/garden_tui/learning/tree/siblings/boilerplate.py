"""What every new file of a kind needs: a licence header, or the shell tests' own assertions."""

import re
from collections import Counter
from collections.abc import Iterator

from garden_tui.git import roles
from garden_tui.groups import grouped
from garden_tui.learning import weights
from garden_tui.learning.material import Material
from garden_tui.learning.miners.phrases import code, listing
from garden_tui.learning.tree.siblings.habit import (
    SharedHabit,
    is_own,
    nearly_all,
    own_files,
    sample,
)

_SOURCES = (".go", ".py", ".rs", ".ts", ".tsx", ".js", ".java", ".kt", ".c", ".cc", ".cpp", ".cs")
_LICENCE = re.compile(
    r"(?im)^\W{1,6}((?:copyright|SPDX-License-Identifier|licensed (?:to|under)).*)"
)
_ASSERTION = re.compile(r"(?m)^(?:function )?((?:assert|expect)\w*+) ?\(\)")
_MOST_LANGUAGES = 3


def licence_headers(material: Material) -> Iterator[SharedHabit]:
    kinds = grouped(own_files(material, _SOURCES), roles.extension)
    shown: dict[str, list[str]] = {}
    read = 0
    for ending in sorted(kinds, key=lambda ending: -len(kinds[ending]))[:_MOST_LANGUAGES]:
        notices = {path: _notice(text) for path, text in sample(material, kinds[ending]).items()}
        alike = grouped(filter(notices.get, notices), notices.get)
        usual = max(alike.values(), key=len, default=[])
        if nearly_all(usual, notices.keys() - usual):
            shown[ending], read = usual, read + len(notices)
    if followers := [path for paths in shown.values() for path in paths]:
        yield SharedHabit(
            "licence header",
            f"Start each new {listing(shown, 'or')} file with the licence header, "
            f"as in {code(min(next(iter(shown.values())), key=len))}.",
            "A new file would otherwise ship without the project's licence notice.",
            followers,
            f"{len(followers)} of the {read} files that were read have it",
            tuple(f"**/*{ending}" for ending in shown),
            "header",
        )


def _notice(text: str) -> str:
    """Without its years."""
    found = _LICENCE.search(text[:400])
    return re.sub(r"[\W\d]++", " ", found[1]) if found else ""


def shell_assertions(material: Material) -> Iterator[SharedHabit]:
    shell = (p for p in material.snapshot.blobs if p.endswith((".sh", ".bash")) and is_own(p))
    helpers = [p for p in shell if roles.is_test(p) and re.search("assert|helper", roles.name(p))]
    for helper, text in material.snapshot.read(helpers).items():
        if not (defined := set(_ASSERTION.findall(text))):
            continue
        top = roles.folder(helper)
        inside = (path for path in material.snapshot.blobs if path.startswith(top))
        tests = [p for p in inside if "test" in roles.name(p) and roles.extension(p) in ("", ".sh")]
        calls = {
            path: defined.intersection(re.findall(r"\w++", script))
            for path, script in sample(material, tests).items()
        }
        followers = [path for path in calls if calls[path]]
        if len(followers) >= max(weights.HELPER_SHARE * len(calls), weights.FOLLOWERS):
            used = Counter(name for path in followers for name in sorted(calls[path]))
            yield SharedHabit(
                f"assertions {helper}",
                f"In the shell tests under {code(top)}, check results with the helpers of "
                f"{code(helper)}, such as {listing(name for name, _ in used.most_common(3))}.",
                "A check written by hand repeats what these helpers already do.",
                followers,
                f"{len(followers)} of the {len(calls)} tests that were read do",
                (f"/{top}**",),
                used.most_common(1)[0][0],
            )
