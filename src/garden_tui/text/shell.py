"""The simple commands of a shell script, as tree-sitter reads it. Nothing is run or expanded.

The hook imports this on every tool call, so it does without `typing` and `dataclasses`.
"""

import posixpath
import re
from functools import cache
from importlib.machinery import PathFinder
from itertools import accumulate, dropwhile

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from tree_sitter import Node, Parser

_OWN_SHELL = ("subshell", "command_substitution", "process_substitution", "function_definition")
_WRAPPERS = ("env", "time", "exec", "sudo", "nohup", "timeout", "nice", "corepack")


class Word:
    def __init__(self, text: str, start: int, stop: int) -> None:
        self.text = text
        """Without its quotes. Variables and patterns stay as they are written."""
        self.start, self.stop = start, stop
        """Where it stands in the script, in characters."""


class SimpleCommand:
    def __init__(
        self,
        words: tuple[Word, ...],
        moves: tuple[Word, ...] = (),
        output: str = "",
        prefix: tuple[Word, ...] = (),
        rest: str = "",
    ) -> None:
        self.words = words
        """The program and its arguments, past assignments and wrappers such as `env`."""
        self.moves = moves
        """The argument of each `cd` that came before it in the same shell."""
        self.output = output
        """The file that `>` or `>>` sends its output to."""
        self.prefix = prefix
        """The assignments and wrappers that stand before the program."""
        self.rest = rest
        """The start of what follows it in the script."""

    @property
    def program(self) -> str:
        return posixpath.basename(self.words[0].text)

    @property
    def may_fail(self) -> bool:
        """Its failure is passed over, as by `|| true`, or by the `-` before a line of Make's."""
        shrug = r"(?:[^\n|&;>]|>&?)*+(?:\|\| *+(?:true|:|echo|exit 0)|; *+exit 0)"
        return self.words[0].text.startswith("-") or bool(re.match(shrug, self.rest))


def simple_commands(script: str) -> list[SimpleCommand]:
    """In the order written, with those in pipes, loops and `$(…)`. Quoted text is no command."""
    data = script.encode(errors="replace")
    columns: Sequence[int] = range(len(data) + 1)
    if not script.isascii():  # tree-sitter counts bytes, and those like 10xxxxxx start no character
        columns = list(accumulate((byte & 0xC0 != 0x80 for byte in data), initial=0))

    def word(node: "Node") -> Word:
        return _word(script, columns[node.start_byte], columns[node.end_byte])

    found: list[SimpleCommand] = []
    outputs: dict[int, str] = {}  # by where the command ends
    pushed: list[int] = []  # how many moves came before each `pushd` that is still open
    waiting: list[tuple[Node, list[Word]]] = [(_new_parser().parse(data).root_node, [])]
    while waiting:
        node, moves = waiting.pop()
        written = [*map(word, _word_nodes(node))] if node.type == "command" else []
        if words := _unwrapped(written):
            settings = (word(n) for n in node.children if n.type == "variable_assignment")
            prefix = (*settings, *written[: -len(words)])
            output, end = outputs.get(node.end_byte, ""), columns[node.end_byte]
            found.append(
                SimpleCommand(words, tuple(moves), output, prefix, script[end : end + 100])
            )
            if words[0].text in ("cd", "pushd"):
                pushed += [len(moves)] * (words[0].text == "pushd")
                moves.append(words[-1] if words[1:] else Word("~", words[0].start, words[0].stop))
            elif words[0].text == "popd" and pushed:
                del moves[pushed.pop() :]
        elif node.type == "redirected_statement" and (file := _output_of(node)):
            outputs[node.children[0].end_byte] = word(file).text
        elif node.type in _OWN_SHELL:
            moves = list(moves)
        waiting += [(child, moves) for child in reversed(node.named_children)]
    return found


def _new_parser() -> "Parser":
    core = _binding("tree_sitter")
    parser: Parser = core.Parser(core.Language(_binding("tree_sitter_bash").language()))
    return parser


@cache
def _binding(package: str) -> "Any":
    """A package's compiled part alone: the rest takes longer to import than Python to start."""
    folders: Any = PathFinder.find_spec(package)
    spec: Any = PathFinder.find_spec(f"{package}._binding", folders.submodule_search_locations)
    module = spec.loader.create_module(spec)
    spec.loader.exec_module(module)
    return module


def _word_nodes(command: "Node") -> list["Node"]:
    return [*command.children_by_field_name("name"), *command.children_by_field_name("argument")]


def _output_of(statement: "Node") -> "Node | None":
    for part in statement.children[1:]:
        for redirect in part.children if part.type == "heredoc_redirect" else [part]:
            if redirect.type == "file_redirect" and redirect.children[0].type in (">", ">>"):
                return redirect.child_by_field_name("destination")
    return None


def _unwrapped(words: list[Word]) -> tuple[Word, ...]:
    while words and words[0].text in _WRAPPERS:
        words = list(dropwhile(lambda word: re.match(r"-|\d|\w++=", word.text), words[1:]))
    return tuple(words)


def _word(script: str, start: int, stop: int) -> Word:
    written = text = script[start:stop]
    if "'" in text or '"' in text or "\\" in text:
        text = re.sub(r"""'([^']*+)'|"([^"]*+)"|\\(.)""", lambda m: m[m.lastindex or 0], written)
    is_quoted = len(written) > 1 and written[1:-1] == text
    return Word(text, start + is_quoted, stop - is_quoted)
