"""Co-change: copies, and contracts between languages, where one side must follow the other."""

import re
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from itertools import chain, filterfalse, islice, takewhile

from garden_tui import groups
from garden_tui.git import roles
from garden_tui.git.cochange import Traces
from garden_tui.git.contents import Patch
from garden_tui.git.rules import Rule, Tally, tally
from garden_tui.learning import weights
from garden_tui.learning.candidate import Candidate, Revision
from garden_tui.learning.material import Material
from garden_tui.learning.miners import handwork, links
from garden_tui.learning.miners.miner import Miner
from garden_tui.learning.miners.phrases import code, listing, template
from garden_tui.learning.ranking import freshness
from garden_tui.library import manifests
from garden_tui.text.code import IMPORT

NAME = "co-change"

_NAME = re.compile(
    r"\b[A-Za-z][a-z\d]*(?:[A-Z][a-z\d]+)+\b"
    r"|\b[A-Za-z][A-Za-z\d]*(?:_[A-Za-z\d]+)+\b"
)
_LINE = re.compile(r"\S.{18,}")
_VARIANT = re.compile(r"(^|/)(template|starter|example)-[^/]{1,80}/")
_VERSIONED = re.compile(r"\d\.\d[^/]{0,40}/")
_GENERATES = re.compile(r"(?i)generat|codegen|\.(proto|graphql|thrift|prisma|capnp|fbs)$")
_TOOL_SETTINGS = re.compile(r"^\.|\.config\.|^[jt]sconfig")
_FAMILIES = (r"[cm]?[jt]sx?|vue|svelte|astro|s?css|html", r"[ch](pp|xx)?|cc|mm?", r"java|kts?")
"""The endings of files that one compiler or bundler sees together."""
_COPIES = "They hold copies of the same lines, so a change to one alone leaves a copy behind."


def frequent_pairs(
    traces: Traces, among: Container[str], support: int, share: float
) -> Iterator[Rule]:
    """For each file `among` these, the files that came along so often, and in such a share."""
    for path, commits in sorted(traces.changed.items()):
        if path in among and (changes := commits.bit_count()) >= support:
            together = traces.companions(path).items()
            often = (other for other, n in together if n >= support and n / changes >= share)
            yield from (Rule(path, other) for other in sorted(often))


def _mine(material: Material) -> Iterator[Candidate]:
    traces = material.traces
    for rule in frequent_pairs(traces, traces.files, weights.SUPPORT, 0.5):
        if rule.then in traces.files:
            yield _draft([rule], traces)


def _draft(rules: Sequence[Rule], traces: Traces) -> Candidate:
    obvious = _obvious(rules[0]) if len(rules) == 1 else ""
    return links.linked(NAME, rules, _advice(rules), obvious, traces)


def _advice(rules: Sequence[Rule]) -> str:
    whens, thens = links.triggers(rules), links.targets(rules)
    if set(whens) & set(thens):
        names = sorted({*whens, *thens})
        others = "the other" if len(names) == 2 else "the others"
        if whens == names:
            return f"When you change {listing(names, 'or')}, also update {others}."
        rest = [name for name in thens if name not in whens]
        return f"When you change {listing(whens, 'or')}, keep them and {listing(rest)} in step."
    if "*" in thens[0]:
        when, then = (code(template(name)) for name in (whens[0], thens[0]))
        return f"When you change {when}, also update {then}."
    return f"When you change {listing(whens, 'or')}, also update {listing(thens)}."


def _obvious(rule: Rule) -> str:
    kinds = {roles.role(rule.when), roles.role(rule.then)}
    if kinds & {"lock", "asset"}:
        return "tools keep lock files, vendored code and pictures in step"
    if kinds & {"notes", "changelog"}:
        return "nearly any change may touch the changelog, or the experts' own notes"
    if "test" in kinds:
        return "running the tests shows which of them need a change"
    if rule.when.startswith(".github/") and rule.then.startswith(".github/"):
        return "workflows get the same upkeep at the same time"
    if manifests.kind_of(rule.when) and manifests.kind_of(rule.then):
        return "packages get their upgrades at the same time"
    if all(_TOOL_SETTINGS.search(roles.name(path)) for path in (rule.when, rule.then)):
        return "each package has its own settings, which get the same upkeep"
    if roles.is_under(rule.when, roles.SAMPLES) or _VARIANT.search(rule.when):
        return "examples and starter templates follow the code"
    if _VERSIONED.search(rule.when) or _VERSIONED.search(rule.then):
        return "a release makes the copies for each version"
    return ""


