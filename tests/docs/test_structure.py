"""What docs/architecture.md promises about the source."""

import ast
import subprocess
import sys
from collections import Counter
from pathlib import Path

from support.project import agent_text

import garden_tui

SLOW_TO_IMPORT = {
    "git",
    "markdown_it",
    "msgspec",
    "pathspec",
    "snowballstemmer",
    "sqlite3",
    "textual",
}


def test_no_two_classes_share_a_name():
    files = Path(garden_tui.__file__).parent.rglob("*.py")
    nodes = (node for file in files for node in ast.parse(file.read_text("utf-8")).body)
    names = Counter(node.name for node in nodes if isinstance(node, ast.ClassDef))

    assert [name for name, times in names.items() if times > 1] == []


def test_listing_agents_imports_nothing_slow(project):
    project.write({".claude/agents/lint.md": agent_text("lint")})
    code = (
        "import sys; from garden_tui.cli import main;"
        "main(['agents', 'list', '--json'], standalone_mode=False); print(*sys.modules)"
    )

    output = subprocess.check_output([sys.executable, "-c", code], cwd=project.root, text=True)

    assert '"lint"' in output
    assert SLOW_TO_IMPORT.isdisjoint(output.split())
