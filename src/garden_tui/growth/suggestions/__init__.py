"""What a garden could gain or do without. A new kind of suggestion is a row in `_SOURCES`."""

from garden_tui.growth.suggestions import adding, generating, tending
from garden_tui.growth.suggestions.situation import Situation
from garden_tui.learning.delta import Delta

__all__ = ["Situation", "candidates"]

_SOURCES = (
    adding.from_libraries,
    generating.for_patterns,
    generating.for_trouble_spots,
    generating.for_topics,
    generating.for_the_language,
    tending.updates,
    tending.evident_reviewers,
    tending.idle_agents,
)


def candidates(situation: Situation) -> list[Delta]:
    """Best first, and one for each agent."""
    found = [delta for source in _SOURCES for delta in source(situation)]
    best: dict[str, Delta] = {}
    for delta in sorted(found, key=lambda delta: -delta.confidence):
        best.setdefault(delta.details["name"], delta)
    return list(best.values())
