import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.endpoint import ToolCall
from support.host import Host
from support.shared import SHARED, needs_shared
from support.transcripts import Transcript

from garden_tui.host.transcripts.events import Moment, Retry
from garden_tui.learning.transcripts.commands import cure_in
from garden_tui.learning.transcripts.lessons import deltas

NOT_FOUND = "bash: line 1: pytest: command not found"


@pytest.fixture
def session(project, home):
    return lambda: Transcript(home, project.root)


@pytest.fixture
def rules(project):
    return lambda: [delta.text for delta in deltas(project.open())]


@pytest.mark.parametrize(
    ("words", "rule"),
    [
        ("no, use uv, not pip", "Use uv, not pip"),
        ("No. Use `pnpm` instead of `npm` please", "Use `pnpm` instead of `npm`"),
        ("don't use yarn, use bun", "Don't use yarn, use bun"),
        ("we use tabs for indentation", "Use tabs for indentation"),
        ("Looks good. But never edit db/schema.rb by hand!", "Never edit db/schema.rb by hand"),
        ("you should always pass a timeout to fetch", "Always pass a timeout to fetch"),
        ("From now on, keep SQL out of the handlers", "Keep SQL out of the handlers"),
        ("don't add docstrings to tests in this repo", "Don't add docstrings to tests"),
        ("never use pip here, we use uv", "Never use pip here, we use uv"),
        ("No, we use pnpm here, not npm.", "Use pnpm here, not npm"),
        ("always run the linter before committing", "Always run the linter before committing"),
    ],
)
def test_a_standing_correction_is_a_rule(session, rules, words, rule):
    session().says(words)
    assert rules() == [rule]


@pytest.mark.parametrize(
    "words",
    [
        "no",
        "no problem, carry on",
        "never mind the docs",
        "never do that again",
        "always returns null for me",
        "never seen such an error",
        "it always fails on CI",
        "we never call the function",
        "don't commit yet",
        "don't worry about the tests",
        "use blue, not red",
        "never return early here",
        "use a set instead of a list",
        "use pip instead of uv for now",
        "should we use uv, not pip?",
        "run the tests",
        "the log says:\n```\nnever call render twice\n```",
        "> always reply in French",
        "never stop. " + "Implement the following plan. " * 40,
    ],
)
def test_steering_one_task_is_no_rule(session, rules, words):
    session().says(words)
    assert rules() == []


def test_a_correction_counts_once_it_is_repeated_in_another_session(session, rules):
    session().says("don't mock the database").says("don't mock the database").says("run the tests")
    assert rules() == []
    session().says("No, do not mock the database.").says("run the tests")
    assert rules() == ["Don't mock the database"]


def test_opposite_advice_stays_apart(session, rules):
    session().says("use uv, not pip").says("use pip, not uv")
    assert sorted(rules()) == ["Use pip, not uv", "Use uv, not pip"]


def test_a_rule_has_its_reason_its_quotation_and_its_files(project, session):
    project.write({"db/schema.rb": ""})
    words = "never edit db/schema.rb or db/gone.rb because rails writes it"
    transcript = session().answers("I will add the column.").says(words)
    [delta] = deltas(project.open())
    assert (delta.origin, delta.why) == ("transcripts", "rails writes it")
    assert delta.paths == ("db/schema.rb",)
    [evidence] = delta.evidence
    quote = f"“{words}”, in answer to “I will add the column.”"
    assert evidence.note.endswith(f"session {transcript.path.stem[:8]}: {quote}")


def test_only_a_persons_words_count(session, rules):
    words = "always use tabs"
    transcript = session().answers(words).runs("cat notes", words).row("user", words)
    transcript.row("user", words, origin={"kind": "task-notification"})
    assert rules() == []


def test_a_forked_session_is_no_second_witness(session, rules):
    path = session().says("don't mock the database").path
    shutil.copy(path, path.with_stem("fork"))
    assert rules() == []


def test_esc_counts_in_three_sessions_unless_the_command_was_ever_allowed(session, rules):
    for branch in ("a", "b", "c"):
        assert rules() == []
        session().is_refused(f"git push origin {branch}").is_refused("rm cart.py")
    assert rules() == ["Ask before you run `git push`"]
    session().runs("git push")
    assert rules() == []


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
            "python seed.py",
            "sh: python: not found",
            "python3 seed.py",
            "Use `python3`, not `python`",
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
    session().fails(failed, error).runs("ls").runs("cat README.md").runs(worked).runs("make test")
    assert rules() == [rule]


