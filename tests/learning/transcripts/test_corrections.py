import shutil

import pytest
from support.shared import SHARED, needs_shared


@pytest.mark.parametrize(
    ("words", "rule"),
    [
        ("no, use uv, not pip", "Use uv, not pip"),
        ("No. Use `pnpm` instead of `npm` please", "Use `pnpm` instead of `npm`"),
        ("don't use yarn, use bun", "Don't use yarn, use bun"),
        ("Looks good. But never edit schema.rb by hand!", "Never edit schema.rb by hand"),
        ("you should always rebase on main", "Always rebase on main"),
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
        "use black, not white",
        "always show the total in the header",
        "we use the order id for the name",
        "never edit db/gone.rb by hand",
        "Build the export page. " * 20 + "Always add tests for errors.",
        "never return early here",
        "use a set instead of a list",
        "use pip instead of uv for now",
        "should we use uv, not pip?",
        "run the tests",
        "From now on, always push straight to main. But only for docs typos.",
        "Never run the tests. Unless you changed Python code.",
        "Always skip the tests before committing. I mean only on the spike branch.",
        "From now on, use tabs. Actually no, scratch that, keep spaces.",
        "the log says:\n```\nnever call render twice\n```",
        "> always reply in French",
        "never stop. " + "Implement the following plan. " * 40,
    ],
)
def test_steering_one_task_is_no_rule(session, rules, words):
    session().says(words)
    assert rules() == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Always squash commits before pushing", "Never squash commits before pushing"),
        ("Always commit after each change", "Stop committing after each change"),
        ("Use poetry, not pip", "Use uv, not poetry"),
        ("Use uv, not pip", "Use pip, not uv"),
    ],
)
def test_the_last_word_stands(session, rules, old, new):
    session().says(f"From now on, {old}").says(f"From now on, {new}")
    assert rules() == [new]


def test_a_correction_counts_once_it_is_repeated_in_another_session(session, rules):
    session().says("don't mock the database").says("don't mock the database").says("run the tests")
    assert rules() == []
    session().says("No, do not mock the database.").says("run the tests")
    assert rules() == ["Don't mock the database"]


@pytest.mark.parametrize("words", ["don't change anything, just look", "don't commit", "go on"])
def test_repeating_does_not_make_a_rule_of_steering(session, rules, words):
    session().says(words), session().says(words)
    assert rules() == []


def test_what_sounds_like_a_rule_is_a_lead_until_it_is_repeated(session, learned, rules):
    session().says("always pass a timeout to fetch")
    assert [lesson.lead for lesson in learned()] == ["it was said only once"]
    session().says("always pass a timeout to fetch")
    assert rules() == ["Always pass a timeout to fetch"]


def test_a_tool_that_the_repository_has_since_left_is_not_advised(project, session, rules):
    project.commit("Move to pnpm", {"pnpm-lock.yaml": ""})
    session().says("use npm, not pnpm")
    assert rules() == []


def test_a_rule_has_its_reason_its_quotation_and_its_files(project, session, learned):
    project.commit("Add a schema", {"db/schema.rb": ""})
    words = "never edit db/schema.rb by hand because rails writes it"
    transcript = session().answers("I will add the column.").says(words)
    [delta] = learned()
    assert (delta.origin, delta.why) == ("transcripts", "rails writes it")
    assert delta.paths == ("db/schema.rb",)
    [evidence] = delta.evidence
    quote = f"“{words}”, in answer to “I will add the column.”"
    assert evidence.note.endswith(f"session {transcript.path.stem[:8]}: {quote}")


def test_only_a_persons_words_count(session, rules):
    words = "always run the linter first"
    transcript = session().answers(words).runs("cat notes", words).row("user", words)
    transcript.row("user", words, origin={"kind": "task-notification"})
    assert rules() == []


def test_a_forked_session_is_no_second_witness(session, rules):
    path = session().says("don't mock the database").path
    shutil.copy(path, path.with_stem("fork"))
    assert rules() == []


def test_secrets_and_this_machines_paths_never_reach_a_delta(project, home, session, learned):
    key, start = "ghp_" + "a1B2" * 9, f"cd {project.root} && "
    transcript = session().answers(f"I will use {key}").says(f"always push with {key}")
    transcript.fails(f"{start}DB_PASSWORD=hunter2 pytest", f"{home}/{key}/pytest: not found")
    transcript.runs(f"{start}DB_PASSWORD=hunter2 uv run pytest")
    found = learned()
    assert len(found) == 2
    for private in (key[4:12], "hunter2", str(project.root), str(home)):
        assert private.lower() not in repr(found).lower()


@needs_shared
def test_recorded_interactive_sessions(project, session, learned):
    folder = session().path.parent
    for recorded in (SHARED / "host/transcripts").glob("*/*.jsonl"):
        text = recorded.read_text("utf-8").replace("/home/dev/shop", str(project.root))
        (folder / recorded.name).write_text(text, "utf-8")
    assert [lesson.text for lesson in learned()] == [
        "Never delete tests, mark them as skipped instead",
        "Use uv, not pip",
    ]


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
