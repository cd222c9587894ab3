"""Counts of a workspace's packages, as in "all 8 packages", that later commits overtook."""

import re
from collections.abc import Iterator, Sequence

from garden_tui.doctor.stale.checkout import Checkout, named
from garden_tui.doctor.stale.claim import FalseClaim
from garden_tui.doctor.stale.cues import stance
from garden_tui.doctor.stale.sources import Source
from garden_tui.doctor.stale.versions import first_where, versions
from garden_tui.errors import BadFile, BadText
from garden_tui.git import roles
from garden_tui.git.commits import Commit
from garden_tui.store import files
from garden_tui.text import globs, yaml

_COUNT = re.compile(
    r"\b(?:all|of the|(?:monorepo|workspace) (?:with|of|has|contains)) "
    r"(?P<claim>(?P<number>[3-9]|[1-9]\d) (?:workspace packages|packages|workspaces))\b"
    r"(?! (?:in|under|that|which|with|from|above|below|listed)\b)",
    re.I,
)


def check(sources: Sequence[Source], checkout: Checkout) -> Iterator[FalseClaim]:
    cited = [
        (source, number, found)
        for source in sources
        for number, line in enumerate(source.lines, 1)
        if "packages" in line or "workspaces" in line
        for found in _COUNT.finditer(line)
        if stance(source, number, found.start("claim")) == "current"
    ]
    if not cited or not (members := _members(checkout)):
        return
    counts, now = _counts(checkout, members), len(members & checkout.files)
    for source, number, found in cited:
        said = int(found["number"])
        right = [n for n, (_, count) in enumerate(counts[:-1]) if count == said]
        if said == now or not right:
            continue
        # Authors often leave out one package, such as the docs. More means another count.
        then = _when_written(source, found["claim"], counts, checkout)
        if then != now and abs(then - said) <= 1:
            commit = counts[right[-1] + 1][0]
            truth = f"the workspace has {now} packages, and had {said} until {named(commit)}"
            place = (source.path, number, *found.span("claim"))
            yield FalseClaim(
                "stale-count", *place, found["claim"], truth, "packages", commit, lives_on=True
            )


def _members(checkout: Checkout) -> set[str]:
    """Every manifest, of today or the past, that the workspace's patterns take in."""
    try:
        if pnpm := checkout.read("pnpm-workspace.yaml"):
            listed = yaml.load(pnpm)
        else:
            manifest = checkout.project.places.root / "package.json"
            listed = files.read_json(manifest, default={})["workspaces"]
        folders = listed["packages"] if isinstance(listed, dict) else listed
        patterns = [f"{folder.removeprefix('./').rstrip('/')}/package.json" for folder in folders]
    except (BadFile, BadText, AttributeError, KeyError, TypeError):
        return set()
    left_out = [pattern[1:] for pattern in patterns if pattern.startswith("!")]
    return {
        path
        for path in (*checkout.files, *checkout.moves.once.files)
        if roles.name(path) == "package.json"
        and globs.matches_whole(patterns, path)
        and not globs.matches_whole(left_out, path)
    }


def _counts(checkout: Checkout, members: set[str]) -> list[tuple[Commit, int]]:
    """How many there were after each commit, and in the working tree."""
    there: set[str] = set()
    counts = []
    for commit in checkout.history.commits:
        for status, path, old_path in commit.changes:
            if status in "DR":
                there.discard(old_path or path)
            if status != "D" and path in members:
                there.add(path)
        counts.append((commit, len(there)))
    return [*counts, (checkout.uncommitted, len(members & checkout.files))]


def _when_written(
    source: Source, words: str, counts: list[tuple[Commit, int]], checkout: Checkout
) -> int:
    past = versions(checkout, checkout.project.places.relative(source.path))
    first = first_where(checkout, past, lambda text: words in text)
    written = past[first].commit if first < len(past) else checkout.uncommitted
    return next(count for commit, count in counts if commit.sha == written.sha)
