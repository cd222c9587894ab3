"""The first launch in a project."""

import threading

import pytest
from support.project import Repository, write_files
from support.screen import PATIENCE, opened, until

from garden_tui.tui import welcome


def test_it_shows_three_things_once_and_each_key_leads_to_its_own(shop):
    with opened(shop.open(), (80, 24), greets=True, has_worker=True) as screen:
        for line in ("D  Mend a fault", "R  Hold Claude", "Broken 3 times", "4  Review a lesson"):
            assert line in screen.text
        queued = screen.app.workbench.queue.data
        assert "rules" in {delta.origin for delta in queued}
        screen.press("4")
        best = max((delta for delta in queued if delta.kind == "add"), key=lambda d: d.merit)
        assert screen.app.workbench.active.value == best and "Start here" not in screen.text
        screen.press("W", "R")
        assert "pytest" in screen.app.workbench.active.value.text
        screen.press("D", "G", "W", "D")
        assert screen.app.workbench.active.value.worst.severity == "error"
        screen.press("W", "escape")
        assert "Start here" not in screen.text and screen.app.session.active == "doctor"
    assert shop.git("status", "--short", "--ignored") == ""
    with opened(shop.open(), greets=True) as screen:
        assert "Start here" not in screen.text


def test_any_other_key_does_what_it_always_does(shop):
    with opened(shop.open().for_looking()) as screen:
        screen.press("j")
        usual = screen.cursor
    with opened(project := shop.open().for_looking(), greets=True) as screen:
        assert "Review a lesson" in screen.text
        screen.press("j")
        assert screen.cursor == usual and "Start here" not in screen.text
    assert not project.database.path.exists()


def test_someone_who_has_begun_is_only_told(shop):
    with opened(shop.open()) as screen:
        screen.press("2", "j")
        cursor = screen.cursor
        screen.app.session.post(screen.app.workbench.welcome.greet)
        screen.wait_for("W shows what is most worth doing")
        assert screen.cursor == cursor and "Start here" not in screen.text


def test_it_fills_in_as_results_come(shop, monkeypatch):
    may_end, suggest = threading.Event(), welcome.suggestions.suggest

    def held(project):
        may_end.wait(PATIENCE)
        return suggest(project)

    monkeypatch.setattr(welcome.suggestions, "suggest", held)
    with opened(shop.open()) as screen:
        screen._run(screen.pilot.press("W"))
        screen._run(until(screen.pilot, lambda: "Reading rules, history…" in screen.text))
        assert "Mend a fault" in screen.text and "Review a lesson" not in screen.text
        may_end.set()
        screen.wait_for("Review a lesson")


def test_it_never_asks_the_configured_model(shop, home, tmp_path, monkeypatch):
    write_files(tmp_path, {"bin/claude": f"#!/bin/sh\ntouch {tmp_path}/asked\n"})
    (tmp_path / "bin/claude").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=":")
    write_files(home, {".config/garden-tui/config.yaml": "model: claude\n"})
    with opened(project := shop.open(), greets=True) as screen:
        assert project.config().model and "Review a lesson" in screen.text
    assert not (tmp_path / "asked").exists()


def test_an_agent_for_another_stack_is_a_cost(project):
    agent = "---\nname: rails\ndescription: Reviews Rails code\ntech_stack: [ruby]\n---\nReview.\n"
    files = {"pyproject.toml": "[project]\nname = 'a'\n", "a.py": "", "b.py": ""}
    project.commit("start", files | {".claude/agents/rails.md": agent})
    with opened(project.open(), greets=True) as screen:
        assert "S  Send Claude less" in screen.text
        screen.press("S")
        assert "rails" in screen.cursor


@pytest.mark.parametrize("has_git", [True, False])
def test_it_says_when_there_is_nothing_to_do(tmp_path, has_git):
    project = Repository(tmp_path / "plain", git=has_git)
    if has_git:
        project.commit("start", {"README.md": "shop\n"})
    with opened(project.open(), greets=True) as screen:
        assert "Nothing was found to do." in screen.text and not screen.message
        assert ("No lessons yet: this folder is not in a git" in screen.text) != has_git


def test_two_threads_can_be_the_first_to_read_the_state(project):
    database = project.open().database
    with database.reading():
        other = threading.Thread(target=lambda: database.project, daemon=True)
        other.start()
        other.join(0.1)  # by now it waits for this reader
        key = database.project
    other.join(PATIENCE)
    assert key and not other.is_alive()


def test_a_check_that_it_queued_leaves_the_queue_when_accepted_at_its_line(shop):
    with opened(shop.open(), greets=True, has_worker=True) as screen:
        screen.wait_for("Hold Claude to a rule")
        assert "run `pytest`" in str(shop.json("queue", "list"))
        screen.press("R", "y", "y", "enter", "y")
        assert "Add a check: run `pytest`" not in str(shop.json("queue", "list"))
        screen.press("4", "m", "y")
    assert shop.git("status", "--short") == ""
    assert "would have caught 3 breaches" in shop.git("log", "-1")
    assert ".claude/settings.json" in shop.git("show", "--name-only", "--format=")
