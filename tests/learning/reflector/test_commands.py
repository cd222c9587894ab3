"""`reflect`, `backtest` and `hook`, as a script or a person calls them."""

import os

import pytest
from support.histories import FIX, PAIR, RECIPE, add_columns, columns, shop
from support.project import Repository, snapshot

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs executable files")


def proposed(project, *arguments):
    return {item["text"] for item in project.json("reflect", *arguments)["deltas"]}


def test_reflect_prints_the_contracts_json_and_fills_the_queue(project):
    result = shop(project).json("reflect")
    assert result["converged"] is True
    assert set(result["iterations"][0]) == {"number", "insights", "added", "changed", "dropped"}
    assert set(result["iterations"][0]["added"][0]) == {"text", "why", "id"}
    assert result["deltas"] == project.json("queue", "list") and len(result["deltas"]) == 3


def test_a_dry_run_shows_the_diffs_and_queues_nothing(project):
    output = shop(project).run("reflect", "--dry-run").output
    assert "converged" in output and "+++ b/.claude/rules/db.md" in output
    assert project.json("queue", "list") == []


def test_since_takes_a_revision_or_a_date_and_nothing_else(project):
    assert proposed(shop(project), "--since", "HEAD~7") == {PAIR}
    assert proposed(project, "--since", "2026-01-08") == {PAIR}
    assert proposed(project, "--since", "40 years ago") == {RECIPE, PAIR, FIX}
    assert proposed(project, "--since", "HEAD") == set()
    for wrong in ("mian", "--all"):
        assert (
            "neither a revision nor a date"
            in project.run("reflect", f"--since={wrong}", status=1).stderr
        )


@pytest.mark.parametrize("command", ["reflect", "backtest", "domains"])
def test_without_history_the_cause_is_named(project, tmp_path, command):
    assert "no commits yet" in project.run(command, status=1).stderr
    assert (
        "not in a git repository"
        in Repository(tmp_path / "plain", git=False).run(command, status=1).stderr
    )


def test_the_backtest_scores_later_commits_by_earlier_rules(project):
    add_columns(project, columns(19))
    project.touch("Alone", "db/schema.sql")
    result = project.json("backtest")
    # Ten commits are predicted. The miner says its pair once, and the baseline in each direction.
    assert result["miners"]["co-change"] == {
        "predictions": 10,
        "right": 9,
        "precision": 0.9,
        "coverage": 1.0,
    }
    assert (result["naive"]["predictions"], result["naive"]["right"]) == (19, 18)
    assert result["proposed"] == result["miners"]["co-change"]
    assert [iteration["predictions"] for iteration in result["iterations"]] == [19, 10, 10]


def test_the_fair_baseline_leaves_out_bots_and_what_is_proposed_the_obvious(project):
    add_columns(project, columns(6), ("cart.py", "tests/test_cart.py"))
    for number in range(6):
        project.commit("Sync", dict.fromkeys("xy", str(number)), GIT_AUTHOR_NAME="sync[bot]")
    add_columns(project, columns(1, "late"), ("cart.py", "tests/test_cart.py"))
    add_columns(project, columns(1, "late"), "xy")
    result = project.json("backtest")
    assert [result[name]["predictions"] for name in ("naive", "fair", "proposed")] == [4, 2, 0]


def test_the_backtest_knows_nothing_of_the_future(project):
    add_columns(project, columns(10))
    add_columns(project, columns(1, "late"))
    project.commit("Drop", {"db/schema.sql": None, "src/models.py": None})
    add_columns(project, columns(4), ("new.c", "new.h"))
    # The pair that is gone at HEAD was there to be predicted; the new one came too late.
    assert project.json("backtest")["miners"]["co-change"]["predictions"] == 3


def test_the_backtest_of_one_commit_says_that_there_is_nothing_to_cut(project):
    project.touch("Start", "a.py")
    assert "too short" in project.run("backtest").output


def merge_a_branch(project):
    project.git("checkout", "-q", "-b", "side")
    project.touch("Work", "side.py")
    project.git("checkout", "-q", "main")
    project.git("merge", "-q", "side")


@posix_only
@pytest.mark.parametrize(
    "own_hook",
    [
        None,
        "#!/bin/sh\ntouch .git/ran\nexit 0\n",
        '#!/usr/bin/awk -f\nBEGIN { print 1 > ".git/ran" }\n',
    ],
)
def test_the_hook_fills_the_queue_keeps_another_and_leaves_no_trace(project, own_hook):
    hooks = shop(project).root / ".git/hooks"
    if own_hook:
        (hooks / "post-merge").write_text(own_hook)
        (hooks / "post-merge").chmod(0o755)
    before = snapshot(hooks)
    project.run("hook", "install")
    assert "Nothing to change" in project.run("hook", "install").output
    merge_a_branch(project)
    assert len(project.json("queue", "list")) == 3 and project.git("status", "--short") == ""
    assert (project.root / ".git/ran").exists() == bool(own_hook)
    project.run("hook", "remove")
    assert snapshot(hooks) == before


def test_the_hook_is_not_put_into_a_shared_folder(project):
    project.git("config", "core.hooksPath", ".husky")
    assert "-m garden_tui reflect" in project.run("hook", "install", status=1).stderr
    assert not (project.root / ".husky").exists()


@posix_only
def test_a_hook_that_was_switched_off_is_not_switched_on(project):
    project.write({".git/hooks/post-merge": "#!/bin/sh\nmake deploy\n"})
    assert "not executable" in project.run("hook", "install", status=1).stderr
