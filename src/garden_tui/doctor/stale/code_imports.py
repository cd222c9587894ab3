"""Imports in code examples, of a module or a name that the project no longer has there."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from garden_tui.doctor.stale import cues
from garden_tui.doctor.stale.checkout import named
from garden_tui.doctor.stale.claim import FalseClaim
from garden_tui.doctor.stale.definitions import Name
from garden_tui.doctor.stale.removals import Codebase
from garden_tui.doctor.stale.sources import Source
from garden_tui.git import roles
from garden_tui.git.commits import Commit

_SCRIPT = re.compile(
    r"^[ \t]*+import (?:type )?(?:\w++,? )?(?:\{(?P<names>[^{}]{0,1000}+)\} |\* as \w++ )?"
    r"""from ["'](?P<module>[\w@~#$][\w@./-]*+)["']""",
    re.M,
)
_PYTHON = re.compile(
    r"^[ \t]*+from (?P<module>\w++(?:\.\w++)++) import (?P<names>\([^()]{0,1000}+\)|[\w, ]*+)", re.M
)
_IMPORTED = re.compile(r"//.*+|#.*+|\bas \w++|\btype |(\w++)")
# By pattern, since a tsconfig.json may have comments.
_ALIAS = re.compile(r'"([^"*\s]++)(\*?)":\s*+\[\s*+"([^"*\s]*+)\*?"')
_BASE = re.compile(r'"baseUrl":\s*+"([^"]*+)"')
_PASSES_ON = re.compile(r"export (?:type )?\*|import \*|__getattr__|module\.exports")
_ENDINGS = (".ts", ".tsx", ".js", ".jsx", ".mjs", ".d.ts", ".vue", ".svelte")
_PYTHON_ENDINGS = (".py", "/__init__.py")


class _Place(NamedTuple):
    """A file that an import may mean: `folder` + the module without `alias` + an ending."""

    path: str
    alias: str
    folder: str


def check(sources: Sequence[Source], code: Codebase) -> Iterator[FalseClaim]:
    modules = _Modules(code)
    for source in (source for source in sources if "import " in source.text):
        text = "\n".join(source.lines)
        fenced = source.fenced if source.is_markdown else None
        for found in (*_SCRIPT.finditer(text), *_PYTHON.finditer(text)):
            line, start = _position(text, found.start("module"))
            if fenced is None or line - 1 in fenced:
                claims = list(_false_parts(source, found, modules))
                yield from claims if claims and not cues.is_disowned(source, line, start) else ()


class _Modules:
    def __init__(self, code: Codebase) -> None:
        self.code = code

    def of_python(self, module: str) -> list[_Place]:
        """Only below a package that is still here: another may have become a dependency."""
        path = module.replace(".", "/")
        package = path.partition("/")[0]
        homes = self.code.checkout.moves.now.ending_in(package)
        folders = (home.removesuffix(package) for home in homes)
        return [_Place(f + path + end, "", f) for f in folders for end in _PYTHON_ENDINGS]

    def of_script(self, module: str) -> list[_Place]:
        places = []
        for alias, is_prefix, folder in self._aliases:
            if module.startswith(alias) if is_prefix else module == alias:
                path = folder + module.removeprefix(alias)
                stem = re.sub(r"\.jsx?$", "", path)
                ends = (f"{index}{end}" for index in ("", "/index") for end in _ENDINGS)
                places += [_Place(p, alias, folder) for p in (path, *(stem + e for e in ends))]
        return places

    @cached_property
    def _aliases(self) -> list[tuple[str, bool, str]]:
        checkout, found = self.code.checkout, []
        for path in sorted(checkout.files):
            if path.endswith(".json") and roles.name(path).startswith(("tsconfig", "jsconfig")):
                text = checkout.read(path)
                base = roles.folder(path) + "".join(_BASE.findall(text)[:1])
                paths = text.partition('"paths"')[2].partition("}")[0]
                for alias, star, target in _ALIAS.findall(paths):
                    folder = posixpath.normpath(posixpath.join(base, target)) + "/" * bool(star)
                    found.append((alias, bool(star), folder.removeprefix("./")))
        return found


def _false_parts(source: Source, found: re.Match[str], modules: _Modules) -> Iterator[FalseClaim]:
    code, module, is_python = modules.code, found["module"], found.re is _PYTHON
    checkout = code.checkout
    places = modules.of_python(module) if is_python else modules.of_script(module)
    there = {place.path for place in places if place.path in checkout.files}

    def claim(offset: int, words: str, truth: str, commit: Commit | None, now: str) -> FalseClaim:
        line, start = _position(found.string, offset)
        where = (source.path, line, start, start + len(words))
        cause = f"import {words}"
        return FalseClaim(
            "stale-symbol", *where, words, truth, cause, commit, now, lives_on=not now
        )

    if not there:
        departures = ((place, checkout.moves.departure(place.path)) for place in places)
        place, left = next(((p, left) for p, left in departures if left), (None, None))
        is_package = is_python and checkout.moves.now.ending_in(module.replace(".", "/"))
        if place and left and not is_package and not checkout.project.git.ignored([left.old]):
            deed = f"became {left.new}" if left.new else "was removed"
            now = _respelt(module, place, left.new, is_python)
            truth = f"{left.old} {deed} in {named(left.commit)}"
            yield claim(found.start("module"), module, truth, left.commit, now)
    elif len(there) == 1 and (text := code.text(path := there.pop())):
        if _PASSES_ON.search(text) or path.endswith("__init__.py"):  # which offers its submodules
            return
        for item in _IMPORTED.finditer(found["names"] or ""):
            if not item[1] or not item[1].isascii() or (name := Name(item[1])).is_in(path, text):
                continue
            offset, homes = found.start("names") + item.start(), code.homes(name)
            home = f"; it is in {homes[0]}" if len(homes) == 1 else ""
            if removal := code.removal_since_cited(name, path, source.path):
                truth = f"{name.word} left {path} in {named(removal.commit)}{home}"
                yield claim(offset, name.word, truth, removal.commit, removal.new_word)
            elif home:
                yield claim(offset, name.word, f"{path} has no {name.word}{home}", None, "")


def _respelt(module: str, place: _Place, new: str, is_python: bool) -> str:
    """The import of the file's new path, if the same alias reaches it."""
    if not new.startswith(place.folder) or not new or place.path == place.folder:
        return ""
    stem = posixpath.splitext(new.removeprefix(place.folder))[0]
    if is_python:
        return stem.removesuffix("/__init__").replace("/", ".")
    if ending := roles.extension(module):
        return place.alias + stem + ending if ending in _ENDINGS else ""
    return place.alias + stem.removesuffix("/index")


def _position(text: str, offset: int) -> tuple[int, int]:
    return text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset) - 1
