"""Which words cite a file, and whether they mean it as it is today."""

from pathlib import Path

import pytest

from garden_tui.experts.citations import citations
from garden_tui.experts.formats.markdown_reader import read_instructions


def cited(text):
    return [c.name for c in citations(read_instructions(Path("CLAUDE.md"), text)) if c.is_current]


@pytest.mark.parametrize(
    "text",
    [
        "- Use `src/r.py` instead of raw SQL",
        "- `src/r.py` is used to render the page",
        "- Deleted users are purged by `src/r.py`",
        "- The legacy API is served by ./src/r.py.",
        "## Before committing\n- Run [this](src/r.py)",
        "## Git history\n- Use `src/r.py`, not `src/q.py`",
    ],
)
def test_the_present_tense_is_current(text):
    assert cited(text) == ["src/r.py"]


@pytest.mark.parametrize(
    "text",
    [
        "- Removed `src/r.py` and `src/q.py`",
        "- `src/r.py` has been deleted",
        "- The old `src/r.py` did this",
        "- Pages used to come from `src/r.py`",
        "## History\n- `src/r.py` renders the page",
    ],
)
def test_the_past_is_not(text):
    assert cited(text) == []


@pytest.mark.parametrize(
    "path", ["app/[id]/page.tsx", "app/(auth)/a.tsx", "Makefile", "docs/my guide.md"]
)
def test_unusual_paths_are_read_whole(path):
    assert cited(f"- See `{path}`") == [path]


def test_a_prohibition_follows_a_move_and_outlives_a_removal(project):
    rules = "- Never edit `gen/a.py` by hand\n- Do not create a `setup.py`\n"
    project.commit("start", {"gen/a.py": "a\n", "setup.py": "s\n", "CLAUDE.md": rules})
    project.commit("tidy", {"gen/a.py": None, "gen/b.py": "a\n", "setup.py": None})

    assert [finding["line"] for finding in project.json("doctor", "--fix")] == [1]
    project.run("queue", "accept", "--all")

    assert project.read("CLAUDE.md") == rules.replace("a.py", "b.py")
