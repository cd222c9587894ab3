"""Why linked files change together, as far as their text and their joint commits show."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from garden_tui.history.contents import Hunk
from garden_tui.learning import roles
from garden_tui.learning.insight import Insight, Revision, change
from garden_tui.learning.material import Material
from garden_tui.learning.phrases import code, listing
from garden_tui.learning.rules import Rule

_NAME = re.compile(
    r"\b[A-Za-z][a-z\d]*(?:[A-Z][a-z\d]+)+\b|\b[A-Za-z][A-Za-z\d]*(?:_[A-Za-z\d]+)+\b"
)
_GENERATED = re.compile(r"(?i)do not (edit|modify)|@generated|(auto-?|is |was |code )generated")


def give_reasons(insights: Sequence[Insight], material: Material) -> Iterator[Revision]:
    commits = [[e.commit for e in insight.evidence if e.commit][:5] for insight in insights]
    contents = material.snapshot.contents
    contents.patches([commit for some in commits for commit in some])
    for insight, some in zip(insights, commits, strict=True):
        why = _reason(insight.rules, contents.patches(some), material)
        yield change(insight, f"reason attached: {why}", why=why)


def _reason(rules: Sequence[Rule], patches: Sequence[Sequence[Hunk]], material: Material) -> str:
    texts = material.snapshot.read(name for rule in rules for name in (rule.when, rule.then))
    thens = sorted({rule.then for rule in rules})
    if made := [then for then in thens if _GENERATED.search(texts.get(then, "")[:500])]:
        return f"{listing(made)} is generated output: regenerate it rather than edit it."
    if all(roles.role(then) == "changelog" for then in thens):
        return "Changes here are recorded for users as they are made."
    shared = Counter(name for hunks in patches for name in sorted(_in_both(rules, hunks)))
    names = [name for name in shared if sum(name in text for text in texts.values()) > 1]
    if names:
        best = sorted(names, key=lambda name: (-shared[name], -len(name)))[:2]
        return f"The same names, such as {listing(best)}, have to agree on both sides."
    return f"A change on one side has nearly always needed one in {code(thens[0])}."


def _in_both(rules: Sequence[Rule], hunks: Sequence[Hunk]) -> set[str]:
    """The names that one commit added or removed on both sides of a rule."""
    paths = {hunk.path for hunk in hunks}
    pairs = [(path, then) for r in rules for path in paths if (then := r.target(path)) in paths]
    return {name for one, other in pairs for name in _moved(one, hunks) & _moved(other, hunks)}


def _moved(path: str, hunks: Sequence[Hunk]) -> set[str]:
    own = [hunk for hunk in hunks if hunk.path == path]
    before = _NAME.findall("\n".join(line for hunk in own for line in hunk.removed))
    after = _NAME.findall("\n".join(line for hunk in own for line in hunk.added))
    return set(before) ^ set(after)
