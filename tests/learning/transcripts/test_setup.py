import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.endpoint import ToolCall
from support.host import Host
from support.transcripts import Transcript

from garden_tui.learning.transcripts.commands import CommandRun, bare, cure_of
from garden_tui.queue.check import NeverRun

NOT_FOUND = "bash: line 1: pytest: command not found"
SCRIPTS = {"build": "tsc", "lint": "oxlint", "test:db": "dotenv -- vitest"}


@pytest.fixture(autouse=True)
def tools(project):
    files = dict.fromkeys(("uv.lock", "bun.lock", "go.mod", "core/Cargo.toml"), "")
    project.commit("Set up", files | {"package.json": json.dumps({"scripts": SCRIPTS})})


@pytest.mark.parametrize(
    ("failed", "error", "worked", "rule"),
    [
        (
            "pytest tests/test_a.py -q 2>&1",
            NOT_FOUND,
            "uv run pytest tests/test_a.py -q 2>&1 | tail -5",
            "To run the tests, use `uv run pytest`, not `pytest`",
        ),
        (
            "npm test",
            'npm error Missing script: "test"',
            "bun test",
            "To run the tests, use `bun test`, not `npm test`",
        ),
        (
            "pip install requests",
            "error: externally-managed-environment",
            "uv add requests",
            "To install dependencies, use `uv add`, not `pip install`",
        ),
        (
            "go test -run TestA ./core/...",
            "package shop/core: build constraints exclude all Go files in core",
            "go test -tags=slow -run TestA ./core/...",
            "Pass `-tags=slow` to `go test` for `core`",
        ),
        (
            "cargo build",
            "error: could not find `Cargo.toml` in `/x`",
            "cd core && cargo build",
            "To build, use `cd core && cargo build`, not `cargo build`",
        ),
    ],
)
def test_the_command_that_worked_is_a_rule(session, rules, failed, error, worked, rule):
    for _ in range(2):
        assert rules() == []
        session().fails(failed, error).runs("ls").runs("cat README.md").runs(worked)
    assert rules() == [rule]


def test_the_fault_of_a_prescribed_wrapper_is_a_lead(project, session, learned):
    project.commit("Explain", {"CLAUDE.md": "Put `brief` before every command.\n"})
    for _ in range(2):
        session().fails("brief bun run test", "error: unrecognized subcommand 'bun'").runs(
            "bun test"
        )
    (lesson,) = learned()
    assert "wrapper" in lesson.lead


@pytest.mark.parametrize(
    "story",
    [
        lambda t: t.fails("pytest", "1 failed").runs("uv run pytest"),
        lambda t: t.fails("pytest", "No module named x").runs("pytest --ignore=shop"),
        lambda t: t.fails("pytest", NOT_FOUND).runs("pip install pytest").runs("pytest"),
        lambda t: t.fails("python seed.py", "sh: python: not found").runs("python3 seed.py"),
        lambda t: t.fails("pytest", NOT_FOUND).runs("make test"),
        lambda t: t.fails("pytest", NOT_FOUND).runs("uv run pytest").runs("pytest -x"),
        lambda t: t.fails("pytest", NOT_FOUND).runs("make lint"),
        lambda t: t.fails("pytest", NOT_FOUND).runs("ls tests"),
        lambda t: t.fails("pytest", NOT_FOUND).runs("tox -- pytest | tail", "sh: tox: not found"),
        lambda t: (
            t.fails("pytest", NOT_FOUND).uses("Edit", {"file_path": "a"}).runs("uv run pytest")
        ),
        lambda t: t.fails("pytest", NOT_FOUND).says("fixed it").runs("uv run pytest"),
        lambda t: t.fails("python a/test.py", "can't open file").runs("python b/test.py"),
        lambda t: t.fails("rg x", "bash: rg: command not found").runs("grep x"),
        lambda t: t.fails("pytset", "bash: pytset: command not found").runs("pytest"),
    ],
    ids=[
        "a test failed",
        "the test was skipped",
        "installed since",
        "one machine's program",
        "a task that is gone",
        "worked since",
        "another job",
        "only looked",
        "hidden by a pipe",
        "edited between",
        "a person between",
        "a wrong path",
        "a search",
        "a typo",
    ],
)
def test_other_failures_teach_nothing(session, rules, story):
    story(session()), story(session())
    assert rules() == []


def test_a_failure_in_the_real_host_is_read(project, home, rules):
    project.commit("Add a task", {"Makefile": "test:\n\t@echo fine\n"})
    replies = [ToolCall("Bash", {"command": command}) for command in ("no-such test", "make test")]
    for _ in range(2):
        Host(home).run(
            "claude", "-p", "go", "--allowedTools=Bash", cwd=project.root, replies=replies
        )
    assert rules() == ["To run the tests, use `make test`, not `no-such test`"]


def test_a_step_that_must_come_first_is_named_as_the_roots_task(session, rules):
    error = "error: Cannot find module '@shop/core' from 'a.ts'"
    for step in ("bun run --filter @shop/core build", "bun run build"):
        session().runs("bun test | tail", error).runs(step).fails("bun test", "1 failed")
    assert rules() == [
        "In a fresh checkout or worktree, run `bun run build` before you run anything that "
        "imports `@shop/core`"
    ]


def test_a_flag_that_the_projects_tool_lacks_is_banned_until_it_works(session, learned):
    for _ in range(3):
        assert learned() == []
        session().fails("oxlint core --quick", "Error: unknown flag: --quick")
        session().fails("other --quick", "Error: unknown flag: --quick")
    assert [lesson.check for lesson in learned()] == [NeverRun("oxlint --quick")]
    session().runs("oxlint core --quick")
    assert learned() == []


def test_tests_that_lack_a_variable_are_sent_to_the_task_that_loads_it(session, learned, rules):
    for _ in range(3):
        session().fails("bun test src/a.ts", "Error: DATABASE_URL is not set")
    assert (rules(), len(learned())) == ([], 1)
    session().runs("bun run test:db")
    assert rules() == [
        "Run the tests that need `DATABASE_URL` with `bun run test:db`, not `bun test`"
    ]


def test_going_back_from_a_subfolder_is_no_rule(project, home, learned):
    lost = Transcript(home, project.root / "docs")
    lost.fails("npm test", "Missing script: test").runs(f"cd {project.root}/web && npm test")
    assert learned() == []


PIECES = ["cd", ".", "&&", "|", "tail", "2>&1", "test", "install", "-m", "a.py", "uv", "\n", " "]
commands = st.lists(st.sampled_from(PIECES), max_size=5).map(" ".join).map(bare).filter(bool)


@settings(max_examples=400)
@given(commands, commands)
def test_a_cure_always_names_two_different_commands(failed, worked):
    cure = cure_of(CommandRun(failed, NOT_FOUND, False), [CommandRun(worked, "", True)])
    assert cure is None or "" != cure.wrong != cure.right != ""


def test_no_lesson_to_install_where_the_instructions_name_the_command(project, session, rules):
    for _ in range(2):
        failed = session().fails("bun run lint", "bash: line 1: oxlint: command not found")
        failed.runs("bun install").runs("bun run lint")
    assert "bun install" in rules()[0]
    project.commit("Explain", {"CLAUDE.md": "```\nbun install\n```\n"})
    assert rules() == []
