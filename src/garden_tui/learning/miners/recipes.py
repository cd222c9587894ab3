"""Recipes: adding a file of some kind goes with editing a registry, an index or a page of docs."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from garden_tui import groups
from garden_tui.git import roles
from garden_tui.git.cochange import Traces
from garden_tui.git.rules import Rule, Tally, stem_in
from garden_tui.learning.candidate import Candidate, Revision, drop
from garden_tui.learning.material import Material
from garden_tui.learning.miners import links
from garden_tui.learning.miners.miner import Miner
from garden_tui.learning.miners.phrases import listing, squashed, template
from garden_tui.learning.miners.reasons import explain_recipes

NAME = "recipes"
SUPPORT = 3
LISTED = 0.7
"""A target that names this share of the files is their registry."""
BOUND = 0.5
BOUND_WITHOUT_REGISTRY = 0.7
SHARE = 0.8
SHARE_IF_WIDENED = 0.85
RECENT_SHARE = 0.75

_ENTRY_POINT = re.compile(r"(.*/)?(mod|lib|main)\.rs|index\.[cm]?[jt]sx?|__init__\.py")


def _mine(material: Material) -> Iterator[Candidate]:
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
    if (ours == "test" and roles.has_test_cases(rule.then)) or (
        theirs == "test" != ours and rule.then.startswith(folder)
    ):
        return "a fixture and the test that uses it"
    is_entry_point = _ENTRY_POINT.fullmatch(rule.then.removeprefix(folder))
    is_one_language = roles.extension(rule.when) == roles.extension(rule.then)
    if is_one_language and (is_entry_point or rule.then == f"{folder[:-1]}.rs"):
        return "the language has a folder's entry point declare its modules"
    if ours in ("test", "docs") and theirs != ours and (ours == "test" or theirs == "code"):
        return "it runs backwards: tests and docs follow the code"
    return ""


def _check(candidates: Sequence[Candidate], material: Material) -> Iterator[Revision]:
    texts = material.snapshot.read(
        rule.then for candidate in candidates for rule in candidate.rules
    )
    return (_tested(candidate, texts, material.traces) for candidate in candidates)


def _tested(candidate: Candidate, texts: dict[str, str], traces: Traces) -> Revision:
    record = candidate.fact(Tally)
    if record.bound < BOUND:
        return links.refute(candidate, f"too many counter-examples: {record}")
    is_widened = any("**" in rule.when for rule in candidate.rules)
    if (share := record.latest(20).share) < (SHARE_IF_WIDENED if is_widened else SHARE):
        return links.refute(candidate, f"a recipe has few exceptions, and this held in {share:.0%}")
    if (lately := record.latest(links.RECENT)).share < RECENT_SHARE:
        return links.refute(candidate, f"the habit has faded: lately it {lately}")
    registries = []
    for rule in candidate.rules:
        if not (names := _sample(rule, traces)):
            return links.refute(candidate, "no such file is left")
        if _lists(texts[rule.then], names):
            registries.append(rule)
        elif roles.role(rule.then) == "code":
            return links.refute(candidate, f"{rule.then} does not name these files today")
    if not registries and record.bound < BOUND_WITHOUT_REGISTRY:
        return links.refute(candidate, f"too few cases, and no file lists them: {record}")
    by_chance = links.bystanders(candidate, traces) / record.hits / 3
    freshness = traces.freshness(record.held.bit_length())
    # A registry shows today that the recipe holds, so its age matters less.
    worth = (1.5 * freshness**0.5 if registries else 0.9 * freshness) / (1 + by_chance)
    return links.confirm(candidate, worth, traces)


def _sample(rule: Rule, traces: Traces) -> list[str]:
    """The names of some of today's files of this kind."""
    ending = rule.when.rpartition("*")[2]
    paths = [p for p in traces.tracked_under(links.place(rule.when)) if p.endswith(ending)]
    if "**" not in rule.when:
        paths = [path for path in paths if path.count("/") == rule.when.count("/")]
    spread = (path for path in paths[:: len(paths) // 60 + 1] if rule.target(path))
    return [roles.stem(stem_in(rule.when, path) or "") for path in spread]


def _lists(text: str, names: Sequence[str]) -> bool:
    text = squashed(text)
    return len(names) >= SUPPORT and sum(squashed(n) in text for n in names) >= LISTED * len(names)


def _generalise(candidates: Sequence[Candidate], material: Material) -> Iterator[Revision]:
    """Folders that feed one registry become their common parent."""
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
    for candidate in sorted(
        rivals, key=lambda i: (bool(i.obvious), -i.fact(Tally).hits, len(i.text))
    ):
        if wide := next(
            (k for k in kept if not candidate.fact(Tally).held & ~k.fact(Tally).held), None
        ):
            yield candidate, wide
        else:
            kept.append(candidate)


MINER = Miner(NAME, _mine, _check, _generalise, explain_recipes, word=_advice)
