"""What a linter's own settings ban everywhere, where they also name what to use instead."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from garden_tui.groups import grouped
from garden_tui.learning import weights
from garden_tui.learning.candidate import Candidate
from garden_tui.learning.miners.phrases import code, listing
from garden_tui.learning.tree.gates.lesson import Setting, lesson
from garden_tui.learning.tree.gates.workshop import Workshop
from garden_tui.queue.details import Evidence
from garden_tui.tasks.values import items, table, texts

_ADVICE = re.compile(
    r"(?i)(?<!not )(?<!n't )(?<!never )\b(?:use|prefer|replaced (?:by|with)) (?:the )?"
    r"(?:`(?P<quoted>[^`]++)`|(?P<standard>stdlib|standard lib(?:rary)?)\b[a-z ]{0,20}"
    r"""|["']?(?P<bare>[\w@~-]++(?:(?:[./_]|::)[\w-]++)++(?:\(\))?|\w++\(\))["']?)"""
    r"(?=$|[.;)](?!\w)|,? (?:instead|for|from|to|which|package|module)\b|, or )"
)
_NAME = re.compile(r"[\w@][\w@/.:!-]*+")
_SOURCES = ("*.go", "*.rs", "*.py", "*.ts", "*.tsx", "*.js")
_ESLINT = re.compile(r"eslint\.config\.[cm]?[jt]s|\.eslintrc\.c?js")
_ESLINT_RULE = re.compile(r"""no-restricted-imports["']: *+\[\s*+["']error""")
_ESLINT_PATH = re.compile(
    r"""\{\s*+name: *+["']([^"']++)["'],\s*+message:\s*+(["'])(.{1,300}?)\2,?\s*+\}"""
)
_SOME_FILES = re.compile(r"""\bfiles: *+(?!\[\s*+["'](?:\*\*/)?\*\.[\w{},]++["'])""")


class _Ban(NamedTuple):
    file: str
    name: str
    message: str
    owner: str = ""
    """The library, if the name alone does not show it."""
    spares_tests: bool = False

    @property
    def instead(self) -> str:
        found = _ADVICE.search(self.message)
        if found and found["standard"]:
            return "the standard library"
        name = (found["quoted"] or found["bare"]) if found else self.name
        return "" if name == self.name else code(name)


def lessons(setting: Setting) -> Iterator[Candidate]:
    workshop = setting.workshop
    found = (ban for read in (_golangci, _clippy, _ruff, _web) for ban in read(workshop))
    bans = [ban for ban in found if ban.instead and _NAME.fullmatch(ban.name)]
    bans = _still_there([ban for ban in bans if not _is_told(ban, setting)], setting)
    groups = list(grouped(bans, lambda ban: ban.instead).items())[: weights.GATE_BANS]
    if not groups:
        return
    shown = [ban for _, group in groups for ban in group]
    pairs = [f"{instead} instead of {_named(group)}" for instead, group in groups]
    text = f"{'; '.join(pairs)}{', except in tests' * all(ban.spares_tests for ban in shown)}"
    rejected = "the names that these replace" if shown[1:] else code(shown[0].name)
    files = dict.fromkeys(ban.file for ban in shown)
    yield lesson(
        "bans",
        f"Use {text}.",
        f"The linter rejects {rejected}, as set in {listing(files)}.",
        weights.BAN_RANK,
        [Evidence("bans it", path=file) for file in files],
        [name for ban in shown for name in (ban.name, ban.instead.strip("`"))],
    )


def _named(bans: list[_Ban]) -> str:
    return " or ".join(
        dict.fromkeys(f"{b.owner}'s " * bool(b.owner) + code(b.name) for b in bans[:3])
    )


def _is_told(ban: _Ban, setting: Setting) -> bool:
    return setting.is_said(_function(ban) or ban.instead.strip("`"))


def _function(ban: _Ban) -> str:
    found = re.search(r"\b(\w++)\(\)`$", ban.instead)
    return found[1] if found else ""


def _still_there(bans: list[_Ban], setting: Setting) -> list[_Ban]:
    """A message outlives the function that it recommends."""
    calls = {f"{name}(" for name in map(_function, bans) if name}
    among = [f"**/{glob}" for glob in _SOURCES]
    lines = setting.material.snapshot.lines_with(calls, among) if calls else []
    text = "\n".join(line.text for line in lines)
    return [ban for ban in bans if not _function(ban) or f"{_function(ban)}(" in text]


