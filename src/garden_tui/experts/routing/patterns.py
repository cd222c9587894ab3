"""What kind of work a request asks for, from its wording."""

import re
from typing import Literal

Pattern = Literal["A", "B", "C", "D", "E"]

STEPS: dict[Pattern, tuple[str, ...]] = {
    "A": ("question",),
    "B": ("build",),
    "C": ("plan", "approval", "build"),
    "D": ("plan", "approval", "build", "improve"),
    "E": ("improve",),
}

_POLITE = re.compile(
    r"(?i)^\W*((please|kindly|let'?s|(can|could|would|will) you|i (want|need) to) )+"
)
_ASKS = (
    r"(how|what|why|which|who|is|are|does|did|should|can|could|would|do (i|we|you))\b"
    r"|(when|where) (is|are|was|were|do|does|did|should|can|will|would|to)\b"
    r"|(explain|describe|tell me|show me)\b"
)
_EXACT = r"\blines? \d+|\.\w+:\d+|\b(typos?|misspel\w+|spelling)\b"
_SWEEPING = r"\b(all|every|everywhere|across|throughout)\b"
_KNOWLEDGE = r"(expertise|experts?|knowledge)(?!\w| base)"
_SWAP = r"(rename|set|change|replace) (\S+ ){1,6}(to|with) \S+( in \S+)?$"
_CAPABILITY = "feature|workflow|system|integration|pipeline|service|capability|framework|support"

# The first that matches the start of the request decides.
_RULES: tuple[tuple[Pattern, str], ...] = (
    ("A", _ASKS),
    ("E", rf"(update|refresh|improve|sync|revise) (\S+ ){{0,3}}{_KNOWLEDGE}"),
    ("E", r"(self.improve|learn from|(capture|record|extract) (\S+ ){0,2}(learnings|lessons))\b"),
    ("D", r"(implement|introduce|design|develop|integrate|build (a|an|the|out)|set up)\b"),
    ("B", rf"(?!.*{_SWEEPING})(?=.{{,160}}$).*({_EXACT})"),
    ("B", rf"(?!.*{_SWEEPING})(bump|{_SWAP})"),
    ("B", r"(remove|delete) (the |an? )?(unused|stray|trailing|duplicate) .* (in|from) \S+\.\w+$"),
    ("D", rf"(add|create) (an? )?(new |((?!(on|to|for|in|about) )\S+ ){{0,3}}({_CAPABILITY})\b)"),
)


def classify(request: str) -> Pattern:
    text = " ".join(request.split())
    bare = _POLITE.sub("", text)
    if bare == text and text.endswith("?"):
        return "A"
    return next((pattern for pattern, rule in _RULES if re.match(rule, bare, re.I)), "C")
