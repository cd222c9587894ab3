"""A gate is proposed only if it can fail, and only while no instruction has it."""

import pytest
from support.histories import run, texts
from support.workflows import CI, package, workflow


@pytest.mark.parametrize(
    "files",
    [
        {CI: workflow("ruff check --exit-zero")},
        {CI: workflow("black --diff .")},
        {CI: workflow("pylint src | tee report.txt")},
        {CI: workflow("mypy src 2>&1 || true")},
        {
            CI: workflow(
                {"uses": "golangci/golangci-lint-action", "with": {"only-new-issues": True}}
            )
        },
        {CI: workflow("npm run lint"), "package.json": package(lint="eslint . || true")},
        {CI: workflow("npm run lint"), "package.json": package(lint="tsc --noEmit; exit 0")},
        {CI: workflow("make lint"), "Makefile": "lint:\n\t-ruff check .\n\t-mypy src\n"},
        {".husky/pre-commit": "make lint || true\n", "Makefile": "lint:\n\truff check\n"},
    ],
)
def test_a_step_that_cannot_fail_is_no_gate(project, files):
    project.commit("Start", files)
    assert not any("Before" in text for text in texts(run(project), "gates"))


def test_the_reason_names_only_the_tools_that_count(project):
    makefile = "lint:\n\truff check\n\tmypy src || true\n"
    project.commit("Start", {CI: workflow("make lint"), "Makefile": makefile})
    (lesson,) = (delta for delta in run(project).deltas if delta.check)
    assert "fails `ruff check`, even" in lesson.why


@pytest.mark.parametrize(
    ("line", "is_offered"),
    [("`make format lint`", False), ("`make -s lint`", False), ("<!-- make lint -->", True)],
)
def test_it_is_said_if_claude_is_told(project, line, is_offered):
    files = {CI: workflow("make lint"), "Makefile": "lint:\n\truff check\nformat:\n"}
    project.commit("Start", files | {"CLAUDE.md": f"# Shop\n\n{line}\n"})
    assert ("Before committing, run `make lint`." in texts(run(project), "gates")) == is_offered


def test_a_gate_that_comes_later_is_offered_and_a_renamed_one_keeps_its_check(project):
    project.commit("Start", {CI: workflow("make lint"), "Makefile": "lint:\n\truff check\n"})
    project.run("reflect"), project.run("queue", "accept", "--all")
    project.commit("Types", {CI: workflow("make lint", "mypy src")})
    assert texts(run(project), "gates") == ["Before committing, also run `mypy src`."]
    project.commit("Rename", {CI: workflow("make check"), "Makefile": "check:\n\truff check\n"})
    project.run("doctor", "--fix"), project.run("queue", "accept", "--all")
    rules = project.json("rules", "list")
    assert [rule["check"]["command"] for rule in rules] == ["make check", "mypy src"]
    assert project.json("doctor") == []


def test_a_workflow_that_cannot_be_read_is_named(project):
    project.commit("Start", {CI: "on: [pull_request\n"})
    assert f"{CI}:" in project.run("reflect").output
