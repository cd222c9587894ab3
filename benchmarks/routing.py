"""How often `route` picks the domain whose files a commit touched, given only its subject.

    python benchmarks/routing.py KOTADB_CLONE

The labels are kotadb's own: the "Locations" that its `do` command lists for each expert, and
`automation/` for the one that it leaves out. The router does not read that command. It does
learn from the history, so the rows that hide the asked commit are those that foretell real use.
"""

import re
import sys
from collections import Counter
from pathlib import Path

from garden_tui.experts.discovery import find_experts
from garden_tui.experts.routing.votes import Ranker, precedents
from garden_tui.git.commits import recent_commits
from garden_tui.project import Project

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


def labelled(commits):
    """Each commit of one domain, with that domain and whether it touched nothing else."""
    for commit in commits:
        owners = {owner(change.path) for change in commit.changes}
        if len(owners - {None}) == 1:
            yield commit, min(owners - {None}), None not in owners


def share(outcomes):
    return f"{sum(outcomes) / len(outcomes):.0%} of {len(outcomes)}"


def main(clone):
    bench = Project.open(Path(clone), readonly=True)
    experts = [expert for expert in find_experts(bench) if expert.kind != "instructions"]
    commits = recent_commits(bench.git, 1000)
    router, known = Ranker(experts, {}), list(precedents(experts, commits))
    cases = list(labelled(commits))
    views = {
        "the whole history, as `route` does": lambda asked, other: True,
        "all but commits with that subject": lambda asked, other: other.subject != asked.subject,
        "only earlier commits": lambda asked, other: (
            other.subject != asked.subject and other.time < asked.time
        ),
        "no history": lambda asked, other: False,
    }
    print(f"{'The router sees':<38}{'touching one domain':<22}and nothing else")
    for name, sees in views.items():
        right = []
        for commit, domain, _ in cases:
            ranked = router.rank(commit.subject, [p for p in known if sees(commit, p.commit)])
            right.append(bool(ranked) and ranked[0].domain == domain)
        pure = [is_right for is_right, case in zip(right, cases, strict=True) if case[2]]
        print(f"{name:<38}{share(right):<22}{share(pure)}")
    commonest = Counter(domain for _, domain, _ in cases).most_common(1)[0][0]
    print(f"Always answering {commonest}: {share([case[1] == commonest for case in cases])}")


if __name__ == "__main__":
    main(*sys.argv[1:])
