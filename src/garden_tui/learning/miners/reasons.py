"""Why linked files change together, as far as their text and their joint commits show."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache

from garden_tui.history.commits import Commit
from garden_tui.history.contents import Hunk
from garden_tui.learning import roles
from garden_tui.learning.insight import Insight, Revision, change
from garden_tui.learning.material import Material
from garden_tui.learning.miners.linking import targets
from garden_tui.learning.phrases import listing, squashed
from garden_tui.learning.rules import Rule, stem_in

JOINT_COMMITS = 5
"""The latest ones, whose patches are read."""
UNEXPLAINED = 0.7
"""What is left of a rule's rank when nothing shows why it holds."""

_Patch = tuple[Hunk, ...]
_NAME = re.compile(
    r"\b[A-Za-z][a-z\d]*(?:[A-Z][a-z\d]+)+\b"
    r"|\b[A-Za-z][A-Za-z\d]*(?:[_-][A-Za-z][A-Za-z\d]*|_\d+)+\b"
)
_VERSION = re.compile(r"(?<![\d.])\d+\.\d+\.\d+\b")
_LINE = re.compile(r"\S.{18,}")


def explain_recipes(insights: Sequence[Insight], material: Material) -> Iterator[Revision]:
    texts = material.snapshot.read(path for insight in insights for path in insight.paths)
    for insight, commits, patches in _with_joint_commits(insights, material):
        cases = [case for case in zip(commits, patches, strict=True) if case[1]]
        registries = [
            then
            for then in targets(insight.rules)
            if _mostly([_registers(insight.rules, then, *case) for case in cases])
        ]
        why = _by_role(insight, texts) or _name_each(registries)
        yield _explained(insight, why, "New files of this kind have nearly always needed that.")


def explain_links(insights: Sequence[Insight], material: Material) -> Iterator[Revision]:
    texts = material.snapshot.read(path for insight in insights for path in insight.paths)
    for insight, _, patches in _with_joint_commits(insights, material):
        why = _by_role(insight, texts) or _by_content(insight.rules, patches, texts)
        yield _explained(insight, why, "A change on one side has nearly always needed the other.")


def _with_joint_commits(
    insights: Sequence[Insight], material: Material
) -> Iterator[tuple[Insight, list[Commit], list[_Patch]]]:
    by_sha = material.history.by_sha
    joint = [[by_sha[e.commit] for e in i.evidence if e.commit][:JOINT_COMMITS] for i in insights]
    material.patches([commit for commits in joint for commit in commits])  # in one go
    for insight, commits in zip(insights, joint, strict=True):
        yield insight, commits, material.patches(commits)


def _explained(insight: Insight, why: str | None, otherwise: str) -> Revision:
    if why:
        return change(insight, f"reason attached: {why}", why=why)
    rank = (insight.rank or insight.confidence) * UNEXPLAINED
    return change(insight, "its commits show no common cause", why=otherwise, rank=rank)


def _mostly(outcomes: Sequence[object]) -> bool:
    return sum(map(bool, outcomes)) > len(outcomes) / 2


def _name_each(registries: Sequence[str]) -> str | None:
    if not registries:
        return None
    verb = "names" if len(registries) == 1 else "name"
    return f"{listing(registries)} {verb} them one by one, so a new one is otherwise left out."


def _registers(rules: Sequence[Rule], registry: str, commit: Commit, patch: _Patch) -> bool:
    """Whether the commit wrote a new file's name into the registry. Folders may have moved."""
    own = (hunk for hunk in patch if roles.name(hunk.path) == roles.name(registry))
    written = squashed("\n".join(line for hunk in own for line in hunk.added))
    new = [change.path for change in commit.changes if change.status == "A"]
    stems = [stem for rule in rules for path in new if (stem := stem_in(rule.when, path))]
    return any(squashed(roles.stem(stem)) in written for stem in stems or new)


def _by_role(insight: Insight, texts: dict[str, str]) -> str | None:
    rules = insight.rules
    if generated := [then for then in targets(rules) if roles.is_generated(texts.get(then, ""))]:
        verb = "is" if len(generated) == 1 else "are"
        return f"{listing(generated)} {verb} generated: regenerate rather than edit by hand."
    if all(roles.role(rule.then) == "changelog" for rule in rules):
        return "Changes here are recorded for users as they are made."
    if "*" in rules[0].then:
        return "Each of these files has a twin of the same name, and the two have to agree."
    return None


def _by_content(
    rules: Sequence[Rule], patches: Sequence[_Patch], texts: dict[str, str]
) -> str | None:
    """What most of the joint commits changed on both sides."""
    if _mostly([_on_both_sides(_VERSION, rules, patch) for patch in patches]):
        return "They carry the same version numbers."
    if _mostly([len(_on_both_sides(_LINE, rules, patch)) > 1 for patch in patches]):
        return "They hold copies of the same text."
    by_commit = [sorted(_on_both_sides(_NAME, rules, patch)) for patch in patches]
    shared = Counter(name for names in by_commit for name in names)
    own = [texts[name] for rule in rules for name in (rule.when, rule.then) if name in texts]
    live = [name for name in shared if all(name in text for text in own)]
    if not (live and _mostly(by_commit)):
        return None
    examples = listing(sorted(live, key=lambda name: (-shared[name], -len(name)))[:2])
    if all(roles.role(rule.then) == "docs" != roles.role(rule.when) for rule in rules):
        return f"The docs describe by name what is defined there, such as {examples}."
    return f"They spell out the same names, such as {examples}, and these have to agree."


def _on_both_sides(words: re.Pattern[str], rules: Sequence[Rule], patch: _Patch) -> set[str]:
    paths = {hunk.path for hunk in patch}
    pairs = [(path, then) for r in rules for path in paths if (then := r.target(path)) in paths]
    return {
        w for one, other in pairs for w in _moved(words, one, patch) & _moved(words, other, patch)
    }


@lru_cache(maxsize=2000)
def _moved(words: re.Pattern[str], path: str, patch: _Patch) -> set[str]:
    """The words that one commit added to this file, or removed from it."""
    own = [hunk for hunk in patch if hunk.path == path]
    before = words.findall("\n".join(line for hunk in own for line in hunk.removed))
    after = words.findall("\n".join(line for hunk in own for line in hunk.added))
    return set(before) ^ set(after)
