"""What other programs change reaches the screen."""

import os
import shutil
import time

from support.experts import EXPERT, TEMPLATE, propose
from support.project import agent_text, write_files
from support.screen import opened

from garden_tui.tui import watcher


def test_changes_arrive_with_cursor_filter_and_open_nodes_kept(shop, home):
    with opened(shop.open(), (200, 70)) as screen:
        screen.press("2", "enter", "1")
        screen.type("/er")
        screen.press("enter", "j")
        cursor = screen.cursor

        shop.write({".claude/agents/new/first.md": agent_text("first-comer", priority=99)})
        screen.wait_for("first-comer")
        write_files(home, {".claude/skills/kit/agents/late.md": agent_text("late-comer")})
        screen.wait_for("late-comer")
        shop.write({".claude/settings.json": "{"})
        screen.wait_for("but offered")
        shop.write({EXPERT.replace("db", "api"): TEMPLATE})
        screen.wait_for("decision_trees")
        propose(shop, "Queued elsewhere", domain="api")
        screen.wait_for("Queued elsewhere")

        assert screen.cursor == cursor and "/er" in screen.text


def test_folders_made_after_launch_are_watched_too(project, home):
    with opened(project.open()) as screen:
        for description in ("At first", "Made anew"):
            project.write({".claude/agents/a.md": agent_text("a", description)})
            screen.wait_for(description)
            project.write({".claude/agents/a.md": agent_text("a", "Edited")})
            screen.wait_for("Edited")
            shutil.rmtree(project.root / ".claude")
            screen.wait_for("No agents yet")
        write_files(home, {".claude/agents/u.md": agent_text("mine")})
        screen.wait_for("mine")


def test_the_target_of_a_linked_agent_is_watched(project, tmp_path):
    write_files(tmp_path, {"dotfiles/a.md": agent_text("a")})
    (project.root / ".claude/agents").mkdir(parents=True)
    (project.root / ".claude/agents/a.md").symlink_to(tmp_path / "dotfiles/a.md")
    with opened(project.open()) as screen:
        write_files(tmp_path, {"dotfiles/a.md": agent_text("a", "Edited at its home")})
        screen.wait_for("Edited at its home")


def test_a_new_commit_is_counted_and_learned_from_but_nothing_is_accepted(project):
    project.commit("start", {EXPERT: TEMPLATE, "db/pool.py": "x"})
    with opened(project.open()) as screen:
        project.commit("remove the pool", {"db/pool.py": None})
        screen.wait_for("2 commits")
        screen.wait_for("pool.py is gone")
    assert project.git("status", "--short") == ""


def test_polling_sees_saves_within_one_second(project, monkeypatch):
    def save(description, fraction):
        project.write({"../draft": agent_text("a", description)})
        os.utime(project.root / "../draft", (second + fraction, second + fraction))
        os.replace(project.root / "../draft", project.root / ".claude/agents/a.md")

    second = int(time.time())
    monkeypatch.setenv("WATCHFILES_FORCE_POLLING", "1")
    monkeypatch.setattr(watcher, "_FRESH_SECONDS", 600)  # however slow the machine is
    (project.root / ".claude/agents").mkdir(parents=True)
    save("Save 0", 0)
    with opened(project.open()) as screen:
        for number in (1, 2):
            save(f"Save {number}", number / 10)
            screen.wait_for(f"Save {number}")


def test_the_project_may_be_deleted_while_it_is_open(shop):
    with opened(shop.open()) as screen:
        shutil.rmtree(shop.root)
        screen.press("space", "2", "enter", "3", "enter", "r", "4", "y", "z", "1")
        assert screen.app.is_running
