"""Reads the packages that a manifest names. A new kind of manifest is a row in `_KINDS`."""

import ast
import configparser
import json
import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any
from xml.etree import ElementTree

import tomli  # reads TOML 1.1, as Cargo and uv do

from garden_tui.errors import BadText
from garden_tui.text import json_edit
from garden_tui.text.lines import lines_of

_REQUIREMENT = re.compile(r"\s*([A-Za-z0-9][\w.-]*)\s*($|[\[(<>=!~;@#\\]|--)")
_RUBY_BLOCK_COMMENT = re.compile(r"^=begin\b.*?(^=end\b|\Z)|^__END__$.*", re.M | re.S)
_GEM = re.compile(
    r"""^[ \t]*(?:gem|\w+\.add_\w*dependency|\w+\.name[ \t]*=)[ \t]*(?:\(\s*)?"""
    r"""(?:["']|%[qQ]\W)([\w.-]+)""",
    re.M,
)
_STRING_OR_COMMENT = re.compile(r"""("[^"\n]*"|'[^'\n]*')|//[^\n]*|/\*.*?(?:\*/|\Z)""", re.S)


@dataclass(frozen=True)
class ManifestKind:
    language: str
    pattern: str
    """Matches the end of the file's path."""
    read: Callable[[str], Iterable[str]]

    def packages(self, data: bytes) -> set[str]:
        """Lower-case. Raises `BadText` for a manifest that its own tools would refuse."""
        # Packages have ASCII names, so nothing is lost with a letter of an older encoding.
        text = "\n".join([*lines_of(data.decode(json.detect_encoding(data), "replace")), ""])
        try:
            return {name.lower().replace("_", "-") for name in self.read(text)}
        except (ValueError, SyntaxError, RecursionError, configparser.Error) as error:
            cause = getattr(error, "msg", None) or str(error).partition("\n")[0]
            stated = re.search(r"\bline (\d+)", str(error))
            raise BadText(cause, int(stated[1]) if stated else 1) from error


def kind_of(path: str) -> ManifestKind | None:
    found = _ANY_KIND.search(path)
    return _KINDS[found.lastindex - 1] if found and found.lastindex else None


def _at(data: Any, path: str) -> Iterator[Any]:
    """The values at a dotted path, in which `*` stands for every key."""
    key, _, rest = path.partition(".")
    if not key:
        yield data
    elif isinstance(data, dict):
        for name in data if key == "*" else data.keys() & {key}:
            yield from _at(data[name], rest)


def _names(data: Any, paths: str) -> Iterator[str]:
    """The texts at these paths: a value itself, the items of a list, or the keys of a table."""
    for value in (value for path in paths.split() for value in _at(data, path)):
        inside = value if isinstance(value, list | dict) else [value]
        yield from (name for name in inside if isinstance(name, str))


def _json(paths: str) -> Callable[[str], Iterable[str]]:
    def read(text: str) -> Iterable[str]:
        if not isinstance(data := json_edit.load(text), dict):
            raise BadText("not a JSON object")
        return _names(data, paths)

    return read


def _toml(paths: str) -> Callable[[str], Iterable[str]]:
    return lambda text: _required(_names(tomli.loads(text), paths))


def _required(lines: Iterable[str]) -> Iterator[str]:
    return (found[1] for line in lines if (found := _REQUIREMENT.match(line)))


def _setup_py(text: str) -> Iterator[str]:
    """Parsed, never run. A list that is first given a name is followed to it."""
    with warnings.catch_warnings(action="ignore"):  # such as for a stray backslash
        nodes = list(ast.walk(ast.parse(text)))
    named: dict[str, ast.AST] = {
        ast.unparse(n.targets[0]): n.value for n in nodes if isinstance(n, ast.Assign)
    }
    named |= {ast.unparse(n.target): n for n in nodes if isinstance(n, ast.AnnAssign)}
    for node in nodes:
        if isinstance(node, ast.keyword) and node.arg in ("install_requires", "extras_require"):
            names = {n.id for n in ast.walk(node.value) if isinstance(n, ast.Name)}
            values = [node.value, *(named[name] for name in names & named.keys())]
            lists = (
                n
                for value in values
                for n in ast.walk(value)
                if isinstance(n, ast.List | ast.Tuple)
            )
            items = (item for found in lists for item in found.elts)
            yield from _required(str(i.value) for i in items if isinstance(i, ast.Constant))


