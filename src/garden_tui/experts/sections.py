"""What a section's name says about who may change it."""

import re

from garden_tui.experts.model import Mutability
from garden_tui.text.wording import slug

# In a stable section the curator corrects references, and changes only the fields named here.
STABLE_FIELDS: dict[str, tuple[str, ...]] = {
    "overview": (),
    "core_implementation": (),
    "key_operations": ("examples",),
    "decision_trees": ("observed_usage",),
    "patterns": ("real_examples",),
}
USUAL = (*STABLE_FIELDS, "safety_protocols", "best_practices", "known_issues")
OPEN_TO_ADDITIONS = ("patterns",)

_SAFETY = re.compile(r"(?<!type_)(?<!thread_)(?<!memory_)(?<!null_)(?<![^_])safety(?![^_])")
# `git_workflow` is knowledge about the project; `workflow` is how the expert itself works.
_OWN_WORKFLOW = re.compile(
    r"(\d+_)?((my|own|expert|agent|plan|build|improve|self_improve|question|review)_)*"
    r"workflows?(_(steps|instructions|rules))?"
)
_ONLY_SAFETY = re.compile(r"(\d+_)?(critical_)?safety(_(protocols?|rules|guidelines|first))?")


def is_safety(name: str) -> bool:
    return bool(_SAFETY.search(slug(name, "_")))


def is_protected(name: str) -> bool:
    return is_safety(name) or bool(_OWN_WORKFLOW.fullmatch(slug(name, "_")))


def is_protected_title(title: str) -> bool:
    """A file's title is often a project's name, so `Safety Scanner` protects nothing."""
    return any(words.fullmatch(slug(title, "_")) for words in (_ONLY_SAFETY, _OWN_WORKFLOW))


def mutability(name: str, is_yaml: bool) -> Mutability:
    if is_safety(name):
        return "immutable"
    is_stable = is_protected(name) or (is_yaml and slug(name, "_") in STABLE_FIELDS)
    return "stable" if is_stable else "mutable"