def _golangci(workshop: Workshop) -> Iterator[_Ban]:
    for file in (".golangci.yml", ".golangci.yaml", ".golangci.toml"):
        if not re.search("depguard|forbidigo", workshop.read(file)):
            continue
        config = workshop.settings(file)
        depguard, forbidigo = (_go_linter(config, name) for name in ("depguard", "forbidigo"))
        for rule in map(table, table(depguard.get("rules")).values()):
            files = texts(rule.get("files"))
            is_general = all(glob == "$all" or glob.startswith("!") for glob in files)
            for one in map(table, items(rule.get("deny")) if is_general else ()):
                name = str(one.get("pkg")).removesuffix("$")
                if _is_within_reach(name, workshop):
                    yield _Ban(file, name, str(one.get("desc")), spares_tests="!$test" in files)
        for one in map(table, items(forbidigo.get("forbid"))):
            pattern = str(one.get("pattern") or one.get("p") or "")
            name = re.sub(r"^\^|\$$|\\b|\\(?=\.)", "", pattern)
            owner = str(one.get("pkg", "")).rpartition("/")[2] * name.startswith(".*.")
            name = name.removeprefix(".*.") if _NAME.fullmatch(owner) else name
            yield _Ban(file, name, str(one.get("msg")), owner)


def _is_within_reach(package: str, workshop: Workshop) -> bool:
    """Nobody imports by mistake what the module does not depend on."""
    modules = re.findall(r"(?m)^(?:module |require |\t)(\S++)(?: v\S++)?$", workshop.read("go.mod"))
    return "." not in package.partition("/")[0] or package.startswith(tuple(modules))


def _go_linter(config: dict[str, Any], name: str) -> dict[str, Any]:
    """Its settings, if it is switched on, and not only for some paths."""
    linters = table(config.get("linters"))
    has_all = linters.get("default") == "all" or linters.get("enable-all")
    is_on = name in texts(linters.get("enable")) or (
        has_all and name not in texts(linters.get("disable"))
    )
    rules = table(linters.get("exclusions")).get("rules") or table(config.get("issues")).get(
        "exclude-rules"
    )
    is_narrow = any(
        "path-except" in r and name in texts(r.get("linters")) for r in map(table, items(rules))
    )
    settings = table(linters.get("settings") or config.get("linters-settings"))
    return table(settings.get(name)) if is_on and not is_narrow else {}


def _clippy(workshop: Workshop) -> Iterator[_Ban]:
    for file in ("clippy.toml", ".clippy.toml"):
        config = workshop.settings(file)
        for kind in ("methods", "types", "macros"):
            for one in map(table, items(config.get(f"disallowed-{kind}"))):
                name = re.sub(r"^std::\w++::(?=[A-Z]\w*+::)", "", str(one.get("path")))
                advice = (
                    f"use `{one['replacement']}`" if "replacement" in one else one.get("reason")
                )
                yield _Ban(file, name + "!" * (kind == "macros"), str(advice))


def _ruff(workshop: Workshop) -> Iterator[_Ban]:
    for file, *keys in (("pyproject.toml", "tool", "ruff"), ("ruff.toml",), (".ruff.toml",)):
        lint = workshop.settings(file, *keys, "lint") if "banned-api" in workshop.read(file) else {}
        chosen = {*texts(lint.get("select")), *texts(lint.get("extend-select"))}
        if chosen & {"ALL", "TID", "TID2", "TID25", "TID251"} and "TID251" not in texts(
            lint.get("ignore")
        ):
            for name, one in table(
                table(lint.get("flake8-tidy-imports")).get("banned-api")
            ).items():
                yield _Ban(file, name, str(table(one).get("msg")))


def _web(workshop: Workshop) -> Iterator[_Ban]:
    """Whole modules only: a ban on some of their names needs more than a line."""
    for file in (".oxlintrc.json", ".eslintrc.json"):
        level, *options = items(workshop.settings(file, "rules").get("no-restricted-imports")) or [
            ""
        ]
        paths = (table(path) for one in options for path in items(table(one).get("paths", one)))
        for path in (path for path in paths if level == "error" and len(path) == 2):
            yield _Ban(file, str(path.get("name")), str(path.get("message")))
    rule = workshop.settings("biome.json", "linter", "rules", "style", "noRestrictedImports")
    for name, message in table(table(rule.get("options")).get("paths")).items():
        if rule.get("level") == "error" and isinstance(message, str):
            yield _Ban("biome.json", name, message)
    for file in filter(_ESLINT.fullmatch, workshop.files):
        text = workshop.read(file)
        for found in _ESLINT_RULE.finditer(text):
            if not _SOME_FILES.search(_block(text, found.start(), 2)):
                own = _block(text, text.find("[", found.start()) + 1, 1)
                yield from (_Ban(file, name, why) for name, _, why in _ESLINT_PATH.findall(own))


def _block(text: str, at: int, levels: int) -> str:
    """The brackets that enclose this place, so many levels out."""
    opened: list[int] = []
    for bracket in re.finditer(r"[\[\]{}]", text):
        if bracket[0] in "[{":
            opened.append(bracket.start())
        elif opened and (start := opened.pop()) < at <= bracket.start():
            levels -= 1
            if not levels:
                return text[start : bracket.end()]
    return text
