"""Recipes: adding a file of some kind goes with editing a registry, an index or a page of docs."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

from garden_tui.learning import roles
from garden_tui.learning.insight import Insight, Revision
from garden_tui.learning.material import Material
from garden_tui.learning.miners import linking
from garden_tui.learning.miners.miner import Miner
from garden_tui.learning.phrases import code, listing
from garden_tui.learning.rules import Rule, Tally, stem_in
from garden_tui.learning.traces import Traces

NAME = "recipes"
SUPPORT = 3
LISTED = 0.7
"""A target that names this share of the files is their registry."""
BOUND = 0.5
BOUND_WITHOUT_REGISTRY = 0.7
RECENT_SHARE = 0.75


def _mine(material: Material) -> Iterator[Insight]:
    traces = material.traces
    additions: dict[str, int] = defaultdict(int)
    for path, commits in traces.added.items():
        for kind in _kinds(path):
            additions[kind] |= commits
    for kind, commits in sorted(additions.items()):
        needed = max(SUPPORT, commits.bit_count() / 2)
        edits = Counter(
            p for t in traces.newest_first(commits) for p in t.paths if p not in t.added
        )
        for target, times in sorted(edits.items()):
            if times >= needed and target in traces.files:
                yield _draft([Rule(kind, target, "add")], traces)


def _kinds(path: str) -> Iterator[str]:
    """The patterns that a new file may be one more of."""
    folder, name = roles.folder(path), roles.name(path)
    if not folder or roles.role(path) in ("lock", "notes", "changelog", "asset"):
        return
    if parent := roles.folder(folder[:-1]):
        yield f"{parent}*/{name}"
    if (extension := roles.extension(path)) and roles.is_test(path) == roles.is_test(folder):
        yield f"{folder}*{extension}"
    if family := re.search(r"[._-][^\W_]+\.\w+$", name):  # such as `_controller.rb`
        yield f"{folder}*{family[0]}"


def _draft(rules: Sequence[Rule], traces: Traces) -> Insight:
    kinds = linking.triggers(rules)
    new = " or ".join(code(kind.replace("/**", "/…/*").replace("*", "<name>")) for kind in kinds)
    text = f"When you add {new}, also update {listing(linking.targets(rules))}."
    return linking.linked(NAME, rules, text, traces)


def _check(insights: Sequence[Insight], material: Material) -> Iterator[Revision]:
    traces = material.traces
    texts = material.snapshot.read(rule.then for insight in insights for rule in insight.rules)
    for insight in insights:
        record: Tally = insight.facts
        members = {rule: _members(rule, traces) for rule in insight.rules}
        registries = [r for r in insight.rules if _lists(texts.get(r.then, ""), members[r])]
        bound = BOUND if registries else BOUND_WITHOUT_REGISTRY
        if not all(members.values()):
            yield linking.refute(insight, "no such file is left")
        elif record.bound < bound:
            yield linking.refute(insight, f"too many counter-examples: {record}")
        elif (lately := record.latest(linking.RECENT)).share < RECENT_SHARE:
            yield linking.refute(insight, f"the habit has faded: lately it {lately}")
        else:
            why = _reason(linking.targets(registries))
            yield linking.confirm(insight, 1.3 if registries else 0.8, traces, why)


def _members(rule: Rule, traces: Traces) -> list[str]:
    """The names of today's files of this kind."""
    inside = traces.tracked_under(linking.place(rule.when))
    stems = (stem_in(rule.when, path) for path in inside if rule.target(path))
    return [roles.stem(stem) for stem in stems if stem]


def _lists(text: str, names: Sequence[str]) -> bool:
    sample = [_squashed(name) for name in names[:: len(names) // 40 + 1]]
    text = _squashed(text)
    return len(sample) >= SUPPORT and sum(name in text for name in sample) >= LISTED * len(sample)


@lru_cache(maxsize=4096)
def _squashed(text: str) -> str:
    """So that `add_item`, `add-item` and `AddItem` are one name."""
    return text.lower().replace("_", "").replace("-", "")


def _reason(registries: Sequence[str]) -> str:
    if not registries:
        return "New files of this kind have come with such an edit almost every time."
    verb = "lists" if len(registries) == 1 else "list"
    return (
        f"{listing(registries)} {verb} these files by name, so a new one is left out until added."
    )


def _generalise(insights: Sequence[Insight], material: Material) -> Iterator[Revision]:
    """Folders that feed one registry become their common parent."""
    traces, merged = material.traces, set()
    open_ones = (i for i in insights if not i.is_final and len(i.rules) == 1)
    families = linking.grouped(
        open_ones, lambda i: (i.rules[0].then, roles.extension(i.rules[0].when))
    )
    for (target, extension), parts in families.items():
        folders = {linking.place(part.rules[0].when) for part in parts}
        parent = roles.common_folder(folders)
        if len(folders) > 1 and parent and not any("**" in p.rules[0].when for p in parts):
            merged |= {part.claim for part in parts}
            wider = Rule(f"{parent}**{extension}", target, "add")
            yield linking.widen(parts, _draft([wider], traces))
    yield from linking.bundle((i for i in insights if i.claim not in merged), _draft, traces)


MINER = Miner(NAME, _mine, _check, _generalise)
