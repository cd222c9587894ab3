"""Recipes: a new file of some kind needs an entry in the registry or index that lists the rest."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from garden_tui import groups
from garden_tui.git import roles
from garden_tui.git.cochange import Traces
from garden_tui.git.rules import Rule, Tally, stem_in
from garden_tui.learning import weights
from garden_tui.learning.candidate import Candidate, Revision, drop
from garden_tui.learning.material import Material
from garden_tui.learning.miners import indices, links, registries
from garden_tui.learning.miners.miner import Miner
from garden_tui.learning.miners.phrases import code, listing, template
from garden_tui.learning.ranking import freshness
from garden_tui.library import manifests

NAME = "recipes"

_ENTRY_POINT = re.compile(r"(?i)mod|lib|main|_?index|__init__|readme")
_QUOTABLE = re.compile(r"[^`]{3,80}")
_OF_A_SITE = re.compile(r"(?i)doc|nav|sidebar|menu|site|www|config")
_VERSION = re.compile(r"\d\.\d")
_SHOWN = (*roles.SAMPLES, *roles.FIXTURES, "snippet", "snippets", "docs_src")


def _mine(material: Material) -> Iterator[Candidate]:
    traces = material.traces
    if material.only is None:
        yield from _standing(material)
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


def _standing(material: Material) -> Iterator[Candidate]:
    for rule, why, listed, files in indices.standing_lists(material):
        if links.may_be_generated(rule.then, material.snapshot.text(rule.then), material):
            continue
        if _is_dormant(rule, material.traces):
            continue
        bound = Tally(2**files - 1, 2 ** (files - listed) - 1).bound
        yield replace(
            links.with_files(_draft([rule], material.traces), material.traces),
            why=why,
            obvious="",
            confidence=round(bound, 3),
            rank=bound * weights.REGISTRY,
            support=f"lists {listed} of {files} such files today",
            is_routine=True,
        )


def _no_trigger(rule: Rule, record: Tally, traces: Traces) -> str:
    if "*/" in rule.when:
        later = _into_old_folders(rule, record, traces)
        if later.trials >= weights.SUPPORT and later.share < weights.RECENT_SHARE:
            return f"only a new folder needs it: in others it {later}"
    return "no such file has been added for years" * _is_dormant(rule, traces)


def _is_dormant(rule: Rule, traces: Traces) -> bool:
    """Whether the history reaches back for years in which no such file was added."""
    since = max((trace.commit.time for trace in traces.every), default=0) - weights.DORMANT
    recent = [trace for trace in traces.every if trace.commit.time >= since]
    added = (path for trace in recent for path in trace.added)
    return len(recent) < len(traces.every) and not any(map(rule.target, added))


def _into_old_folders(rule: Rule, record: Tally, traces: Traces) -> Tally:
    """The recent trials that added the file to a folder that was there, and so listed, before."""
    met = 0
    for path in filter(rule.target, traces.tracked_under(links.place(rule.when))):
        if commits := traces.added.get(path, 0) & record.latest(weights.LISTED_SAMPLE).met:
            for other in traces.tracked_under(roles.folder(path)):
                met |= commits & traces.lifetime(other) & ~traces.added.get(other, 0)
    return Tally(met, record.broken & met)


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
    if "test" in (ours, theirs):
        return "new code gets a test, and a fixture is made for one"
    if manifests.kind_of(rule.when) and theirs == "config":
        return "the workspace's tool asks for its members"
    if roles.is_under(rule.when, _SHOWN):
        return "an example is written for the page or the test that uses it"
    if roles.is_under(rule.when, links.SCRIPTS) and theirs != "docs":
        return "a script is wired up by whoever runs it"
    if rule.when.startswith(".") and theirs == "docs":
        return "a hidden folder holds some tool's own records"
    if roles.name(rule.then).startswith(".git") or rule.when.endswith((".bin", ".dat", ".wasm")):
        return "data is added for whatever reads it"
    if ours == "docs" and theirs == "code" and not _OF_A_SITE.search(rule.then):
        return "it runs backwards: docs follow the code"
    if rule.when.endswith("css") and not rule.then.endswith("css"):
        return "it runs backwards: a style sheet follows its component"
    if roles.is_declaration(rule.when):
        return "it runs backwards: a declaration follows its source"
    return ""


def _check(candidates: Sequence[Candidate], material: Material) -> Iterator[Revision]:
    texts = material.snapshot.read(c.rules[0].then for c in candidates if not c.obvious)
    return (_tested(c, texts.get(c.rules[0].then, ""), material) for c in candidates)


def _tested(candidate: Candidate, text: str, material: Material) -> Revision:
    rule, record, traces = candidate.rules[0], candidate.fact(Tally), material.traces
    if candidate.obvious:
        return links.refute(candidate, f"goes without saying: {candidate.obvious}")
    if (lately := record.latest(weights.RECENT)).share < weights.RECIPE_SHARE:
        return links.refute(candidate, f"too many counter-examples: lately it {lately}")
    if why := _no_trigger(rule, record, traces):
        return links.refute(candidate, why)
    is_fellow_page = roles.role(rule.then) == "docs" and stem_in(rule.when, rule.then)
    if is_fellow_page and not re.search(r"(?i)index|readme|overview|summary", rule.then):
        return links.refute(candidate, f"{rule.then} is one of these pages, and no index of them")
    names = _sample(rule, traces)
    if is_manifest := bool(manifests.kind_of(rule.then)):  # where a bare name is a dependency's
        names = [f"{roles.name(links.place(rule.when)[:-1])}/{name}" for name in names]
    is_navigation = roles.role(rule.when) == "docs" != roles.role(rule.then)
    own = _own_section(rule, text) if is_navigation else text
    listed = registries.entries(rule.then, own, names, as_paths=is_manifest or is_navigation)
    if len(listed) < max(weights.SUPPORT, weights.LISTED * len(names)):
        today = f"{len(listed)} of {len(names)}"
        return links.refute(candidate, f"{rule.then} does not list these files today: only {today}")
    is_complete = len(listed) >= max(weights.LONG_LIST, weights.COMPLETE * len(names))
    if record.bound < weights.RECIPE_BOUND and not is_complete:
        return links.refute(candidate, f"too many counter-examples, or too few cases: {record}")
    sizes = [len(trace.paths) for trace in traces.newest_first(record.held)]
    if record.hits < weights.FEW and min(sizes) > weights.CROWD:
        return links.refute(candidate, "a few large features touched both, which may be chance")
    added = (p for trace in traces.newest_first(record.held) for p in trace.added if rule.target(p))
    if _VERSION.search(stem_in(rule.when, next(added)) or ""):
        return links.refute(candidate, "these files are named after versions: a release adds them")
    if links.may_be_generated(rule.then, text, material):
        return links.refute(candidate, f"{rule.then} may be generated")
    fresh = freshness(record.held.bit_length(), traces) ** weights.REGISTRY_AGEING
    return links.confirm(candidate, _why(rule, listed), weights.REGISTRY * fresh, traces)


def _own_section(rule: Rule, text: str) -> str:
    """Pages of other folders may have the same names."""
    parts = links.place(rule.when).split("/")[1:]
    for tail in ("/".join(parts[n:]) for n in range(len(parts) - 1)):
        if len(lines := [line for line in text.split("\n") if tail in line]) >= weights.SUPPORT:
            return "\n".join(lines)
    return text


def _sample(rule: Rule, traces: Traces) -> list[str]:
    """The names of some of today's files of this kind."""
    paths = filter(rule.target, traces.tracked_under(links.place(rule.when)))
    stems = (_own_name(rule, path, traces) for path in paths)
    names = sorted({stem for stem in stems if not _ENTRY_POINT.fullmatch(stem)})
    return names[:: len(names) // weights.LISTED_SAMPLE + 1]


def _own_name(rule: Rule, path: str, traces: Traces) -> str:
    """`user_row.go` goes by `user`, unless there is a `user.go`, which that name would mean."""
    stem, ending = roles.name(stem_in(rule.when, path) or ""), roles.extension(path)
    is_taken = f"{roles.folder(path)}{stem}{ending}" in traces.files and "*/" not in rule.when
    return roles.name(path).removesuffix(ending) if is_taken else stem


def _why(rule: Rule, listed: dict[str, str]) -> str:
    lines = (line.rstrip(" ,;{") for line in listed.values())
    quotable = sorted(filter(_QUOTABLE.fullmatch, lines), key=len)
    example = ""
    if len(quotable) > len(listed) / 2:  # or else those that are may be no entries at all
        example = f", such as {code(quotable[len(quotable) // 2])} in {code(rule.then)}"
    return f"Each has an entry of its own{example}, so adding only the file leaves it unlisted."


def _generalise(candidates: Sequence[Candidate], material: Material) -> Iterator[Revision]:
    """Bundling waits for the wider rules to be tested, so that each trigger ends with one rule."""
    singles = [c for c in candidates if len(c.rules) == 1]
    covered = dict(_covered(singles))
    for narrow, wide in covered.items():
        yield drop(narrow, f"a case of a wider rule: {wide.text}")
    left = [candidate for candidate in singles if candidate not in covered]
    wider = list(_widened(left, material.traces))
    revisions = wider or list(links.bundle(left, _draft, material.traces))
    yield from revisions
    if not revisions:
        modules = list(filter(_is_own_module, left))
        for candidate in modules:
            yield drop(candidate, "goes without saying: the compiler sends you to that file")
        yield from _repeats([c for c in candidates if c not in covered and c not in modules])


def _repeats(candidates: Sequence[Candidate]) -> Iterator[Revision]:
    kept: list[Candidate] = []
    for candidate in sorted(candidates, key=lambda c: -c.merit):
        if twin := next((k for k in kept if _are_alike(k, candidate)), None):
            yield drop(candidate, f"nearly the same as a stronger rule: {twin.text}")
        else:
            kept.append(candidate)


def _are_alike(first: Candidate, second: Candidate) -> bool:
    """Whether they differ in one name, or send files of one type to the same targets."""
    one, other = first.rules[0], second.rules[0]
    if links.targets(first.rules) == links.targets(second.rules):
        return roles.extension(one.when) == roles.extension(other.when)
    ours, theirs = (set(re.split(r"[/.*]+", f"{r.when}/{r.then}".lower())) for r in (one, other))
    return len(ours - theirs) <= 1 and len(theirs - ours) <= 1


def _is_own_module(candidate: Candidate) -> bool:
    """Whether its target is where Rust declares the new file anyway. Nothing calls a test."""
    folder, target = links.place(candidate.rules[0].when), candidate.rules[0].then
    homes = (f"{folder[:-1]}.rs", *(f"{folder}{n}.rs" for n in ("mod", "lib", "main")))
    return target in homes and not roles.is_test(target)


def _widened(candidates: Sequence[Candidate], traces: Traces) -> Iterator[Revision]:
    """Recipes for several folders with one target become a recipe for their common parent."""
    narrow = (i for i in candidates if not (i.is_final or "**" in i.rules[0].when))
    families = groups.grouped(narrow, lambda i: (i.rules[0].then, roles.extension(i.rules[0].when)))
    for (target, extension), parts in families.items():
        folders = {links.place(part.rules[0].when) for part in parts}
        parent = roles.common_folder(folders)
        if len(folders) > 1 and parent and roles.name(parent[:-1]) not in roles.CONTAINERS:
            wider = Rule(f"{parent}**{extension}", target, "add")
            yield links.widen(parts, _draft([wider], traces))


def _covered(candidates: Sequence[Candidate]) -> Iterator[tuple[Candidate, Candidate]]:
    """Of recipes with one target, those whose commits another one explains as well."""
    for rivals in groups.grouped(candidates, lambda i: i.rules[0].then).values():
        kept: list[Candidate] = []
        for candidate in sorted(rivals, key=_breadth, reverse=True):
            held = candidate.fact(Tally).held
            if wide := next((other for other in kept if not held & ~other.fact(Tally).held), None):
                yield candidate, wide
            else:
                kept.append(candidate)


def _breadth(candidate: Candidate) -> tuple[int, int, int]:
    """Of two with the same commits, the one nearer its target says more, then the more exact."""
    rule = candidate.rules[0]
    near = roles.common_folder([links.place(rule.when), roles.folder(rule.then)])
    return candidate.fact(Tally).hits, len(near), len(rule.when)


MINER = Miner(NAME, _mine, _check, _generalise, word=_advice)
