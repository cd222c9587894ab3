"""Refreshes the `observed_usage` of decision trees that choose among commit types."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from garden_tui.expertise import yaml_revising
from garden_tui.history.commits import Commit
from garden_tui.learning.insight import Insight, cite
from garden_tui.learning.material import Material

DRIFT = 10
"""The percentage points by which a stated share must be off."""


def refreshed(
    origin: str, typed: Sequence[tuple[Commit, str]], material: Material
) -> Iterator[Insight]:
    """`typed` holds the latest commits that have a type, each with that type."""
    shares = {
        name: round(100 * n / len(typed)) for name, n in Counter(t for _, t in typed).most_common()
    }
    documents = ((e, d) for e in material.experts for d in e.documents if d.is_yaml)
    for expert, document in documents:
        for entry in (e for e in document.entries if "observed_usage" in e.text):
            old = yaml_revising.fields(document.text, entry).get("observed_usage", "")
            stated = _stated(old, [t for t in shares if re.search(rf"\b{t}\b", entry.text)])
            is_off = any(abs(shares[name] - share) >= DRIFT for name, share in stated.items())
            if is_off and "commit" in f"{entry.topic} {entry.text}".lower():
                mix = ", ".join(f"{name} {shares[name]}%" for name in stated)
                yield Insight(
                    "update",
                    origin,
                    f"{origin}:usage:{entry.id}:{old}",
                    f"observed_usage: {mix} of the last {len(typed)} commits",
                    f"It still says: {old}",
                    domain=expert.domain,
                    section=entry.section,
                    confidence=0.6,
                    evidence=tuple(cite(commit) for commit, name in typed if name in stated)[:8],
                    support=f"counted in the last {len(typed)} commits",
                    entries=(entry.id,),
                    checked=True,
                    is_routine=True,
                )


def _stated(usage: str, types: Sequence[str]) -> dict[str, int]:
    """The shares in "feat 40%, fix 25%", in "40% feat", or in a bare "40%" about one type."""
    shares = re.findall(r"(\d+) ?%", usage)
    named = [word for word in re.findall(r"\w+", usage) if word in types] or types
    return dict(zip(named, map(int, shares), strict=True)) if len(named) == len(shares) else {}
