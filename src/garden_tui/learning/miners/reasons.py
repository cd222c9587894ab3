"""Why linked files change together, as far as their text and their joint commits show."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache

from garden_tui.history.contents import Hunk
from garden_tui.learning import roles
from garden_tui.learning.insight import Insight, Revision, change
from garden_tui.learning.material import Material
from garden_tui.learning.phrases import listing
from garden_tui.learning.rules import Rule

JOINT_COMMITS = 5
"""The latest ones, whose patches are read."""
UNEXPLAINED = 0.75
"""What is left of a link's rank when nothing shows why it holds."""

_NAME = re.compile(
    r"\b[A-Za-z][a-z\d]*(?:[A-Z][a-z\d]+)+\b|\b[A-Za-z][A-Za-z\d]*(?:_[A-Za-z\d]+)+\b"
)
_VERSION = re.compile(r"(?<![\d.])\d+\.\d+\.\d+\b")


def give_reasons(insights: Sequence[Insight], material: Material) -> Iterator[Revision]:
    by_sha = material.history.by_sha
    joint = [[by_sha[e.commit] for e in i.evidence if e.commit][:JOINT_COMMITS] for i in insights]
    material.patches([commit for commits in joint for commit in commits])
    texts = material.snapshot.read(path for insight in insights for path in insight.paths)
    for insight, commits in zip(insights, joint, strict=True):
        made = {path for path in insight.paths if roles.is_generated(texts.get(path, ""))}
        patches = material.patches(commits)
        if why := _by_role(insight.rules, made) or _by_content(insight.rules, patches, texts):
            yield change(insight, f"reason attached: {why}", why=why)
        else:
            why = "A change on one side has nearly always needed a change on the other."
            rank = (insight.rank or insight.confidence) * UNEXPLAINED
            yield change(insight, "its commits show no common cause", why=why, rank=rank)


def _by_role(rules: Sequence[Rule], generated: set[str]) -> str | None:
    if generated:
        verb = "is" if len(generated) == 1 else "are"
        return (
            f"{listing(sorted(generated))} {verb} generated: regenerate rather than edit by hand."
        )
    if all(roles.role(rule.then) == "changelog" for rule in rules):
        return "Changes here are recorded for users as they are made."
    if "*" in rules[0].then:
        return "Each of these files has a twin of the same name that mirrors it."
    return None


def _by_content(
    rules: Sequence[Rule], patches: Sequence[tuple[Hunk, ...]], texts: dict[str, str]
) -> str | None:
    """What most of the joint commits changed on both sides."""
    if sum(bool(_on_both_sides(_VERSION, rules, hunks)) for hunks in patches) > len(patches) / 2:
        return "They carry the same version numbers."
    by_commit = [sorted(_on_both_sides(_NAME, rules, hunks)) for hunks in patches]
    shared = Counter(name for names in by_commit for name in names)
    own = [texts[name] for rule in rules for name in (rule.when, rule.then) if name in texts]
    live = [name for name in shared if all(name in text for text in own)]
    if not live or sum(map(bool, by_commit)) < len(patches) / 2:
        return None
    examples = listing(sorted(live, key=lambda name: (-shared[name], -len(name)))[:2])
    if all(roles.role(rule.then) == "docs" != roles.role(rule.when) for rule in rules):
        return f"What is defined in one is documented by name in the other, such as {examples}."
    return f"They spell out the same names, such as {examples}, and these have to agree."


def _on_both_sides(
    words: re.Pattern[str], rules: Sequence[Rule], hunks: tuple[Hunk, ...]
) -> set[str]:
    paths = {hunk.path for hunk in hunks}
    pairs = [(path, then) for r in rules for path in paths if (then := r.target(path)) in paths]
    return {
        w for one, other in pairs for w in _moved(words, one, hunks) & _moved(words, other, hunks)
    }


@lru_cache(maxsize=2000)
def _moved(words: re.Pattern[str], path: str, hunks: tuple[Hunk, ...]) -> set[str]:
    """The words that one commit added to this file, or removed from it."""
    own = [hunk for hunk in hunks if hunk.path == path]
    before = words.findall("\n".join(line for hunk in own for line in hunk.removed))
    after = words.findall("\n".join(line for hunk in own for line in hunk.added))
    return set(before) ^ set(after)
