from pathlib import Path

from garden_tui.doctor.cases import cases
from garden_tui.findings import Finding


def stale(cause, line, sessions=0):
    return Finding("warning", "stale-path", Path("a.md"), line, "", cause=cause, sessions=sessions)


def test_the_gravest_come_first_then_the_most_tripped_over_then_the_largest():
    first, second = stale("small", 1), stale("large", 1)
    found = [
        Finding("note", "over-budget", Path("a.md"), None, ""),
        Finding("note", "over-budget", Path("b.md"), None, ""),
        Finding("warning", "stale-path", Path("a.md"), 1, "", merged=(first, second)),
        *(stale("large", 2), stale("large", 3), stale("tripped", 4), stale("tripped", 5, 2)),
        Finding("error", "not-loaded", Path("z.md"), 1, ""),
    ]
    assert [(c.worst.cause or c.worst.code, len(c.findings)) for c in cases(found)] == [
        *(("not-loaded", 1), ("tripped", 2), ("large", 3), ("small", 1), ("over-budget", 2)),
    ]
    assert cases(found)[1].worst.line == 5
