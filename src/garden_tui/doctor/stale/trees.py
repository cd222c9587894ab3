"""Entries of drawn folder trees that are not where the drawing puts them."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property

from garden_tui.doctor.stale.checkout import Checkout, named
from garden_tui.doctor.stale.claim import FalseClaim
from garden_tui.doctor.stale.cues import stance
from garden_tui.doctor.stale.drawings import Twig, drawings
from garden_tui.doctor.stale.sources import Source
from garden_tui.git import roles

_NOT_MEANT = (*roles.VENDORED, *roles.FIXTURES, *roles.SAMPLES)

Placed = dict[Twig, str]
"""The path that each line of a drawing stands for, without a closing slash."""


def check(sources: Sequence[Source], checkout: Checkout) -> list[FalseClaim]:
    layout = _Layout(checkout)
    claims = [
        claim
        for source in sources
        for drawing in drawings(source)
        for claim in _faults(source, layout.placed(drawing, source), layout)
    ]
    ignored = checkout.project.git.ignored([c.subject for c in claims]) if claims else set()
    return [claim for claim in claims if claim.subject not in ignored]


class _Layout:
    """Every file and folder that the repository has, or once had."""

    def __init__(self, checkout: Checkout) -> None:
        self.checkout = checkout

    def knows(self, path: str) -> bool:
        return path in self.checkout.moves.now or path in self.checkout.moves.once

    def ending_in(self, end: str) -> set[str]:
        moves = self.checkout.moves
        return {*moves.now.ending_in(end), *moves.once.ending_in(end)}

    def placed(self, drawing: list[Twig], source: Source) -> Placed:
        """Under the folder that explains most of it. Empty for an example or a plan."""
        root = self.checkout.project.places.root
        near = [f for f in (source.path.parent, source.skill_root) if f and f.is_relative_to(root)]
        homes = {"", *(f"{f.relative_to(root).as_posix()}/" for f in near if f != root)}
        drawn = _relative(drawing, 0)
        votes = Counter(p.removesuffix(end) for end in drawn.values() for p in self.ending_in(end))
        most = max(votes.values(), default=0)
        options = [(base, drawn) for base in sorted(votes) if votes[base] == most]
        if roles.name(drawing[0].name.rstrip("/")).lower() in self._own_names:
            options += [(base, _relative(drawing, 1)) for base in sorted(homes)]

        def fit(option: tuple[str, Placed]) -> tuple[int, int, bool]:
            paths = [option[0] + end for end in option[1].values()]
            live = sum(path in self.checkout.moves.now for path in paths)
            return sum(map(self.knows, paths)), live, option[0] in homes

        base, ends = best = max(options, key=fit, default=("", {}))
        known, _, is_home = fit(best)
        least, share = (2, 0.6) if is_home else (3, 0.75)
        is_real = known >= max(least, share * len(ends))
        is_real = is_real and (is_home or not roles.is_under(base, _NOT_MEANT))
        return {twig: base + end for twig, end in ends.items()} if is_real else {}

    @cached_property
    def _own_names(self) -> set[str]:
        """What the top of a tree may call the repository."""
        project = self.checkout.project
        urls = project.git.run("config", "--get-regexp", r"^remote\..*\.url$", ok=(0, 1))
        remotes = (roles.name(url).removesuffix(".git") for url in urls.lower().splitlines())
        return {project.places.root.name.lower(), "repo", "root", *remotes}


def _relative(drawing: list[Twig], skipped: int) -> Placed:
    """Paths from the top of the drawing, or from `skipped` levels below it."""
    found = {}
    for twig in drawing:
        lineage = twig.lineage[skipped:]
        if lineage and not lineage[0].parent and _is_caption(lineage[0]):
            lineage = lineage[1:]
        is_literal = lineage and all(t.is_literal for t in lineage) and lineage[0].name[0] != "/"
        if is_literal:
            found[twig] = "/".join(t.name.removeprefix("./").strip("/") for t in lineage)
    return found


def _is_caption(top: Twig) -> bool:
    return top.name in (".", "./", "/") or not (top.is_literal or "/" in top.name)


def _faults(source: Source, placed: Placed, layout: _Layout) -> Iterator[FalseClaim]:
    """What is below a missing folder is covered by the folder's own claim."""
    root, moves = layout.checkout.project.places.root, layout.checkout.moves
    for twig, path in placed.items():
        above = placed.get(twig.parent) if twig.parent else None
        if path in moves.now or (above and above not in moves.now):
            continue
        if os.path.lexists(root / path) or stance(source, twig.line, twig.start) != "current":
            continue
        slash = "/" if twig.name.endswith("/") else ""
        if left := moves.departure(path):
            new, commit = left.new and left.new + slash, left.commit
            cause = f"{commit.sha} {left.cause}"
            truth = f"{path}{slash} {f'became {new}' if new else 'was removed'} in {named(commit)}"
        elif new := _misplaced(path, placed, layout):
            truth, cause, commit = f"{path} does not exist, but {new} does", new, None
        else:
            continue
        folder = path.removesuffix(twig.name.removeprefix("./").strip("/"))
        now = new.removeprefix(folder) if new.startswith(folder) else ""
        place = (source.path, twig.line, twig.start, twig.start + len(twig.name))
        yield FalseClaim("stale-path", *place, path + slash, truth, cause, commit, now)


def _misplaced(path: str, placed: Placed, layout: _Layout) -> str:
    """The only file of this name, if it is close by and the drawing does not show it."""
    namesakes = list(layout.ending_in(roles.name(path)))
    if len(namesakes) != 1 or namesakes[0] in placed.values():
        return ""
    drawn, real = roles.folder(path), roles.folder(namesakes[0])
    is_close = roles.folder(real[:-1]) == drawn or real == roles.folder(drawn[:-1])
    return namesakes[0] if is_close and namesakes[0] in layout.checkout.files else ""