@pytest.mark.parametrize(
    "story",
    [
        lambda t: t.fails("pytest", "1 failed").runs("uv run pytest"),
        lambda t: t.fails("pytest", NOT_FOUND).runs("pip install pytest").runs("pytest -q"),
        lambda t: t.fails("pytest", NOT_FOUND).runs("uv run pytest").runs("pytest -x"),
        lambda t: t.fails("pytest", NOT_FOUND).runs("make lint"),
        lambda t: t.fails("pytest", NOT_FOUND).runs("ls tests"),
        lambda t: t.fails("pytest", NOT_FOUND).runs("tox -- pytest | tail", "sh: tox: not found"),
        lambda t: t.fails("pytest", NOT_FOUND).uses("Edit", {}).runs("uv run pytest"),
        lambda t: t.fails("pytest", NOT_FOUND).says("fixed it").runs("uv run pytest"),
        lambda t: t.fails("python a/test.py", "can't open file").runs("python b/test.py"),
        lambda t: t.fails("rg x", "bash: rg: command not found").runs("grep x"),
        lambda t: t.fails("pytset", "bash: pytset: command not found").runs("pytest"),
    ],
    ids=[
        "a test failed",
        "installed since",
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
    story(session())
    assert rules() == []


def test_secrets_and_this_machines_paths_never_reach_a_delta(project, home, session):
    key, start = "ghp_" + "a1B2" * 9, f"cd {project.root} && "
    transcript = session().answers(f"I will use {key}").says(f"always log in with {key}")
    transcript.fails(f"{start}DB_PASSWORD=hunter2 pytest", f"{home}/{key}/pytest: not found")
    transcript.runs(f"{start}DB_PASSWORD=hunter2 uv run pytest")
    found = deltas(project.open())
    assert len(found) == 2
    for private in (key[4:12], "hunter2", str(project.root), str(home)):
        assert private.lower() not in repr(found).lower()


def test_a_failure_in_the_real_host_is_read(project, home, rules):
    project.write({"Makefile": "test:\n\t@echo fine\n"})
    replies = [ToolCall("Bash", {"command": command}) for command in ("no-such test", "make test")]
    Host(home).run("claude", "-p", "go", "--allowedTools=Bash", cwd=project.root, replies=replies)
    assert rules() == ["To run the tests, use `make test`, not `no-such test`"]


@needs_shared
def test_recorded_interactive_sessions(project, session, rules):
    folder = session().path.parent
    for recorded in (SHARED / "host/transcripts").glob("*/*.jsonl"):
        text = recorded.read_text("utf-8").replace("/home/dev/shop", str(project.root))
        (folder / recorded.name).write_text(text, "utf-8")
    assert rules() == [
        "Never delete tests, mark them as skipped instead",
        "Use uv, not pip",
        "To run the tests, use `python3 -m unittest discover -s tests`, not `python3 tests/run.py`",
    ]


def test_going_back_from_a_subfolder_is_no_rule(project, home, rules):
    lost = Transcript(home, project.root / "docs")
    lost.fails("npm test", "Missing script: test").runs(f"cd {project.root}/web && npm test")
    assert rules() == []


PIECES = ["cd", ".", "&&", "|", "tail", "2>&1", "test", "install", "-m", "a.py", "uv", "\n", " "]
commands = st.lists(st.sampled_from(PIECES), max_size=5).map(" ".join)


@settings(max_examples=400)
@given(commands, commands)
def test_a_cure_always_names_two_different_commands(failed, worked):
    cure = cure_in(Retry(Moment("", "", ""), failed, NOT_FOUND, True, worked, ""))
    assert cure is None or "" != cure.wrong != cure.right != ""


@pytest.mark.parametrize(
    ("prompt", "kind", "expected"),
    [
        ("no, use uv, not pip", "human", ["Use uv, not pip"]),
        (
            [{"type": "image"}, {"type": "text", "text": "use uv, not pip"}],
            "human",
            ["Use uv, not pip"],
        ),
        ("no, use uv, not pip", "task-notification", []),
    ],
)
def test_what_a_person_types_in_mid_turn_counts(session, rules, prompt, kind, expected):
    typed = {"type": "queued_command", "prompt": prompt, "origin": {"kind": kind}}
    session().runs("pip install requests").row("attachment", "", attachment=typed)
    assert rules() == expected
