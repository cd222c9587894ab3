"""Why linked files change together, as far as their text and their joint commits show."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, filterfalse

from garden_tui.git import roles
from garden_tui.git.commits import Commit
from garden_tui.git.contents import Patch
from garden_tui.git.rules import Rule, stem_in
from garden_tui.learning import weights
from garden_tui.learning.candidate import Candidate, Revision, change, drop
from garden_tui.learning.material import Material
from garden_tui.learning.miners.links import targets
from garden_tui.learning.miners.phrases import code, listing, squashed
from garden_tui.text.code import IMPORT

_NAME = re.compile(
    r"\b[A-Za-z][a-z\d]*(?:[A-Z][a-z\d]+)+\b"
    r"|\b[A-Za-z][A-Za-z\d]*(?:[_-][A-Za-z][A-Za-z\d]*|_\d+)+\b"
)
_VERSION = re.compile(r"(?<![\d.])\d+\.\d+\.\d+\b")
_LINE = re.compile(r"\S.{18,}")
_COMMAND = re.compile(r"`(\w[\w./-]* [^`\n]{2,60})`")
_QUOTABLE = re.compile(r"[^`]{3,70}")


def explain_recipes(candidates: Sequence[Candidate], material: Material) -> Iterator[Revision]:
    texts = material.snapshot.read(path for candidate in candidates for path in candidate.paths)
    for candidate, commits, patches in _with_joint_commits(candidates, material):
        added = [_added(commit, material) for commit in commits]
        cases = [case for case in zip(added, patches, strict=True) if case[1]]
        entries = {
            then: [_entries(candidate.rules, then, *case) for case in cases]
            for then in targets(candidate.rules)
        }
        listed = {then: list(chain(*found)) for then, found in entries.items() if _mostly(found)}
        why = _by_role(candidate, texts) or (_by_registry(listed, texts) if listed else None)
        if _mostly([any(map(_VERSION.search, paths)) for paths in added]):
            yield drop(candidate, "these files are named after versions: releasing writes them")
        else:
            yield _explained(candidate, why, patches)


def explain_links(candidates: Sequence[Candidate], material: Material) -> Iterator[Revision]:
    texts = material.snapshot.read(path for candidate in candidates for path in candidate.paths)
    for candidate, _, patches in _with_joint_commits(candidates, material):
        why = _by_role(candidate, texts) or _by_copies(candidate.rules, patches, texts)
        names = None if why else _by_names(candidate.rules, patches, texts)
        if names and all(map(_is_in_one_language, candidate.rules)):
            yield drop(candidate, "goes without saying: a caller follows what it calls")
        else:
            yield _explained(candidate, why or names, patches)


def _is_in_one_language(rule: Rule) -> bool:
    is_code = roles.role(rule.when) == "code"
    return is_code and roles.extension(rule.when) == roles.extension(rule.then)


def _with_joint_commits(
    candidates: Sequence[Candidate], material: Material
) -> Iterator[tuple[Candidate, list[Commit], list[Patch]]]:
    by_sha, most = material.history.by_sha, weights.JOINT_COMMITS
    joint = [[by_sha[e.commit] for e in i.evidence if e.commit][:most] for i in candidates]
    material.patches([commit for commits in joint for commit in commits])  # fills the cache
    for candidate, commits in zip(candidates, joint, strict=True):
        yield candidate, commits, [_as_of_today(p, material) for p in material.patches(commits)]


def _added(commit: Commit, material: Material) -> list[str]:
    return [material.moves.get(c.path, c.path) for c in commit.changes if c.status == "A"]


def _as_of_today(patch: Patch, material: Material) -> Patch:
    return tuple(hunk._replace(path=material.moves.get(hunk.path, hunk.path)) for hunk in patch)


def _explained(candidate: Candidate, why: str | None, patches: Sequence[Patch]) -> Revision:
    if not why and all(roles.role(r.then) == "docs" != roles.role(r.when) for r in candidate.rules):
        why = "The docs describe this part, and have been kept up to date change by change."
    if why:
        return change(candidate, f"reason attached: {why}", why=why)
    if any(patches):
        return drop(candidate, "its commits show no reason for it")
    habit = "Nearly every such commit has needed that."
    return change(candidate, "this clone lacks the patches that would show why", why=habit)


def _mostly(outcomes: Sequence[object]) -> bool:
    return sum(map(bool, outcomes)) > len(outcomes) / 2


def _entries(rules: Sequence[Rule], registry: str, new: list[str], patch: Patch) -> list[str]:
    """The lines by which a commit wrote a new file into the registry."""
    own = (hunk for hunk in patch if hunk.path == registry)
    others = (path for path in new if path != registry)
    stems = [stem for path in others for rule in rules if (stem := stem_in(rule.when, path))]
    names = [squashed(roles.stem(stem)) for stem in stems]
    lines = (line.strip() for hunk in own for line in hunk.added)
    return [line for line in lines if any(name in squashed(line) for name in names)]


def _by_registry(entries: dict[str, list[str]], texts: dict[str, str]) -> str:
    if all(roles.role(then) == "docs" for then in entries):
        return "Each one is listed there by name, and readers will not find one that is left out."
    live = (line.rstrip(" ,;{") for p in entries for line in entries[p] if line in texts[p])
    shortest = min(filter(_QUOTABLE.fullmatch, live), key=len, default="")
    example = f", as in {code(shortest)}" if shortest else ""
    return f"Each one is listed there by name{example}, and a new one is left out until it is."


def _by_role(candidate: Candidate, texts: dict[str, str]) -> str | None:
    rules = candidate.rules
    if generated := [then for then in targets(rules) if roles.is_generated(texts.get(then, ""))]:
        verb = "is" if len(generated) == 1 else "are"
        command = _COMMAND.search(texts[generated[0]][:500])
        remedy = f"run {code(command[1])}" if command else "regenerate"
        return f"{listing(generated)} {verb} generated: {remedy} rather than edit by hand."
    if "*" in rules[0].then:
        return "Each of these files has a twin of the same name, and the two have to agree."
    return None


def _by_copies(
    rules: Sequence[Rule], patches: Sequence[Patch], texts: dict[str, str]
) -> str | None:
    if _mostly([_on_both_sides(_VERSION, rules, patch) for patch in patches]):
        return "The same version numbers are written out in each, and would drift apart."
    are_alike = all(_are_alike(texts.get(r.when, ""), texts.get(r.then, "")) for r in rules)
    if are_alike or _mostly([len(_on_both_sides(_LINE, rules, p)) > 1 for p in patches]):
        return "They hold copies of the same lines, so a change to one alone leaves a copy behind."
    return None


def _are_alike(one: str, other: str) -> bool:
    ours, theirs = set(_LINE.findall(one)), set(_LINE.findall(other))
    return len(ours & theirs) > weights.COPIES * max(len(ours), len(theirs))


def _by_names(rules: Sequence[Rule], patches: Sequence[Patch], texts: dict[str, str]) -> str | None:
    by_commit = [sorted(_on_both_sides(_NAME, rules, patch)) for patch in patches]
    shared = Counter(name for names in by_commit for name in names)
    sides = [[texts[path] for path in (r.when, r.then) if path in texts] for r in rules]
    live = [name for name in shared if any(all(name in text for text in s) for s in sides)]
    if not (live and _mostly(by_commit)):
        return None
    examples = listing(sorted(live, key=lambda name: (-shared[name], -len(name)))[:2])
    if all(roles.role(rule.then) == "docs" != roles.role(rule.when) for rule in rules):
        return f"The docs describe by name what is defined there, such as {examples}."
    return f"Names such as {examples} are written out in each, and have to match."


def _on_both_sides(words: re.Pattern[str], rules: Sequence[Rule], patch: Patch) -> set[str]:
    paths = {hunk.path for hunk in patch}
    pairs = [(path, then) for r in rules for path in paths if (then := r.target(path)) in paths]
    return {w for a, b in pairs for w in _moved(words, a, patch) & _moved(words, b, patch)}


@lru_cache(maxsize=2000)
def _moved(words: re.Pattern[str], path: str, patch: Patch) -> set[str]:
    """The words that one commit added to this file or removed from it, outside imports."""
    own = [hunk for hunk in patch if hunk.path == path]
    before, after = (
        words.findall("\n".join(filterfalse(IMPORT.search, chain(*side))))
        for side in ([hunk.removed for hunk in own], [hunk.added for hunk in own])
    )
    return set(before) ^ set(after)
