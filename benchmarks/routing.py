"""How often `route` picks the domain whose files a commit touched, given only its subject.

    python benchmarks/routing.py KOTADB_CLONE [--misses]

The labels are kotadb's own: the "Locations" that its `do` command lists for each expert, and
`automation/` for the one that it leaves out. The router reads neither that command nor the
history. A commit counts if every file of it that has a domain has the same one.
"""

import re
import sys
from collections import Counter
from pathlib import Path

from garden_tui.learning.miners.messages import gist
from garden_tui.workbench.bench import Workbench
from garden_tui.workbench.routing import route

# The first that matches a path owns it.
LOCATIONS = {
    "testing": r"app/tests/|.*__tests__/",
    "database": r"app/src/db/",
    "api": r"app/src/(api|mcp)/",
    "indexer": r"app/src/indexer/",
    "github": r"\.github/",
    "automation": r"automation/",
    "documentation": r"web/docs/content/|CLAUDE\.md$",
    "web": r"web/",
    "agent-authoring": r"\.claude/agents/",
    "claude-config": r"\.claude/(commands/|hooks/|settings\.json)",
}


def owner(path):
    if expert := re.match(r"\.claude/agents/experts/([^/]+)/", path):
        return expert[1]
    return next((domain for domain, place in LOCATIONS.items() if re.match(place, path)), None)


def labelled(bench):
    for commit in bench.history().commits:
        owners = {owner(change.path) for change in commit.changes} - {None}
        if len(owners) == 1 and not commit.is_merge:
            yield commit, owners.pop()


def share(name, outcomes):
    outcomes = list(outcomes)
    print(f"{name:<44}{sum(outcomes):>4} of {len(outcomes):<4}{sum(outcomes) / len(outcomes):.0%}")


def main(clone, *options):
    bench = Workbench.open(Path(clone), readonly=True)
    cases = [(commit, domain, route(bench, commit.subject)) for commit, domain in labelled(bench)]
    right = [found.domain == domain for _, domain, found in cases]
    present = bench.history().files
    live = [
        any(c.path in present and owner(c.path) for c in commit.changes) for commit, *_ in cases
    ]
    share("every commit", right)
    share("  even ones (used for tuning)", right[::2])
    share("  odd ones (held out)", right[1::2])
    share(
        "  those whose files still exist", (r for r, kept in zip(right, live, strict=True) if kept)
    )
    share("  those that it was sure of", (f.domain == d for _, d, f in cases if f.sure))
    bare = (route(bench, gist(commit.subject) or commit.subject) for commit, *_ in cases)
    share("without `type(scope):`", (f.domain == c[1] for f, c in zip(bare, cases, strict=True)))
    commonest = Counter(domain for _, domain, _ in cases).most_common(1)[0][0]
    share(f"always answering {commonest}", (domain == commonest for _, domain, _ in cases))
    for commit, domain, found in cases[::2] if "--misses" in options else ():
        if found.domain != domain:
            print(f"{domain:<16}{found.domain or '-':<16}{commit.subject[:100]}")


if __name__ == "__main__":
    main(*sys.argv[1:])
