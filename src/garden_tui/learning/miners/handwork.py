"""Whether people keep a file by hand: nothing that runs or instructs names it, or its folder."""

import re
from collections.abc import Iterable

from garden_tui.git import roles
from garden_tui.learning.material import Material
from garden_tui.learning.miners.links import SCRIPTS

_AUTOMATION = (
    *(f"**/{folder}/**" for folder in (*SCRIPTS, "hack", "xtask", "*tasks", ".circleci", ".husky")),
    *("**/*[Mm]akefile*", "**/*[Jj]ustfile", "**/Taskfile*", "**/Rakefile", "**/*mise.toml"),
    *(f"**/*.{ending}" for ending in ("mk", "just", "rake", "sh", "ps1", "gradle", "gradle.kts")),
    *("**/package.json", "**/pyproject.toml", "**/tox.ini", "**/noxfile.py", "**/build.rs"),
    *("**/CMakeLists.txt", "**/gen*.go", ".gitlab-ci.yml", ".pre-commit-config.yaml"),
    *("**/CLAUDE.md", "**/AGENTS.md", ".claude/rules/**"),
)
_BARE_ROW = re.compile(r"[\s│├└─]*+[\w./-]++\s*+")
"""In a drawing of the folders, it says only that the file is there."""


def doubts(paths: Iterable[str], material: Material) -> dict[str, str]:
    """For each of these files that a task, script, workflow or instruction may see to, why."""
    names = {path: [*filter(None, (roles.name(path), roles.folder(path)[:-1]))] for path in paths}
    words = sorted({roles.name(name) for some in names.values() for name in some})
    lines = material.snapshot.lines_with(words, _AUTOMATION) if words else []
    lines = [n for n in lines if not (n.path.endswith(".md") and _BARE_ROW.fullmatch(n.text))]
    found = {}
    for path, own in names.items():
        naming = (line for line in lines if any(_names(line.text, line.path, n) for n in own))
        if line := next((line for line in naming if line.path != path), None):
            found[path] = f"{line.path} names {path} or its folder, so a tool may keep it"
    return found


def _names(text: str, file: str, name: str) -> bool:
    """From the root or from the file's own folder, and not on the way to something else."""
    name = name.removeprefix(roles.folder(file))
    return name in text and bool(re.search(rf"(?<![\w.-]){re.escape(name)}(?!/?[\w-]|\.\w)", text))
