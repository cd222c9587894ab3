import sys

import pytest
from support.project import FIRST_COMMIT_TIME, Repository

from garden_tui import demo


@pytest.fixture
def shop(tmp_path, home):
    """The demo's project. Its home is the test's own."""
    return Repository(demo.build(tmp_path, FIRST_COMMIT_TIME), git=False)


@pytest.fixture
def editor(tmp_path, monkeypatch):
    """An editor that notes its arguments, and saves `editor.write_text(…)` if there is any."""
    script, text = tmp_path / "editor.py", tmp_path / "typed"
    script.write_text(
        "import pathlib, sys\n"
        f"typed = pathlib.Path({str(text)!r})\n"
        "typed.with_name('arguments').write_text(' '.join(sys.argv[1:]))\n"
        "if typed.exists(): pathlib.Path(sys.argv[-1]).write_text(typed.read_text())\n"
    )
    monkeypatch.setenv("EDITOR", f'"{sys.executable}" "{script}"')
    return text
