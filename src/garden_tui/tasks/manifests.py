"""Reads the tasks that one file defines. Nothing in it is run."""

import json
import posixpath
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import tomli

from garden_tui.errors import BadText
from garden_tui.tasks.model import UNKNOWN, Include, Manifest, Runner, Task
from garden_tui.tasks.values import items, table, texts
from garden_tui.text import yaml
from garden_tui.text.lines import indent_of, lines_of

_JUSTFILES = ("justfile", "Justfile", ".justfile")
_TASKFILES = tuple(
    f"{t}askfile{d}.{y}" for t in "Tt" for d in ("", ".dist") for y in ("yml", "yaml")
)
_MISE_FOLDERS = ("mise-tasks", ".mise-tasks", "mise/tasks", ".mise/tasks", ".config/mise/tasks")
_MAKE_VARIABLE = re.compile(r"\$[({]([^$(){}]*+)[)}]")
_MAKE_ASSIGNMENT = re.compile(r"(?:export |override )?([\w.-]++)\s*+[:?+!]{0,3}=(.*)")
_JUST_RECIPE = re.compile(r"""@?([\w-]++)(?:"[^"]*+"|'[^']*+'|[^:"'])*+:(?!=)(.*)""")
_JUST_INCLUDE = re.compile(
    r"""(?:import|mod)(\?)?\s++([\w-]*+)\s*+(?:["']([^"']++)["'])?\s*+(#|$)"""
)
_RAKE = re.compile(r"""\s*+(namespace|(?:multi)?task)[ (]++[:"']*+(\w++(?:[:-]\w++)*+)""")


def read_manifest(runner: Runner, path: str, text: str) -> Manifest:
    try:
        return FORMATS[runner].read(path, text)
    except (ValueError, BadText, RecursionError):
        return UNKNOWN


def _package(path: str, text: str) -> Manifest:
    package = table(json.loads(text.removeprefix("\ufeff")))
    scripts = table(package.get("scripts"))
    tasks = (
        Task(name, str(script), tuple(n for n in (f"pre{name}", f"post{name}") if n in scripts))
        for name, script in scripts.items()
    )
    lists = (table(package.get(key)) for key in ("dependencies", "devDependencies"))
    return Manifest(tuple(tasks), (), str(package.get("name", "")), frozenset().union(*lists))


def _makefile(path: str, text: str) -> Manifest:
    if not text.strip() or posixpath.basename(path) in ("Makefile.am", "Makefile.in"):
        return UNKNOWN
    blocks = list(_blocks(re.sub(r"\\\r?\n", " ", text), lambda line: line.startswith("\t")))
    values: dict[str, str] = {}

    def expanded(words: str) -> list[str]:
        words = _MAKE_VARIABLE.sub(lambda v: values.get(v[1], "*"), words[:4000])
        return words[:4000].replace("%", "*").split()

    tasks, includes = [], []
    for head, script in blocks:
        head = head.partition("#")[0].strip()
        if assignment := _MAKE_ASSIGNMENT.match(head):
            words = [values.get(assignment[1], ""), *expanded(assignment[2])]
            values[assignment[1]] = " ".join(words).strip()[:4000]
        elif head.startswith(("include ", "-include ", "sinclude ")):
            includes += [Include((p,), "", head[0] != "i") for p in expanded(head)[1:]]
        elif ":" in head and not head.startswith(".PHONY"):
            targets, _, needs = head.partition(":")
            if _MAKE_ASSIGNMENT.match(needs.strip()):  # a variable for the target, not its rule
                continue
            # A target that is all variable names a file. Only `%:` answers to anything.
            names = [n for n in expanded(targets) if n.strip("*") or targets.strip() == "%"]
            tasks += [Task(name, script, tuple(expanded(needs.lstrip(":")))) for name in names]
    return Manifest(tuple(tasks), tuple(includes))


def _justfile(path: str, text: str) -> Manifest:
    tasks, includes = [], []
    for head, script in _blocks(text, lambda line: line[0].isspace()):
        if alias := re.match(r"alias\s++([\w-]++)\s*+:=\s*+(\S++)", head):
            tasks.append(Task(alias[1], needs=(alias[2],)))
        elif include := _JUST_INCLUDE.match(head):
            module, place = include[2], include[3] or include[2]
            inside = (f"{place}/{name}" for name in ("mod.just", *_JUSTFILES))
            places = (place, f"{place}.just", *inside)
            includes.append(Include(places, module and f"{module}::", bool(include[1])))
            tasks += [Task(module)] if module else []
        elif recipe := _JUST_RECIPE.match(head):
            needs = re.findall(r"[\w:-]++", recipe[2].partition("#")[0])
            tasks.append(Task(recipe[1], script, tuple(needs)))
    return Manifest(tuple(tasks), tuple(includes))


