"""The shell commands in code spans, shell fences and hooks, and where they would run."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from garden_tui.doctor.stale.checkout import Checkout
from garden_tui.doctor.stale.sources import Source
from garden_tui.git import roles
from garden_tui.text.shell import SimpleCommand, simple_commands

_SHELLS = ("", "sh", "bash", "zsh", "fish", "shell", "console", "shell-session", "terminal")
_FENCE = re.compile(r"[\s>*+\d.)-]*+(`{3,}+|~{3,}+)\s*+([\w-]*+)")
_SPAN = re.compile(r"(?<!`)`([^`]++)`")
_UNMARKED = re.compile(
    r"\b((?:cd [\w./-]++ && )?(?:(?:p?npm|yarn|bun|mise|uv) run|bash|node|python3?|tsx|bun)"
    r" [\w./:-]*[\w])"
)
_HOOK = re.compile(r'"command":\s*+"((?:[^"\\]|\\.)*+)"')
_PROJECT_FOLDER = re.compile(
    r"\$\{?(?:CLAUDE_PROJECT_DIR|(?:PROJECT|REPO)_ROOT)\}?|\$\(git rev-parse --show-toplevel\)"
)
_PROMPT = re.compile(r"(?m)^ {0,16}[$>❯] ")
_PLACEHOLDER = re.compile(r"<\w[\w ./|-]*+>")


@dataclass(frozen=True)
class Snippet:
    source: Source
    line: int
    column: int
    """Where it starts. Lines count from 1."""
    text: str

    def commands(self) -> list[SimpleCommand]:
        """A `<placeholder>` reads as a variable, and a prompt as spaces."""
        text = _PROMPT.sub(lambda prompt: " " * len(prompt[0]), self.text)
        return simple_commands(_PLACEHOLDER.sub(lambda p: "$".ljust(len(p[0]), "_"), text))

    def place(self, offset: int) -> tuple[int, int]:
        """The line and column in the source."""
        breaks = self.text.count("\n", 0, offset)
        start = self.text.rfind("\n", 0, offset) + 1 if breaks else -self.column
        return self.line + breaks, offset - start


@lru_cache(maxsize=512)
def snippets(source: Source) -> tuple[Snippet, ...]:
    return tuple(_snippets(source))


def _snippets(source: Source) -> Iterator[Snippet]:
    lines, fenced = source.lines, source.fenced
    number = 0
    while number < len(lines):
        line, number = lines[number], number + 1
        if number - 1 not in fenced:
            spans = list(_SPAN.finditer(line)) if "`" in line else []
            for span in spans if spans or source.is_markdown else _UNMARKED.finditer(line):
                yield Snippet(source, number, span.start(1), span[1])
        elif fence := _FENCE.match(line):
            first = number
            while number in fenced and not lines[number].lstrip(" \t>").startswith(fence[1]):
                number += 1
            if fence[2].lower() in _SHELLS:
                yield Snippet(source, first + 1, 0, "\n".join(lines[first:number]))
            number += number in fenced


def hook_snippets(checkout: Checkout) -> Iterator[Snippet]:
    for name in (".claude/settings.json", ".claude/settings.local.json"):
        source = Source(checkout.project.places.root / name, checkout.read(name), "hook")
        for number, line in enumerate(source.lines, 1):
            for hook in _HOOK.finditer(line):
                text = re.sub(r'\\"([^"\\]*+)\\"', _requoted, hook[1])
                yield Snippet(source, number, hook.start(1), text)


def _requoted(quoted: re.Match[str]) -> str:
    """JSON's escaped quotes as the shell's, in as many columns."""
    return f'""{quoted[1]}""' if " " not in quoted[1] else f'" {quoted[1]} "'


def working_folders(
    snippet: Snippet, command: SimpleCommand, checkout: Checkout, option: str = ""
) -> tuple[list[str], bool]:
    """Where it may be meant to run, and whether its own line says so. `option` is as `-C` gives."""
    file = checkout.project.places.relative(snippet.source.path)
    starts = [roles.folder(file).rstrip("/") if file in checkout.files else "", ""]
    line = snippet.text.rfind("\n", 0, command.words[0].start)
    # The lines of a fence are as often a list of choices as a script.
    for move in (move.text for move in command.moves if move.start < line):
        reached = _moved(starts, move, checkout)
        starts = list(dict.fromkeys([*reached, *starts])) if reached else []
    moves = [move.text for move in command.moves if move.start > line]
    moves += [option] if option else []
    for move in moves:
        starts = _moved(starts, move, checkout)
    return starts, bool(moves)


def _moved(starts: list[str], move: str, checkout: Checkout) -> list[str]:
    """Empty for a folder that is not the project's."""
    if root := _PROJECT_FOLDER.match(move):
        starts, move = [""], f".{move[root.end() :]}"
    ends = (posixpath.normpath(posixpath.join(start, move)) for start in starts)
    return ["" if e == "." else e for e in ends if e == "." or e in checkout.moves.now.folders]
