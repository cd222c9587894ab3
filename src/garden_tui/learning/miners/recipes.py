"""Recipes: adding a file of some kind goes with editing a registry, an index or a page of docs."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from garden_tui.learning import roles
from garden_tui.learning.insight import Insight, Revision, drop
from garden_tui.learning.material import Material
from garden_tui.learning.miners import linking
from garden_tui.learning.miners.miner import Miner
from garden_tui.learning.phrases import listing, template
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
        if commits.bit_count() < SUPPORT:
            continue
        edits = Counter(
            p for t in traces.newest_first(commits) for p in t.paths if p not in t.added
        )
        for target, times in sorted(edits.items()):
            if times < SUPPORT or target not in traces.files:
                continue
            if times >= (commits & traces.lifetime(target)).bit_count() / 2:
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
    return replace(linking.linked(NAME, rules, _advice(rules), traces), obvious=_obvious(rules[0]))


def _advice(rules: Sequence[Rule]) -> str:
    new = listing(map(template, linking.triggers(rules)), "or")
    return f"When you add {new}, also update {listing(linking.targets(rules))}."


def _obvious(rule: Rule) -> str:
    ours, theirs = roles.role(rule.when), roles.role(rule.then)
    if theirs in ("lock", "notes", "changelog"):
        return f"nearly any change may touch {rule.then}"
    if ours in ("test", "docs") and theirs != ours and (ours == "test" or theirs == "code"):
        return "it runs backwards: tests and docs follow the code"
    return ""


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
        elif unrelated := [
            r.then for r in insight.rules if r not in registries and roles.role(r.then) == "code"
        ]:
            yield linking.refute(insight, f"{unrelated[0]} does not name these files today")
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
    verb = "names" if len(registries) == 1 else "name"
    return f"{listing(registries)} {verb} them one by one: one that is not added is missed."


def _generalise(insights: Sequence[Insight], material: Material) -> Iterator[Revision]:
    """Folders that feed one registry become their common parent."""
    traces, merged = material.traces, set()
    singles = (insight for insight in insights if len(insight.rules) == 1)
    for rivals in linking.grouped(singles, lambda insight: insight.rules[0].then).values():
        for narrow, wide in _covered(rivals):
            merged.add(narrow.claim)
            yield drop(narrow, f"a case of a wider rule: {wide.text}")
    open_ones = (i for i in insights if not (i.is_final or i.obvious or i.claim in merged))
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


def _covered(rivals: Sequence[Insight]) -> Iterator[tuple[Insight, Insight]]:
    """Of recipes with one target, those whose commits another one explains as well."""
    kept: list[Insight] = []
    for insight in sorted(rivals, key=lambda i: (bool(i.obvious), -i.facts.hits, len(i.text))):
        if wide := next((k for k in kept if not insight.facts.held & ~k.facts.held), None):
            yield insight, wide
        else:
            kept.append(insight)


MINER = Miner(NAME, _mine, _check, _generalise, word=_advice)
