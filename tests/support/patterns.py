"""Every regular expression in the source, with the way in which it is used."""

import ast
import importlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import garden_tui

SOURCE = Path(garden_tui.__file__).parent
# Each method, and the one that does the same work without making a result.
METHODS = {"match": "match", "fullmatch": "fullmatch", "search": "search"} | dict.fromkeys(
    ("sub", "subn", "split", "findall", "finditer"), "findall"
)


@dataclass(frozen=True)
class Use:
    pattern: re.Pattern
    method: str
    place: str = field(default="", compare=False)


def in_source() -> list[Use]:
    trees = {
        path: ast.parse(path.read_text("utf-8"))
        for path in sorted(SOURCE.rglob("*.py"))
        if path.stem != "__main__" and "seed" not in path.relative_to(SOURCE).parts
    }
    calls = {path: list(_method_calls(tree)) for path, tree in trees.items()}
    shared = [call for found in calls.values() for call in found if call[0][0] != "_"]
    found = []
    for path, tree in trees.items():
        name = path.relative_to(SOURCE).with_suffix("").as_posix()
        if re.search("^import re$", path.read_text("utf-8"), re.M):
            module = importlib.import_module(f"garden_tui.{name.replace('/', '.')}")
            found += in_module(name, tree, vars(module), shared)
    return list(dict.fromkeys(found))


def in_module(name: str, tree: ast.Module, scope: dict, elsewhere=()) -> Iterator[Use]:
    calls = list(_method_calls(tree))
    # A pattern that is passed around may meet any method that is called on a variable.
    loose = sorted({m for owner, m in calls if owner != "re" and not owner.isupper()})
    for statement in tree.body:
        if constant := _assigned(statement):
            named = sorted({m for owner, m in (*calls, *elsewhere) if owner == constant})
            for value in _leaves(scope.get(constant)):
                if isinstance(value, re.Pattern):
                    for method in named or loose or ["findall"]:
                        yield Use(value, method, f"{name} {constant}")
                elif isinstance(getattr(value, "__self__", None), re.Pattern):
                    yield Use(value.__self__, METHODS[value.__name__], f"{name} {constant}")
        for call in ast.walk(statement):
            if not isinstance(call, ast.Call) or not ast.unparse(call.func).startswith("re."):
                continue
            verb = getattr(call.func, "attr", "")
            if call.args and (verb in METHODS or (verb == "compile" and not constant)):
                methods = [METHODS[verb]] if verb in METHODS else loose or ["findall"]
                for pattern in _patterns(call, statement, scope):
                    yield from (Use(pattern, m, f"{name}:{call.lineno}") for m in methods)


def _method_calls(tree: ast.AST) -> Iterator[tuple[str, str]]:
    """Pairs such as (`_WORD`, `search`). `split` on a variable is taken to be a string's."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute) and node.attr in METHODS:
            owner = getattr(node.value, "id", getattr(node.value, "attr", "value"))
            if node.attr != "split" or owner.isupper():
                yield owner, METHODS[node.attr]


def _assigned(statement: ast.AST) -> str:
    target = getattr(statement, "targets", [getattr(statement, "target", None)])[0]
    return getattr(target, "id", "") if isinstance(statement, ast.Assign | ast.AnnAssign) else ""


def _leaves(value: object) -> Iterator[object]:
    if isinstance(value, dict | list | tuple):
        for item in value.items() if isinstance(value, dict) else value:
            yield from _leaves(item)
    else:
        yield value


def _patterns(call: ast.Call, function: ast.AST, scope: dict) -> Iterator[re.Pattern]:
    flags = re.NOFLAG
    for node in ast.walk(call):
        if isinstance(node, ast.Attribute) and node.attr in re.RegexFlag.__members__:
            flags |= re.RegexFlag[node.attr]
    if (text := _text(call.args[0], function, scope)) is not None:
        yield re.compile(text, flags)
        return
    # It comes from a table: try each string of the tables that the function names.
    for node in ast.walk(function):
        if isinstance(table := scope.get(getattr(node, "id", "")), dict | list | tuple):
            yield from (re.compile(t, flags) for t in _leaves(table) if isinstance(t, str))


def _text(node: ast.AST, function: ast.AST, scope: dict) -> str | None:
    """What the expression gives, with one word for each part that only a run would know."""
    if isinstance(node, ast.JoinedStr | ast.BinOp):
        parts = node.values if isinstance(node, ast.JoinedStr) else [node.left, node.right]
        texts = (
            _text(
                getattr(p, "value", p) if isinstance(p, ast.FormattedValue) else p, function, scope
            )
            for p in parts
        )
        return "".join("word" if text is None else text for text in texts)
    if isinstance(node, ast.Name):
        for statement in ast.walk(function):
            if _assigned(statement) == node.id and statement.end_lineno < node.lineno:
                return _text(statement.value, function, scope)
    if isinstance(node, ast.Call) and ast.unparse(node.func) == "re.escape":
        return "word"
    if isinstance(node, ast.Call) and getattr(node.func, "id", "").startswith("_"):
        node = ast.Call(node.func, [ast.Constant("word")] * len(node.args), [])
    try:
        value = eval(ast.unparse(node), dict(scope))
    except (NameError, AttributeError, TypeError):
        return None
    return value if isinstance(value, str) else None
