"""Lint rules that the project has switched on, and that Claude's code keeps breaking."""

import re
from collections import defaultdict
from collections.abc import Iterator

from garden_tui.learning import weights
from garden_tui.learning.candidate import Candidate
from garden_tui.learning.transcripts.sightings import (
    ORIGIN,
    SessionGround,
    Sighting,
    in_sessions,
    sessions_in,
)

_FINDING = re.compile(
    r"\S+\.go:\d+:\d+: .* \((\w+)\)$"  # golangci-lint
    r"|\s+\d+:\d+\s+error\s.*\s(?:\S+/)?([a-z]+(?:-[a-z]+)+|eqeqeq)$"  # ESLint
    r"|.*\S:\d+:\d+ lint/\w+/(\w+)"  # Biome
)
_CONFIGURATION = re.compile(r"\.golangci\.ya?ml|\.eslintrc.*|eslint\.config\.\w+|biome\.jsonc?")
_OFF = re.compile(r"\b(?:off|false|warn|disable|exclu\w+|overrides)\b|: *\[?0")
_SCRIPTS = ("**/*.{ts,tsx,js,jsx}",)
# Only rules that ask for a way of writing. Others report slips, which no instruction prevents.
_GO = {
    "errcheck": "Handle every returned error, and assign none to `_`",
    "wrapcheck": "Wrap errors from other packages with `%w` before returning them",
    "errorlint": "Compare errors with `errors.Is` or `errors.As`, and wrap them with `%w`",
    "err113": "Wrap a declared error, instead of making a new one where it is returned",
    "nilerr": "To return nil after an error on purpose, add `//nolint:nilerr` with the reason",
    "noctx": "Use the calls that take a context, such as `exec.CommandContext`",
    "forcetypeassert": "Check each type assertion with `v, ok :=`",
    "paralleltest": "Call `t.Parallel()` in each test",
    "thelper": "Start each test helper with `t.Helper()`",
    "godot": "End each top-level comment with a full stop",
    "gochecknoglobals": "Declare no package-level variables",
}
_ANY, _BANG = (
    "Use a real type or `unknown`, never `any`",
    "Check for null, instead of asserting with `!`",
)
_TYPES = "Import types with `import type`"
_ADVICE = {
    **_GO,
    **dict.fromkeys(("no-explicit-any", "noExplicitAny"), _ANY),
    **dict.fromkeys(("no-non-null-assertion", "noNonNullAssertion"), _BANG),
    **dict.fromkeys(("consistent-type-imports", "useImportType"), _TYPES),
    **dict.fromkeys(("no-floating-promises", "noFloatingPromises"), "Await or `void` each promise"),
    "explicit-function-return-type": "Give each function a return type",
    "prefer-nullish-coalescing": "Write `??`, not `||`, for a default",
    "noForEach": "Loop with `for…of`, not `forEach`",
}


_SETTINGS = {"errcheck": "check-blank"}
"""Without this setting, the rule asks only for what anyone does."""


def lessons(ground: SessionGround) -> Iterator[Candidate]:
    found = _findings(ground)
    often = [r for r in found if r in _ADVICE and sessions_in(found[r]) >= weights.LINTED]
    files = {rule: file for rule in often if (file := _enabler(ground, _SETTINGS.get(rule, rule)))}
    for rule in sorted(files, key=lambda r: (-sessions_in(found[r]), r))[: weights.MOST_LINT_RULES]:
        seen, file = found[rule], files[rule]
        yield ground.lesson(
            f"{ORIGIN} lint {rule}",
            f"{_ADVICE[rule]}; the `{rule}` linter enforces it",
            f"{file} switches it on, and it failed after Claude's edits {in_sessions(seen)}",
            seen,
            weights.LINT_RANK,
            subjects=(rule,),
            scope=("**/*.go",) if rule in _GO else _SCRIPTS,
        )


def _findings(ground: SessionGround) -> dict[str, list[Sighting]]:
    """By rule. A finding that names a file counts only if the session had edited that file."""
    found = defaultdict(list)
    for conversation in ground.conversations:
        edited: set[str] = set()
        for call in conversation.calls:
            if call.is_edit:
                edited.add(call.path.rpartition("/")[2])
            for line in call.complaints if edited else ():
                is_ours = line[0] == " " or any(f"{name}:" in line for name in edited)
                if is_ours and (finding := _FINDING.match(line)):
                    sighting = Sighting(conversation.session, call.time, line.strip())
                    found[finding[finding.lastindex or 0]].append(sighting)
    return found


def _enabler(ground: SessionGround, rule: str) -> str:
    """The configuration at the root that names the rule, other than to switch it off."""
    names = sorted(filter(_CONFIGURATION.fullmatch, ground.material.history.files))
    for name, text in ground.material.snapshot.read(names).items():
        above: list[tuple[int, str]] = []  # the lines that enclose this one, with their depths
        for line in text.splitlines():
            if words := re.sub(r"(?:^|\s)(?:#|//).*", "", line).strip():
                depth = len(line) - len(line.lstrip(" \t-"))
                above = [*(outer for outer in above if outer[0] < depth), (depth, words)]
                is_named = re.search(rf"\b{re.escape(rule)}(?![\w-])", words)
                if is_named and not any(_OFF.search(outer) for _, outer in above):
                    return name
    return ""
