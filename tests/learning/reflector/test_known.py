"""What the instructions already say is not proposed, whoever wrote them and however."""

from dataclasses import replace

import pytest
from support.histories import PAIR, RECIPE, run, shop, texts, why_dropped

from garden_tui.learning import runs
from garden_tui.learning.candidate import Candidate
from garden_tui.learning.known import drop_known
from garden_tui.queue.check import NeverEdit, RunFirst

SAID = "- Keep models.py in sync with schema.sql\n"
LESSON = Candidate("add", "tree", "key", "A lesson.", checked=True)


@pytest.mark.parametrize(
    "files",
    [
        {"CLAUDE.local.md": SAID},
        {"CLAUDE.md": "@docs/habits.md\n", "docs/habits.md": SAID},
        {"CLAUDE.md": "@habits.txt\n", "habits.txt": SAID},
        {"db/CLAUDE.md": SAID},
        {".claude/rules/db.md": f"---\npaths: [db/**]\n---\n{SAID}"},
    ],
)
def test_every_instruction_file_of_the_project_counts(project, files):
    shop(project).write(files)
    assert "already says so" in why_dropped(run(project), PAIR)


@pytest.mark.parametrize("name", ["CLAUDE.md", "rules/habits.md"])
def test_the_users_own_instructions_count_and_reach_no_model(project, home, name):
    (path := home / ".claude" / name).parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"{SAID}- I live in Zanzibar\n")
    assert "already says so" in why_dropped(run(shop(project)), PAIR)
    assert "Zanzibar" not in repr(runs.preview(project.open(), model="claude"))


def test_what_personal_instructions_import_is_personal_too(project):
    shop(project).write({"CLAUDE.local.md": "@me.md\n", "me.md": f"{SAID}- I live in Zanzibar\n"})
    assert "already says so" in why_dropped(run(project), PAIR)
    assert "Zanzibar" not in repr(runs.preview(project.open(), model="claude"))


def test_a_recipe_may_be_told_in_steps(project):
    steps = "## New commands\n1. Start a file in `src/commands/`\n2. Add it to `registry.py`\n"
    shop(project).write({"CLAUDE.md": steps})
    assert RECIPE not in texts(run(project))


@pytest.mark.parametrize(
    "instructions",
    ["## Commits\nWe use Conventional Commits.\n", "**Format:** `<type>(<scope>): <summary>`\n"],
)
def test_a_commit_format_is_said_by_its_name_or_its_form(project, instructions):
    project.write({"CLAUDE.md": instructions})
    for number in range(20):
        project.touch("feat: add a part", f"part{number}.py")
    assert "already says so" in why_dropped(run(project), "commit subjects")


def is_known(project, instructions, **fields):
    project.commit("Explain", {"CLAUDE.md": instructions})
    return bool(list(drop_known([replace(LESSON, **fields)], runs.material(project.open()))))


@pytest.mark.parametrize(
    ("command", "instructions", "is_said"),
    [
        ("make lint", "```sh\nmake build\nmake lint  # style\n```\n", True),
        ("make lint", "| Style | `make lint` |\n| --- | --- |\n", True),
        ("pnpm run lint", "- Style: `pnpm lint`\n", True),
        ("uv run mypy", "- Types: `mypy`\n", True),
        ("./scripts/check.sh", "Finish with scripts/check.sh.\n", True),
        ("make lint", "- Run `make lint-docs`\n", False),
        ("npm run test", "- Run `npm run test:e2e`\n", False),
    ],
)
@pytest.mark.parametrize("has_check", [True, False])
def test_a_command_that_is_named_is_said(project, command, instructions, is_said, has_check):
    check = RunFirst(command) if has_check else None
    assert is_known(project, instructions, subjects=(command,), check=check) == is_said


@pytest.mark.parametrize(
    ("instructions", "is_said"),
    [("- Never edit `docs/cli/` by hand\n", True), ("- The manual is in `docs/cli/`\n", False)],
)
def test_a_generated_file_is_said_by_a_warning(project, instructions, is_said):
    check, subjects = NeverEdit(("/docs/cli/**",), "make docs"), ("docs/cli/", "make docs")
    assert is_known(project, instructions, subjects=subjects, check=check) == is_said
