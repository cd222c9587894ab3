"""Co-change: a change to one file needs a change to another."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from garden_tui import groups
from garden_tui.git import roles
from garden_tui.git.cochange import Traces
from garden_tui.git.rules import Rule, Tally, stem_in
from garden_tui.learning import weights
from garden_tui.learning.candidate import Candidate, Revision
from garden_tui.learning.material import Material
from garden_tui.learning.miners import links
from garden_tui.learning.miners.miner import Miner
from garden_tui.learning.miners.phrases import code, listing, template
from garden_tui.learning.miners.reasons import explain_links
from garden_tui.learning.ranking import freshness

NAME = "co-change"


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
    ours, theirs = roles.role(rule.when), roles.role(rule.then)
    if "lock" in (ours, theirs):
        return "tools keep lock files and vendored code in step"
    if "notes" in (ours, theirs):
        return "it is about the experts' own notes"
    if theirs == "changelog":
        return "nearly any change may touch the changelog"
    if rule.when.startswith(".github/") and rule.then.startswith(".github/"):
        return "workflows get the same upkeep at the same time"
    if "asset" in (ours, theirs):
        return "pictures and snapshots are made by tools"
    are_namesakes = "*" in rule.then or roles.stem(rule.when) == roles.stem(rule.then)
    if "test" in (ours, theirs) and are_namesakes:
        return "a file and its own test"
    if theirs == "test" and roles.has_test_cases(rule.then):
        return "running the tests shows which of them need a change"
    if "*" in rule.when and stem_in(rule.when, rule.then):
        return "a folder whose files are all written at once"
    if ours in ("test", "docs", "changelog") and theirs != ours:
        return "it runs backwards: tests and docs follow the code"
    return ""


def _check(candidates: Sequence[Candidate], material: Material) -> Iterator[Revision]:
    likely = (c.rules[0].when for c in candidates if c.fact(Tally).bound >= weights.PAIR_BOUND)
    texts = material.snapshot.read(likely)
    for candidate in candidates:
        text, then = texts.get(candidate.rules[0].when, ""), candidate.rules[0].then
        is_schema = roles.is_schema(text) and roles.role(then) != "config"
        is_output = is_schema or roles.is_generated(text)
        why = "it runs backwards: a generated file or a schema follows its source"
        yield _tested(replace(candidate, obvious=why) if is_output else candidate, material.traces)


def _tested(candidate: Candidate, traces: Traces) -> Revision:
    record = candidate.fact(Tally)
    bystanders = links.bystanders(candidate, traces) if record.bound >= weights.PAIR_BOUND else 0
    if record.bound < (weights.PAIR_BOUND if bystanders <= weights.CROWD else weights.CROWD_BOUND):
        return links.refute(candidate, f"too many counter-examples, or too few cases: {record}")
    if (lately := record.latest(weights.RECENT)).share < weights.RECENT_SHARE:
        return links.refute(candidate, f"the habit has faded: lately it {lately}")
    worth = max(map(_surprise, candidate.rules)) / (1 + bystanders * weights.PAIR_BYSTANDER)
    return links.confirm(candidate, worth * freshness(record.held.bit_length(), traces), traces)


def _surprise(rule: Rule) -> float:
    """A factor on the rank: the harder a link is to guess, the higher."""
    if "*" in rule.then:
        return weights.TWINS
    return weights.ONE_LANGUAGE if roles.extension(rule.when) == roles.extension(rule.then) else 1


def _generalise(candidates: Sequence[Candidate], material: Material) -> Iterator[Revision]:
    traces, left = material.traces, list(candidates)
    for wider_rule in (_mirror, _whole_folder):
        pairs = (i for i in left if not i.is_final and "*" not in i.rules[0].when)
        shapes = groups.grouped(pairs, lambda i: wider_rule(i.rules[0]))  # noqa: B023
        for rule, parts in shapes.items():
            if len(parts) >= weights.SIBLINGS:
                yield links.widen(parts, _draft([rule], traces))
                claims = {part.claim for part in parts}
                left = [candidate for candidate in left if candidate.claim not in claims]
    yield from links.bundle((i for i in left if "*" not in i.rules[0].then), _draft, traces)


def _mirror(rule: Rule) -> Rule | None:
    """`en/guide/a.md` and `ja/guide/a.md` are a case of `en/**.md` and `ja/**.md`."""
    ours, theirs = (re.search(r"([._-](test|spec))?(\.[^/]*)?$", p) for p in (rule.when, rule.then))
    assert ours and theirs
    bodies = rule.when[: ours.start()], rule.then[: theirs.start()]
    ends = zip(*(reversed(body.split("/")) for body in bodies), strict=False)
    shared = [one for one, _ in takewhile(lambda pair: pair[0] == pair[1], ends)]
    if not (stem := "/".join(reversed(shared))):
        return None
    when, then = (body.removesuffix(stem) for body in bodies)
    return Rule(f"{when}**{ours[0]}", f"{then}**{theirs[0]}")


def _whole_folder(rule: Rule) -> Rule | None:
    folder, extension = roles.folder(rule.when), roles.extension(rule.when)
    return Rule(f"{folder}*{extension}", rule.then) if folder and extension else None


MINER = Miner(NAME, _mine, _check, _generalise, explain_links, word=_advice)