def _mise(path: str, text: str) -> Manifest:
    """A configuration, a file of tasks alone, or a script, which its place gives a name."""
    if not path.endswith(".toml"):
        header = "\n".join(re.findall(r"(?m)^(?:#|//) ?\[?(?:MISE|mise)\]? (\w++ ?=.*)", text))
        return Manifest((_mise_task("", tomli.loads(header) | {"run": text}),))
    values = tomli.loads(text)
    if not re.search(r"(^|/)(\.?mise[\w.]*+(?<=\.toml)|\.?mise/config[\w.]*+)$", path):
        return Manifest(tuple(_mise_task(*pair) for pair in values.items()))
    places = texts(table(values.get("task_config")).get("includes")) or _MISE_FOLDERS
    includes = (Include((p, f"{p.rstrip('/')}/**"), "", "::" not in p) for p in places)
    tasks = (_mise_task(*pair) for pair in table(values.get("tasks")).items())
    return Manifest(tuple(tasks), tuple(includes))


def _mise_task(name: str, value: Any) -> Task:
    keys = value if isinstance(value, dict) else {"run": value}
    script = "\n".join(texts(keys.get("run")))
    needs, aliases, outputs = (texts(keys.get(key)) for key in ("depends", "alias", "outputs"))
    return Task(name, script, needs, aliases, outputs)


def _taskfile(path: str, text: str) -> Manifest:
    values = table(yaml.load(text))
    tasks, includes = [], []
    for name, value in table(values.get("tasks")).items():
        keys = value if isinstance(value, dict) else {"cmds": value}
        steps = [*items(keys.get("cmds")), *items(keys.get("cmd"))]
        called = (table(step).get("task") for step in [*steps, *items(keys.get("deps"))])
        needs = (*texts(keys.get("deps")), *texts(list(called)))
        script = "\n".join(texts([table(step).get("cmd", step) for step in steps]))
        aliases, outputs = texts(keys.get("aliases")), texts(keys.get("generates"))
        tasks.append(Task(str(name), script, needs, aliases, outputs))
    for name, value in table(values.get("includes")).items():
        keys = value if isinstance(value, dict) else {"taskfile": value}
        place = "".join(texts(keys.get("taskfile")))
        places = (place, *(f"{place}/{file}" for file in _TASKFILES))
        for space in (str(name), *texts(keys.get("aliases"))):
            includes.append(Include(places, "" if keys.get("flatten") else f"{space}:"))
            tasks.append(Task(space))  # runs its default task
    return Manifest(tuple(tasks), tuple(includes))


def _rakefile(path: str, text: str) -> Manifest:
    spaces: list[tuple[int, str]] = []
    tasks = []
    for line in lines_of(text):
        if found := _RAKE.match(line):
            spaces = [space for space in spaces if space[0] < indent_of(line)]
            if found[1] == "namespace":
                spaces.append((indent_of(line), found[2]))
            else:
                tasks.append(Task(":".join([*(name for _, name in spaces), found[2]])))
        elif built := re.search(r"""Task\.new(?:[ (]++[:"']?(\w++))?""", line):
            tasks += [Task(f"*{name}") for name in ([built[1]] if built[1] else ["test", "spec"])]
    return Manifest(tuple(tasks))


def _compose(path: str, text: str) -> Manifest:
    values = table(yaml.load(text))
    places = texts([table(item).get("path", item) for item in items(values.get("include"))])
    services = (Task(str(name)) for name in table(values.get("services")))
    return Manifest(tuple(services), tuple(Include((place,)) for place in places))


def _blocks(text: str, is_inner: Callable[[str], bool]) -> Iterator[tuple[str, str]]:
    """Each outer line, with the lines under it."""
    blocks: list[list[str]] = [[""]]
    for line in filter(str.strip, lines_of(text.removeprefix("\ufeff"))):
        if is_inner(line):
            blocks[-1].append(line.strip())
        elif not line.startswith("#"):
            blocks.append([line])
    return ((head, "\n".join(body)) for head, *body in blocks)


class TaskFormat(NamedTuple):
    noun: str
    files: tuple[str, ...]
    """What its runner reads unasked, from the folder in which it runs."""
    read: Callable[[str, str], Manifest]


FORMATS: dict[Runner, TaskFormat] = {
    "npm": TaskFormat("script", ("package.json",), _package),
    "make": TaskFormat(
        "target", ("Makefile", "makefile", "GNUmakefile", "Makefile.am", "Makefile.in"), _makefile
    ),
    "just": TaskFormat("recipe", _JUSTFILES, _justfile),
    "mise": TaskFormat(
        "task",
        ("mise*.toml", ".mise*.toml", ".config/mise*.toml", "mise/config*.toml",
         ".mise/config*.toml", ".config/mise/config*.toml"),
        _mise,
    ),
    "task": TaskFormat("task", _TASKFILES, _taskfile),
    "rake": TaskFormat("task", ("Rakefile", "lib/tasks/**.rake", "rakelib/*.rake"), _rakefile),
    "compose": TaskFormat("service", ("compose*.y*ml", "docker-compose*.y*ml"), _compose),
}  # fmt: skip