def _check(candidates: Sequence[Candidate], material: Material) -> Iterator[Revision]:
    """A link that stands is still only a lead, unless people keep both sides by hand."""
    revisions = list(_tested(candidates, material))
    sides = {
        new.claim: [*chain(*_pairs(new.rules[0], material.traces))]
        for revision in revisions
        for new in revision.new
        if new.why and not (new.lead or new.obvious)
    }
    doubts = handwork.doubts(chain(*sides.values()), material)

    def doubted(new: Candidate) -> Candidate:
        doubt = next((doubts[path] for path in sides.get(new.claim, ()) if path in doubts), "")
        return replace(new, lead=doubt) if doubt else new

    return (revision._replace(new=tuple(map(doubted, revision.new))) for revision in revisions)


def _tested(candidates: Sequence[Candidate], material: Material) -> Iterator[Revision]:
    traces, held = material.traces, []
    for candidate in candidates:
        record = candidate.fact(Tally)
        if record.bound < weights.PAIR_BOUND or record.share < weights.PAIR_SHARE:
            yield links.refute(candidate, f"too many counter-examples, or too few cases: {record}")
        elif (lately := record.latest(weights.RECENT)).share < weights.RECENT_SHARE:
            yield links.refute(candidate, f"the habit has faded: lately it {lately}")
        elif candidate.obvious:
            yield links.confirm(candidate, "", 0, traces)
        else:
            held.append((candidate, _pairs(candidate.rules[0], traces)))
    texts = material.snapshot.read(path for _, pairs in held for pair in pairs for path in pair)
    contracts = []
    for candidate, pairs in held:
        rule = candidate.rules[0]
        if doubt := _by_a_tool(pairs, texts, material):
            yield _lead(candidate, doubt, traces)
        elif pairs and all(_are_copies(texts[one], texts[other]) for one, other in pairs):
            if tally([Rule(rule.then, rule.when)], traces).share >= weights.PAIR_SHARE:
                yield _confirmed(candidate, _COPIES, traces)
            else:
                yield links.refute(candidate, "it runs backwards: this copy only catches up")
        elif "*" in rule.when:
            yield links.refute(candidate, "not all of these files are copies")
        elif why := _no_contract(rule):
            yield links.confirm(replace(candidate, obvious=why), "", 0, traces)
        else:
            contracts.append(candidate)
    yield from _check_contracts(contracts, texts, material)


def _pairs(rule: Rule, traces: Traces) -> list[tuple[str, str]]:
    """Some of today's files that the rule links."""
    pairs = ((path, rule.target(path)) for path in traces.tracked_under(links.place(rule.when)))
    live = ((path, other) for path, other in pairs if other and other in traces.files)
    return list(islice(live, weights.RECENT))


def _by_a_tool(pairs: list[tuple[str, str]], texts: dict[str, str], material: Material) -> str:
    for path in chain(*pairs):
        if links.may_be_generated(path, texts[path], material):
            return f"{path} may be generated, or a generator"
    return ""


def _are_copies(one: str, other: str) -> bool:
    ours, theirs = set(_LINE.findall(one)), set(_LINE.findall(other))
    return len(ours & theirs) >= max(weights.COPIES * max(len(ours), len(theirs)), weights.SUPPORT)


def _no_contract(rule: Rule) -> str:
    endings = [roles.extension(path)[1:] for path in (rule.when, rule.then)]
    if roles.role(rule.when) != "code" or roles.is_declaration(rule.when):
        return "it runs backwards: docs, settings and declarations follow the code"
    if roles.role(rule.then) == "docs":
        return "docs follow the code"
    is_one_language = any(all(re.fullmatch(f, end) for end in endings) for f in _FAMILIES)
    if (is_one_language or len(set(endings)) == 1) and not roles.is_declaration(rule.then):
        return "a caller follows what it calls"
    return ""


