"""Checks every claim of every source. A new kind of claim is a module, and a row in `_CHECKS`."""

from collections.abc import Callable, Iterable, Sequence

from garden_tui.doctor import dismissals
from garden_tui.doctor.stale import (
    build_outputs,
    cited_tests,
    commands,
    line_numbers,
    package_counts,
    part_names,
    paths,
    samples,
    script_files,
    symbols,
    trees,
)
from garden_tui.doctor.stale.checkout import Checkout
from garden_tui.doctor.stale.claim import FalseClaim
from garden_tui.doctor.stale.sources import Source, sources
from garden_tui.findings import Finding
from garden_tui.project import Project

ClaimCheck = Callable[[Sequence[Source], Checkout], Iterable[FalseClaim]]
Scan = Callable[[], list[FalseClaim]]

_CHECKS: tuple[ClaimCheck, ...] = (
    paths.check,
    symbols.check,
    commands.check,
    script_files.check,
    trees.check,
    line_numbers.check,
    cited_tests.check,
    part_names.check,
    package_counts.check,
    build_outputs.check,
)


def false_claims(project: Project) -> list[FalseClaim]:
    """Without those that were dismissed. Raises `NoHistory`."""
    checkout = Checkout(project, project.history())
    texts = sources(project, checkout)
    claims = [claim for check in _CHECKS for claim in check(texts, checkout)]
    claims = samples.without_borrowed(claims, texts, checkout)
    if not (dismissed := dismissals.dismissed_ids(project)):
        return claims
    findings = dismissals.identified(project, map(finding, claims))
    return [claim for claim, f in zip(claims, findings, strict=True) if f.id not in dismissed]


def finding(claim: FalseClaim) -> Finding:
    return Finding(
        claim.severity,
        claim.code,
        claim.file,
        claim.line,
        claim.truth,
        claim.subject,
        cause=claim.cause,
        columns=(claim.start, claim.stop),
        commit=claim.commit.sha if claim.commit else "",
    )
