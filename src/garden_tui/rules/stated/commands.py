"""Whether a code span is a command that can be run, or forbidden, just as it is written."""

import re

from garden_tui.tasks.calls import task_calls
from garden_tui.text.shell import simple_commands

_PROGRAM_NAMES = """
    actionlint alembic bash bazel biome black brakeman buf bun bundle bunx cabal cargo
    clang-format clang-tidy cmake composer conda ctest dart deno docker docker-compose dotnet
    eslint flake8 flutter gh git go gofmt gofumpt goimports golangci-lint gradle hatch helm
    isort jest just ktlint kubectl lefthook make mise mix mvn mypy nix node nox npm npx nx
    oxlint pdm php phpstan phpunit pip pip3 pipenv pixi pnpm poetry pre-commit prek prettier
    prisma protoc pylint pyright pytest python python3 rails rake rm rspec rubocop ruff rustfmt
    sbt sh shellcheck sqlc stylelint swag swift swiftformat swiftlint task templ terraform tox
    tsc turbo ty uv uvx vitest wire xcodebuild xcodegen yamllint yarn zig
"""
PROGRAMS = frozenset(_PROGRAM_NAMES.split())
SCRIPT = re.compile(r"(?:\.|bin|scripts?)/[\w./-]++(?<![/.])|[\w/-]++\.(?:sh|py|m?js|ts)")
_WORD = re.compile(r"[\w@.*/:=+,-]++")
_PLACEHOLDER = re.compile(
    r"(?<!/)\.\.\.|path/to|\b(?:foo|bar|xxx|your|my)(?![a-z])|(?<!\S)[A-Z_]{3,40}(?!\S)"
)
_NO_STEP = re.compile(
    r"(?<![a-z])(?:watch|dev|serve|server|start|interactive|ui|open|repl|console|changeset"
    r"|help|setup|init|deploy|publish|clean|commit|autoupdate|reset)$"
)
_TOOLBOXES = frozenset(["git", "gh", "rm", "docker", "docker-compose", "kubectl"])
_NEEDS_WORDS = re.compile(r"p?npm|npx|yarn|bunx?|pip|uvx?|poetry|cargo|go|node|python3?|(?:ba)?sh")


def commands_in(span: str) -> list[str]:
    """Each part of `a && b`. Empty if any is code, holds a placeholder, or needs a shell."""
    parts = [part.strip() for part in span.split("&&")]
    return parts if all(map(_is_command, parts)) else []


def is_step(command: str) -> bool:
    """Whether it ends by itself, and works on the project's files."""
    program, *words = command.split()
    is_whole = bool(words) or not _NEEDS_WORDS.fullmatch(program)
    return is_whole and program not in _TOOLBOXES and not any(map(_NO_STEP.search, words))


def _is_command(text: str) -> bool:
    words = text.split()
    if not words or not all(map(_WORD.fullmatch, words)) or _PLACEHOLDER.search(text):
        return False
    found = simple_commands(text)
    first = found[0].words[0].text if len(found) == 1 else ""
    is_script = "/" in first and SCRIPT.fullmatch(first) and not first.endswith((".js", ".ts"))
    return bool(first and (is_script or found[0].program in PROGRAMS or task_calls(found[0])))
