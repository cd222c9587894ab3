"""The formatters, linters, type checkers and test runners that a command may start."""

import posixpath
import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from garden_tui.tasks.calls import LAUNCHER_OPTIONS

Kind = Literal["format", "lint", "types", "test", "prose", "build"]
"""`prose` checks what is not the program: spelling, Markdown, YAML, shell scripts."""


class Tool(NamedTuple):
    name: str
    kind: Kind
    files: tuple[str, ...]
    """Globs for what it reads. Empty if that may be anything."""
    arguments: tuple[str, ...]

    @property
    def writes(self) -> bool:
        """Whether it mends files, instead of reporting on them."""
        flags = {word.partition("=")[0] for word in self.arguments}
        if self.name in _WRITE_UNLESS_TOLD:
            return not flags & {*_CHECKS, "--diff", "--test"}
        mends = {"--fix", "--write", "-w", "--apply", "--autocorrect", "fix"}
        mends |= {"-a", "-A"} if self.name == "rubocop" else set()
        return self.kind not in ("test", "build", "types") and bool(flags & mends)

    @property
    def never_fails(self) -> bool:
        flags = set(self.arguments)
        only_shows = self.name in ("black", "isort") and "--diff" in flags and not flags & _CHECKS
        return only_shows or "--exit-zero" in flags

    @property
    def is_slow(self) -> bool:
        return self.kind == "test" or self.name in ("cargo clippy", "golangci-lint")


HOOK_RUNNERS = {"pre-commit run", "prek run"}
_CHECKS = {"--check", "--check-only", "-c"}
_PYTHON, _GO, _RUST, _RUBY = ("*.py", "*.pyi"), ("*.go",), ("*.rs",), ("*.rb",)
_WEB = ("*.ts", "*.tsx", "*.mts", "*.js", "*.jsx", "*.mjs", "*.cjs", "*.vue", "*.svelte")
_ROWS: tuple[tuple[Kind, tuple[str, ...], str], ...] = (
    ("format", _PYTHON, "ruff format, black, isort"),
    ("format", _GO, "gofmt, gofumpt, goimports, go fmt, golangci-lint fmt"),
    ("format", _RUST, "cargo fmt"),
    ("format", (), "prettier, oxfmt, biome format, dprint, deno fmt, mix format, dotnet format"),
    ("format", (), "zig fmt, dart format, php-cs-fixer"),
    ("lint", _PYTHON, "ruff check, flake8, pylint"),
    ("lint", _GO, "golangci-lint, staticcheck, go vet"),
    ("lint", _RUST, "cargo clippy"),
    ("lint", _RUBY, "rubocop, standardrb"),
    ("lint", _WEB, "eslint, oxlint, xo, deno lint, next lint"),
    ("lint", (), "biome, knip, stylelint, hk, pre-commit run, prek run, mix credo, phpcs"),
    ("lint", (), "swiftlint, dart analyze, flutter analyze, lint-imports"),
    ("types", _PYTHON, "mypy, pyright, basedpyright, ty check, pyrefly check"),
    ("types", _WEB, "tsc, tsgo, vue-tsc, svelte-check"),
    ("types", (), "phpstan, psalm, srb tc"),
    ("prose", (), "typos, codespell, cspell, markdownlint, markdownlint-cli2, yamllint"),
    ("prose", (), "shellcheck, shfmt"),
    ("test", (), "pytest, go test, gotestsum, cargo test, cargo nextest, cargo insta, rspec"),
    ("test", (), "vitest, jest, mocha, ava, bun test, deno test, playwright test, phpunit"),
    ("test", (), "mix test"),
    ("build", (), "go build, cargo build"),
)
_TOOLS = {name: (kind, files) for kind, files, names in _ROWS for name in names.split(", ")}
_WRITE_UNLESS_TOLD = (
    "ruff format", "black", "isort", "cargo fmt", "oxfmt", "go fmt", "golangci-lint fmt",
    "deno fmt", "mix format", "zig fmt",
)  # fmt: skip
_LAUNCHER = re.compile(
    r"(uv|poetry|pdm|hatch|pipenv|pipx|coverage) run|uvx|npx|bunx|pnpx|(npm|pnpm|yarn|bundle) exec"
    r"|(pnpm|yarn) dlx|bun x|mise (x|exec)|go (tool|run)|python3?|cross-env|xargs|pnpm|yarn|\$.*"
)


def launched(words: Sequence[str]) -> tuple[str, ...]:
    """The command that `uv run`, `npx`, a variable and their like start in the end."""
    rest = list(words)
    while size := next((n for n in (2, 1) if _is_launcher(rest[:n]) and rest[n:]), 0):
        del rest[:size]
        while rest and re.match(r"-|\w++=", rest[0]):
            del rest[: 1 + (rest[0] in LAUNCHER_OPTIONS)]
    return tuple(rest)


def tool_of(words: Sequence[str]) -> Tool | None:
    program, *rest = launched(words) or ("",)
    program = re.sub(r"^\$\{\w++\}", "", posixpath.basename(program).partition("@")[0])
    rest = [word for word in rest if not word.startswith("+")]  # a toolchain of Rust
    if {"--version", "-V", "version", "--help", "install", "cache"} & set(rest[:1]):
        return None
    for size in (1, 0):
        if (name := " ".join([program, *rest[:size]])) in _TOOLS:
            is_one_hook = name in HOOK_RUNNERS and rest[1:] and not rest[1].startswith("-")
            return None if is_one_hook else Tool(name, *_TOOLS[name], tuple(rest[size:]))
    return None


def _is_launcher(words: Sequence[str]) -> bool:
    is_variable = bool(words) and words[0].startswith("$")
    if is_variable and (words[1:] or re.search(r"/|\}\w", words[0])):
        return False
    return bool(_LAUNCHER.fullmatch(" ".join(words)))
