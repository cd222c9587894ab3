"""Built files, which git never tracked, of a package that has stopped building them."""

import os
import re
from collections.abc import Iterator, Sequence

from garden_tui.doctor.stale.checkout import Checkout, named
from garden_tui.doctor.stale.claim import FalseClaim
from garden_tui.doctor.stale.cues import stance
from garden_tui.doctor.stale.sources import Source
from garden_tui.doctor.stale.versions import texts, versions
from garden_tui.git import roles
from garden_tui.git.commits import Commit

_OUTPUT = re.compile(
    r"(?<![\w./@~$}>-])(?:\./)?(?P<package>(?:(?!(?:dist|build|out)/)[\w@-]++/)*+)"
    r"(?P<file>(?P<folder>dist|build|out)/[\w/-]++\.[cm]?js)\b"
)
_BUILDER = re.compile(r"\b(?:tsc(?! --noEmit)|tsup|tsdown|esbuild|rollup|webpack|vite|unbuild)\b")


def check(sources: Sequence[Source], checkout: Checkout) -> Iterator[FalseClaim]:
    ends: dict[str, Commit | None] = {}
    for source in sources:
        for number, line in enumerate(source.lines, 1):
            for found in _OUTPUT.finditer(line) if "js" in line else ():
                path, manifest = found["package"] + found["file"], f"{found['package']}package.json"
                if path not in ends:
                    ends[path] = _end(found, manifest, checkout)
                if (commit := ends[path]) and stance(source, number, found.start()) == "current":
                    truth = f"{manifest} stopped building {found['file']} in {named(commit)}"
                    place = (source.path, number, *found.span())
                    yield FalseClaim("stale-path", *place, path, truth, path, commit, lives_on=True)


def _end(found: re.Match[str], manifest: str, checkout: Checkout) -> Commit | None:
    """The change that took it out of the manifest, if nothing in the package may still build it."""
    package, file = found["package"], found["file"]
    path = package + file
    if manifest not in checkout.files or path in checkout.moves.once.files:
        return None
    if os.path.lexists(checkout.project.places.root / path):
        return None
    output = re.compile(rf"\b{found['folder']}/|(?i:out-?dir)")
    beside = (p for p in checkout.moves.now.beside(manifest) if roles.role(p) != "docs")
    settings = (p for p in beside if not roles.name(p).startswith("."))
    if any(_BUILDER.search(p) or output.search(checkout.read(p)) for p in settings):
        return None
    now = checkout.read(manifest)
    if _BUILDER.search(now) or re.search(rf'"{found["folder"]}"(?!:)', now):
        return None
    past = versions(checkout, manifest)
    entry = re.compile(rf'"(?:\./)?{re.escape(file)}"')
    had = [n for n, text in enumerate(texts(checkout, past)) if entry.search(text)]
    return [*(v.commit for v in past), checkout.uncommitted][had[-1] + 1] if had else None