def _check_contracts(
    candidates: Sequence[Candidate], texts: dict[str, str], material: Material
) -> Iterator[Revision]:
    """Most joint commits must write the same names into both files, where they still stand."""
    traces = material.traces
    joint = [traces.commits(c.fact(Tally).held)[: weights.JOINT_COMMITS] for c in candidates]
    material.patches(list(chain(*joint)))  # fills the cache
    for candidate, commits in zip(candidates, joint, strict=True):
        sides = candidate.rules[0].when, candidate.rules[0].then
        moved = [
            set.intersection(*(_moved(path, patch, material) for path in sides))
            for patch in material.patches(commits)
        ]
        shared = Counter(
            n for n in chain(*map(sorted, moved)) if all(n in texts[path] for path in sides)
        )
        if len(shared) > 1 and sum(map(bool, moved)) > len(moved) / 2:
            names = sorted(shared, key=lambda name: (-shared[name], -len(name)))[:2]
            if _is_bridged(sides, names, material):
                yield _lead(candidate, "a script or generated code may carry these names", traces)
            else:
                why = f"Both spell out names such as {listing(names)}"
                why += ", so changing one alone breaks the match."
                yield _confirmed(candidate, why, traces)
        else:
            yield _lead(candidate, "its commits show no reason for it", traces)


def _is_bridged(sides: Sequence[str], names: Sequence[str], material: Material) -> bool:
    """Whether a generator may stand between the two, after which a compiler sees to the rest."""
    if any(roles.is_under(path, links.SCRIPTS) or _GENERATES.search(path) for path in sides):
        return True
    outputs = [p for p in material.generators.outputs if roles.role(p) == "code"]
    return any(name in text for text in material.snapshot.read(outputs).values() for name in names)


def _lead(candidate: Candidate, doubt: str, traces: Traces) -> Revision:
    return _confirmed(replace(candidate, lead=doubt), "They usually change together.", traces)


def _moved(path: str, patch: Patch, material: Material) -> set[str]:
    """The names that one commit added to this file or removed from it, outside imports."""
    own = [hunk for hunk in patch if material.moves.get(hunk.path, hunk.path) == path]
    before, after = (
        _NAME.findall("\n".join(filterfalse(IMPORT.search, chain(*side))))
        for side in ([hunk.removed for hunk in own], [hunk.added for hunk in own])
    )
    return set(before) ^ set(after)


def _confirmed(candidate: Candidate, why: str, traces: Traces) -> Revision:
    fresh = freshness(candidate.fact(Tally).held.bit_length(), traces)
    return links.confirm(candidate, why, fresh, traces)


def _generalise(candidates: Sequence[Candidate], material: Material) -> Iterator[Revision]:
    """Copies in twin folders become one rule, and so do links between the same few files."""
    traces, pairs = material.traces, [c for c in candidates if "*" not in c.rules[0].when]
    copies = (c for c in pairs if c.why == _COPIES and not c.is_final)
    for rule, parts in groups.grouped(copies, lambda c: _mirror(c.rules[0])).items():
        if len(parts) >= weights.SUPPORT:
            yield links.widen(parts, _draft([rule], traces))
            pairs = [candidate for candidate in pairs if candidate not in parts]
    for alike in groups.grouped(pairs, lambda c: c.why == _COPIES).values():
        yield from links.bundle(alike, _draft, traces)


def _mirror(rule: Rule) -> Rule | None:
    """`app/ui/a.js` and `site/ui/a.js` are a case of `app/**.js` and `site/**.js`."""
    ends = zip(*(reversed(path.split("/")) for path in (rule.when, rule.then)), strict=False)
    shared = [one for one, _ in takewhile(lambda pair: pair[0] == pair[1], ends)]
    tail, ending = "/".join(reversed(shared)), roles.extension(rule.when)
    when, then = (path.removesuffix(tail) for path in (rule.when, rule.then))
    return Rule(f"{when}**{ending}", f"{then}**{ending}") if tail and when and then else None


MINER = Miner(NAME, _mine, _check, _generalise, word=_advice)
