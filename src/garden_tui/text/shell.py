"""The simple commands of a shell script, as tree-sitter reads it. Nothing is run or expanded."""

import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, dropwhile
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from tree_sitter import Language, Node

_OWN_SHELL = ("subshell", "command_substitution", "process_substitution", "function_definition")
_WRAPPERS = ("env", "time", "exec", "sudo", "nohup", "timeout", "corepack")
_WRAPPER_ARGUMENT = re.compile(r"-|\d|\w++=")


class Word(NamedTuple):
    text: str
    """Without its quotes. Variables and patterns stay as they are written."""
    start: int
    stop: int
    """Where it stands in the script, in characters."""


@dataclass(frozen=True)
class SimpleCommand:
    words: tuple[Word, ...]
    """The program and its arguments, past assignments and wrappers such as `env`."""
    moves: tuple[Word, ...] = ()
    """The argument of each `cd` that came before it in the same shell."""

    @property
    def program(self) -> str:
        return posixpath.basename(self.words[0].text)


def simple_commands(script: str) -> list[SimpleCommand]:
    """In the order written, with those in pipes, loops and `$(…)`. Quoted text is no command."""
    from tree_sitter import Parser

    data = script.encode(errors="replace")
    # Tree-sitter counts bytes. Those of the form 10xxxxxx continue a character.
    columns = list(accumulate((byte & 0xC0 != 0x80 for byte in data), initial=0))
    found: list[SimpleCommand] = []
    waiting: list[tuple[Node, list[Word]]] = [(Parser(_bash()).parse(data).root_node, [])]
    while waiting:
        node, moves = waiting.pop()
        if node.type == "command" and (words := _words(node, script, columns)):
            found.append(SimpleCommand(words, tuple(moves)))
            if words[0].text in ("cd", "pushd", "popd"):
                moves.append(words[-1] if words[1:] else words[0]._replace(text="~"))
        elif node.type in _OWN_SHELL:
            moves = list(moves)
        waiting += [(child, moves) for child in reversed(node.named_children)]
    return found


@cache
def _bash() -> "Language":
    import tree_sitter_bash
    from tree_sitter import Language

    return Language(tree_sitter_bash.language())


def _words(command: "Node", script: str, columns: Sequence[int]) -> tuple[Word, ...]:
    nodes = [*command.children_by_field_name("name"), *command.children_by_field_name("argument")]
    words = [_word(script, columns[n.start_byte], columns[n.end_byte]) for n in nodes]
    while words and words[0].text in _WRAPPERS:
        words = list(dropwhile(lambda word: _WRAPPER_ARGUMENT.match(word.text), words[1:]))
    return tuple(words)


def _word(script: str, start: int, stop: int) -> Word:
    written = script[start:stop]
    text = re.sub(r"""'([^']*+)'|"([^"]*+)"|\\(.)""", lambda m: m[m.lastindex or 0], written)
    is_quoted = len(written) > 1 and written[1:-1] == text
    return Word(text, start + is_quoted, stop - is_quoted)
