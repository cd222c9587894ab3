"""Recipes: adding a file of some kind goes with editing a registry, an index or a page of docs."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from garden_tui import groups
from garden_tui.git import roles
from garden_tui.git.cochange import Traces
from garden_tui.git.rules import Rule, Tally, stem_in
from garden_tui.learning import weights
from garden_tui.learning.candidate import Candidate, Revision, drop
from garden_tui.learning.material import Material
from garden_tui.learning.miners import links
from garden_tui.learning.miners.miner import Miner
from garden_tui.learning.miners.phrases import listing, squashed, template
from garden_tui.learning.miners.reasons import explain_recipes
from garden_tui.learning.ranking import freshness

NAME = "recipes"

_ENTRY_POINT = re.compile(r"(.*/)?(mod|lib|main)\.rs|index\.[cm]?[jt]sx?|__init__\.py")


def _mine(material: Material) -> Iterator[Candidate]:
    traces = material.traces
    additions: dict[str, int] = defaultdict(int)
    for path, commits in traces.added.items():
        for kind in _kinds(path):
            additions[kind] |= commits
    for kind, commits in sorted(additions.items()):
        if commits.bit_count() < weights.SUPPORT:
            continue
        adding = traces.newest_first(commits)
        edits = Counter(path for t in adding for path in t.paths if path not in t.added)
        for target, times in sorted(edits.items()):
            if times < weights.SUPPORT or target not in traces.files:
                continue
            if times >= (commits & traces.lifetime(target)).bit_count() / 2:
                yield _draft([Rule(kind, target, "add")], traces)


def _kinds(path: str) -> Iterator[str]:
    """The patterns that match this file and its likely siblings."""
    folder, name = roles.folder(path), roles.name(path)
    if not folder or roles.role(path) in ("lock", "notes", "changelog", "asset"):
        return
    if parent := roles.folder(folder[:-1]):
        yield f"{parent}*/{name}"
    if (extension := roles.extension(path)) and roles.is_test(path) == roles.is_test(folder):
        yield f"{folder}*{extension}"
    if family := re.search(r"[._-][^\W_]+\.\w+$", name):  # such as `_controller.rb`
        yield f"{folder}*{family[0]}"


def _draft(rules: Sequence[Rule], traces: Traces) -> Candidate:
    return links.linked(NAME, rules, _advice(rules), _obvious(rules[0]), traces)


def _advice(rules: Sequence[Rule]) -> str:
    new = listing(map(template, links.triggers(rules)), "or")
    return f"When you add {new}, also update {listing(links.targets(rules))}."


def _obvious(rule: Rule) -> str:
    ours, theirs = roles.role(rule.when), roles.role(rule.then)
    if theirs in ("lock", "notes", "changelog"):
        return f"nearly any change may touch {rule.then}"
    folder = links.place(rule.when)
    is_test_beside = theirs == "test" != ours and rule.then.startswith(folder)
    if is_test_beside or (ours == "test" and roles.has_test_cases(rule.then)):
        return "a fixture and the test that uses it"
    is_entry_point = _ENTRY_POINT.fullmatch(rule.then.removeprefix(folder))
    is_one_language = roles.extension(rule.when) == roles.extension(rule.then)
    if is_one_language and (is_entry_point or rule.then == f"{folder[:-1]}.rs"):
        return "the language has a folder's entry point declare its modules"
    if ours in ("test", "docs") and theirs != ours and (ours == "test" or theirs == "code"):
        return "it runs backwards: tests and docs follow the code"
    return ""


def _check(candidates: Sequence[Candidate], material: Material) -> Iterator[Revision]:
    texts = material.snapshot.read(rule.then for c in candidates for rule in c.rules)
    return (_tested(candidate, texts, material.traces) for candidate in candidates)


def _tested(candidate: Candidate, texts: dict[str, str], traces: Traces) -> Revision:
    record = candidate.fact(Tally)
    if record.bound < weights.RECIPE_BOUND:
        return links.refute(candidate, f"too many counter-examples: {record}")
    is_wide = any("**" in rule.when for rule in candidate.rules)
    share = record.latest(weights.RECIPE_TRIALS).share
    if share < (weights.WIDE_RECIPE_SHARE if is_wide else weights.RECIPE_SHARE):
        return links.refute(candidate, f"a recipe has few exceptions, and this held in {share:.0%}")
    if (lately := record.latest(weights.RECENT)).share < weights.RECENT_SHARE:
        return links.refute(candidate, f"the habit has faded: lately it {lately}")
    registries = []
    for rule in candidate.rules:
        if not (names := _sample(rule, traces)):
            return links.refute(candidate, "no such file is left")
        if _lists(texts[rule.then], names):
            registries.append(rule)
        elif roles.role(rule.then) == "code":
            return links.refute(candidate, f"{rule.then} does not name these files today")
    if not registries and record.bound < weights.UNLISTED_BOUND:
        return links.refute(candidate, f"too few cases, and no file lists them: {record}")
    by_chance = links.bystanders(candidate, traces) / record.hits * weights.RECIPE_BYSTANDER
    fresh = freshness(record.held.bit_length(), traces)
    worth = weights.REGISTRY * fresh**weights.REGISTRY_AGEING if registries else fresh
    return links.confirm(candidate, worth / (1 + by_chance), traces)


def _sample(rule: Rule, traces: Traces) -> list[str]:
    """The names of some of today's files of this kind."""
    ending = rule.when.rpartition("*")[2]
    paths = [p for p in traces.tracked_under(links.place(rule.when)) if p.endswith(ending)]
    if "**" not in rule.when:
        paths = [path for path in paths if path.count("/") == rule.when.count("/")]
    spread = (
        path for path in paths[:: len(paths) // weights.LISTED_SAMPLE + 1] if rule.target(path)
    )
    return [roles.stem(stem_in(rule.when, path) or "") for path in spread]


def _lists(text: str, names: Sequence[str]) -> bool:
    listed = sum(squashed(name) in squashed(text) for name in names)
    return len(names) >= weights.SUPPORT and listed >= weights.LISTED * len(names)


def _generalise(candidates: Sequence[Candidate], material: Material) -> Iterator[Revision]:
    """Recipes for several folders with one target become a recipe for their common parent."""
    traces, merged = material.traces, set()
    singles = (candidate for candidate in candidates if len(candidate.rules) == 1)
    for rivals in groups.grouped(singles, lambda candidate: candidate.rules[0].then).values():
        for narrow, wide in _covered(rivals):
            merged.add(narrow.claim)
            yield drop(narrow, f"a case of a wider rule: {wide.text}")
    open_ones = (i for i in candidates if not (i.is_final or i.obvious or i.claim in merged))
    families = groups.grouped(
        open_ones, lambda i: (i.rules[0].then, roles.extension(i.rules[0].when))
    )
    for (target, extension), parts in families.items():
        folders = {links.place(part.rules[0].when) for part in parts}
        parent = roles.common_folder(folders)
        is_one_kind = parent and roles.name(parent[:-1]) not in roles.CONTAINERS
        if len(folders) > 1 and is_one_kind and not any("**" in p.rules[0].when for p in parts):
            merged |= {part.claim for part in parts}
            wider = Rule(f"{parent}**{extension}", target, "add")
            yield links.widen(parts, _draft([wider], traces))
    yield from links.bundle((i for i in candidates if i.claim not in merged), _draft, traces)


def _covered(rivals: Sequence[Candidate]) -> Iterator[tuple[Candidate, Candidate]]:
    """Of recipes with one target, those whose commits another one explains as well."""
    kept: list[Candidate] = []
    best_first = sorted(rivals, key=lambda c: (bool(c.obvious), -c.fact(Tally).hits, len(c.text)))
    for candidate in best_first:
        held = candidate.fact(Tally).held
        if wide := next((other for other in kept if not held & ~other.fact(Tally).held), None):
            yield candidate, wide
        else:
            kept.append(candidate)


MINER = Miner(NAME, _mine, _check, _generalise, explain_recipes, word=_advice)