def _setup_cfg(text: str) -> Iterator[str]:
    parser = configparser.ConfigParser(interpolation=None, strict=False)
    parser.read_string(text)
    sections = {name: dict(section) for name, section in parser.items()}
    lists = [*_names(sections, "options.install_requires options.install-requires")]
    lists += sections.get("options.extras_require", {}).values()
    return _required(re.split(r"[\n;]", "\n".join(lists)))


def _gems(text: str) -> list[str]:
    """Ruby cannot be read without running it, but a declaration starts its own line."""
    return _GEM.findall(_RUBY_BLOCK_COMMENT.sub("", text))


def _go_modules(text: str) -> Iterator[str]:
    if not re.search(r"^[ \t]*module\b", text, re.M):
        raise BadText("no `module` line")
    block: list[str] = []
    for line in text.splitlines():
        code, _, comment = line.partition("//")
        match [*block, *re.findall(r'[()]|[^\s()"]+', code)]:
            case [verb, "("]:
                block = [verb]
            case [_, ")"]:
                block = []
            case ["require", module, _] if not comment.strip().startswith("indirect"):
                yield module


def _maven_groups(text: str) -> Iterator[str]:
    root = ElementTree.fromstring(re.sub(r"&\w+;", "", text))  # Maven knows HTML's entities
    excluded = set(root.iterfind(".//{*}exclusion/{*}groupId"))
    groups = (group for group in root.iterfind(".//{*}groupId") if group not in excluded)
    return _organisations((group.text or "").strip() for group in groups)


def _gradle_groups(text: str) -> Iterator[str]:
    code = _STRING_OR_COMMENT.sub(lambda found: found[1] or "", text)
    return _organisations(re.findall(r"""["']([\w-]+(?:\.[\w-]+)+)["':]""", code))


def _gradle_catalogue(text: str) -> Iterator[str]:
    names = _names(tomli.loads(text), _CATALOGUE)
    return _organisations(name.partition(":")[0] for name in names)


def _organisations(groups: Iterable[str]) -> Iterator[str]:
    """`org.springframework.cloud` is from `org.springframework`."""
    return (".".join(group.split(".")[:2]) for group in groups)


_PYPROJECT = """project.name project.dependencies project.optional-dependencies.*
    dependency-groups.* tool.uv.dev-dependencies tool.pdm.dev-dependencies.*
    tool.poetry.dependencies tool.poetry.dev-dependencies tool.poetry.group.*.dependencies
    tool.hatch.envs.*.dependencies tool.flit.metadata.requires tool.pixi.dependencies
    tool.pixi.pypi-dependencies"""
_CARGO = """dependencies workspace.dependencies target.*.dependencies dependencies.*.package
    workspace.dependencies.*.package target.*.dependencies.*.package"""
_CATALOGUE = "libraries.*.module libraries.*.group libraries.* plugins.*.id plugins.*"
_KINDS = (
    ManifestKind("ruby", r"Gemfile|gems\.rb|[^/]+\.gemspec", _gems),
    ManifestKind(
        "node",
        r"package\.json",
        _json("name dependencies devDependencies peerDependencies optionalDependencies"),
    ),
    ManifestKind("typescript", r"tsconfig(?:\.[\w.-]+)?\.json", lambda text: ()),
    ManifestKind("python", r"pyproject\.toml", _toml(_PYPROJECT)),
    ManifestKind("python", r"Pipfile", _toml("packages dev-packages")),
    ManifestKind(
        "python",
        r"(?:requirements/[\w.-]+|(?>[\w.-]*?requirements)[\w.-]*)\.(?:txt|in)",
        lambda text: _required(text.splitlines()),
    ),
    ManifestKind("python", r"setup\.py", _setup_py),
    ManifestKind("python", r"setup\.cfg", _setup_cfg),
    ManifestKind("go", r"go\.mod", _go_modules),
    ManifestKind("rust", r"Cargo\.toml", _toml(_CARGO)),
    ManifestKind("java", r"pom\.xml", _maven_groups),
    ManifestKind("java", r"build\.gradle(?:\.kts)?", _gradle_groups),
    ManifestKind("java", r"gradle/[\w-]+\.versions\.toml", _gradle_catalogue),
    ManifestKind("php", r"composer\.json", _json("require require-dev")),
)
_ANY_KIND = re.compile(rf"(?:^|/)(?:{'|'.join(f'({kind.pattern})' for kind in _KINDS)})$")
