"""The project's own way to do something, where there is a stock way that it does not use."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from garden_tui.git import roles
from garden_tui.learning import weights
from garden_tui.learning.material import Material
from garden_tui.learning.miners.phrases import code
from garden_tui.learning.tree.siblings.habit import SharedHabit, own_files, sample


class Rival(NamedTuple):
    purpose: str
    """Opens the lesson."""
    endings: tuple[str, ...]
    ours: re.Pattern[str]
    """Its group is the name of what the project uses."""
    stock: tuple[str, ...]
    """Plain text that shows a use of the stock way."""
    stock_name: str
    why: str
    in_tests: bool = False
    wraps_it: bool = False
    """The project's own module is one only if it uses the stock way itself."""


_LEVELS = ("Debug", "Info", "Warn", "Error")
_BYPASS = "Such output skips the level, format and destination that the project's logger sets."
_RIVALS = (
    Rival(
        "Mark async tests with",
        (".py",),
        re.compile(r"(pytest\.mark\.(?:anyio|trio))\b"),
        ("pytest.mark.asyncio",),
        "`pytest.mark.asyncio`",
        "That marker belongs to another pytest plugin than the one that runs the async tests.",
        in_tests=True,
    ),
    Rival(
        "Log through",
        (".py",),
        re.compile(r"(?m)^(?:from|import) (structlog|loguru)\b"),
        ("logging.getLogger(",),
        "`logging.getLogger`",
        _BYPASS,
    ),
    Rival(
        "Get a logger from",
        (".py",),
        re.compile(r"(?m)^from (\w[\w.]{1,150}) import (?:\w++, ){0,5}get_?[lL]ogger\b"),
        ("logging.getLogger(",),
        "`logging.getLogger`",
        "A logger made directly misses what the project's own function sets up.",
        wraps_it=True,
    ),
    Rival(
        "Log through",
        (".go",),
        re.compile(r'(?m)^\t(?:\w++ )?"([\w-]++\.[\w./-]{1,150}/\w{0,4}[lL]og(?:ger|ging|rus)?)"$'),
        ('"log"', *(f"slog.{level}(" for level in _LEVELS)),
        "the standard library's loggers",
        _BYPASS,
    ),
    Rival(
        "Log through",
        (".ts", ".tsx", ".js", ".mjs"),
        re.compile(
            r"""(?m)^import (?!type).{1,200} from ["'][.@~#][^"']{0,150}/(logg(?:er|ing))[."']"""
        ),
        ("console.log(", "console.warn(", "console.error("),
        "`console`",
        _BYPASS,
    ),
    Rival(
        "Style terminal output through",
        (".go",),
        re.compile(r'(?m)^\t"([\w-]++\.[\w./-]{1,150}/(?:ui|styles?|theme|colou?rs?))"$'),
        ("lipgloss.NewStyle(", "lipgloss.Color(", "fatih/color", "gookit/color"),
        "a colour library directly",
        "A style made elsewhere does not follow the shared colours.",
        wraps_it=True,
    ),
    Rival(
        "Read and write files with",
        (".rs",),
        re.compile(r"\b(fs_err)::"),
        ("std::fs::read", "std::fs::write", "std::fs::create", "std::fs::remove", "use std::fs;"),
        "`std::fs`",
        "The errors of `std::fs` leave out the path.",
    ),
)


def habits(material: Material) -> Iterator[SharedHabit]:
    for rival in _RIVALS:
        files = [
            p for p in own_files(material, rival.endings) if roles.is_test(p) == rival.in_tests
        ]
        texts = sample(material, files).values()
        uses = Counter(name for text in texts for name in set(rival.ours.findall(text)))
        for name, number in uses.most_common(1):
            if number >= weights.SUPPORT and (habit := _counted(rival, name, files, material)):
                yield habit


def _counted(rival: Rival, name: str, files: list[str], material: Material) -> SharedHabit | None:
    """What the sample hints at, counted in every file."""
    home = _home(name, files)
    if home is None:
        return None
    lines = material.snapshot.lines_with((name, *rival.stock), [f"**/*{e}" for e in rival.endings])
    kind = set(files)
    lines = [line for line in lines if line.path in kind]
    ours = sorted({line.path for line in lines if name in rival.ours.findall(line.text)})
    stock = {line.path for line in lines if any(use in line.text for use in rival.stock)}
    inside = {path for path in stock if home and path.startswith(home)}
    needed = weights.WRAPPER_SHARE * (len(ours) + len(stock - inside))
    if len(ours) < max(needed, weights.WRAPPER_USERS) or (rival.wraps_it and not inside):
        return None
    if rival.why == _BYPASS and len(stock - inside) < weights.SUPPORT:
        return None  # every neighbour shows it, and nobody gets it wrong
    top, shown = roles.common_folder(map(posixpath.dirname, ours)), home.rstrip("/") or name
    imported = name if rival.why == _BYPASS and "/" in name else shown  # `log` is Go's own too
    return SharedHabit(
        f"{rival.purpose} {shown}",
        f"{rival.purpose} {code(imported)}, not {rival.stock_name}.",
        rival.why,
        ours,
        f"{len(ours)} files do, and {len(stock - inside)} do not",
        tuple(f"{top}**/*{ending}" for ending in sorted(set(map(roles.extension, ours)))),
        name.rpartition(".")[2] if rival.in_tests else shown,
    )


def _home(name: str, files: list[str]) -> str | None:
    """The folder or file that defines it: empty for a library, None if that cannot be told."""
    if "/" in name:
        folders = {roles.folder(path) for path in files}
        return max((f for f in folders if f"{name}/".endswith(f"/{f}")), key=len, default="")
    if modules := [p for p in files if "." in name and f"/{p}".endswith(_as_module(name))]:
        return modules[0]
    if not name.startswith("logg"):
        return ""
    namesakes = [path for path in files if roles.stem(path) == name]
    return namesakes[0] if len(namesakes) == 1 else None


def _as_module(name: str) -> str:
    return f"/{name.replace('.', '/')}.py"
