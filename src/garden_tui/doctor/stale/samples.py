"""Paths that a skill or an agent only borrows.

These are often written for any project, or copied from one, so their samples name files that this
project happens to have had.
"""

import re

from garden_tui.doctor.stale.checkout import Checkout
from garden_tui.doctor.stale.claim import FalseClaim
from garden_tui.doctor.stale.sources import Source
from garden_tui.git import roles

_SAMPLE_PAGE = re.compile(r"(?<![a-z])(?:examples?|samples?)(?![a-z])", re.I)
_PAGE_IN_A_FENCE = re.compile(r"\s*+(?:(?:```|~~~)[`~]*+(?:markdown|md)\b|#{2,6} )")


def without_borrowed(
    claims: list[FalseClaim], sources: list[Source], checkout: Checkout
) -> list[FalseClaim]:
    prompts = {source.path: source for source in sources if source.kind in ("skill", "agent")}
    return [
        claim
        for claim in claims
        if claim.code != "stale-path"
        or claim.file not in prompts
        or not _is_borrowed(claim, prompts[claim.file], checkout)
    ]


def _is_borrowed(claim: FalseClaim, source: Source, checkout: Checkout) -> bool:
    name = checkout.project.places.relative(source.path)
    if source.skill_root and _SAMPLE_PAGE.search(name.partition("/skills/")[2].partition("/")[2]):
        return True
    if _is_everyday(claim, source):
        return True
    if claim.line - 1 not in source.fenced:
        return False
    was_never_true = claim.commit and not checkout.moves.existed_at(name, claim.commit)
    return bool(was_never_true) or _is_in_a_template(claim.line - 1, source)


def _is_everyday(claim: FalseClaim, source: Source) -> bool:
    """A bare name that is no program's, as `Cargo.toml` or `DESIGN.md` are in many projects."""
    is_link = source.lines[claim.line - 1].endswith("](", 0, claim.start)
    is_bare = "/" not in claim.subject and not is_link
    return is_bare and roles.role(claim.subject) != "code" and "-" not in claim.subject


def _is_in_a_template(number: int, source: Source) -> bool:
    """In a fence that shows a page to write, such as a report."""
    while number in source.fenced and not _PAGE_IN_A_FENCE.match(source.lines[number]):
        number -= 1
    return number in source.fenced
