"""`doctor --since` blames a change only for what it brought about."""

import json
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from support.project import Repository, agent_text

NOTES = """\
- Run `npm run ancient`
- Run `npm run lint`
- Start in `src/app.py`
- Call `openLedger()`
"""


def scripts(*names):
    return {"package.json": json.dumps({"scripts": {name: f"echo {name}" for name in names}})}


DROPPED = {**scripts("test"), "src/app.py": None, "src/ledger.js": "function other() {}\n"}


@pytest.fixture
def branch(project):
    """A branch off a main line that has a false claim already."""
    code = {"src/app.py": "app = 1\n", "src/db.py": "db = 2\n"}
    code["src/ledger.js"] = "function openLedger() {}\nfunction other() {}\n"
    project.commit("Start", {"CLAUDE.md": NOTES, **code, **scripts("ancient", "lint", "test")})
    project.commit("Drop the ancient script", scripts("lint", "test"))
    project.git("switch", "-qc", "work")
    return project


def lines(project, revision="main"):
    return [finding["line"] for finding in project.json("doctor", "--since", revision)]


def shallow(project, depth=1):
    root = project.root.with_name("shallow")
    project.git("clone", "-q", f"--depth={depth}", project.root.as_uri(), str(root))
    return Repository(root, git=False)


def test_old_faults_pass_though_their_lines_move(branch):
    branch.git("mv", "CLAUDE.md", "AGENTS.md")
    branch.commit("Add a title", {"AGENTS.md": "# Shop\n\n" + NOTES})
    branch.run("doctor", "--strict", status=1)
    assert "Nothing has gone wrong" in branch.run("doctor", "--since", "main", "--strict").output


def test_a_change_answers_for_what_it_removed_and_what_it_wrote(branch):
    sha = branch.commit("Drop lint", scripts("test"))
    (finding,) = branch.json("doctor", "--since", "main", "--strict", status=1)
    assert (finding["line"], finding["commit"]) == (2, sha)
    assert lines(branch, "HEAD") == []
    branch.write({"src/app.py": None, "CLAUDE.md": NOTES + "- To ship, run `npm run ancient`\n"})
    assert lines(branch, "HEAD") == [3, 5]
    assert lines(branch) == [2, 3, 5]


def test_what_the_main_line_mended_meanwhile_is_not_blamed_on_the_branch(branch):
    branch.touch("Work", "src/db.py")
    branch.git("switch", "-q", "main")
    branch.commit("Mend", {"CLAUDE.md": NOTES.partition("\n")[2]})
    branch.git("switch", "-q", "work")
    assert lines(branch) == []


def test_other_findings_go_by_their_file(branch, home):
    branch.commit("Break one", {".claude/agents/old.md": "\n" + agent_text("old")})
    branch.write({".claude/agents/new.md": "\n" + agent_text("new")})
    branch.write({home / ".claude/agents/mine.md": "\n" + agent_text("mine")})
    assert len([f for f in branch.json("doctor", status=1) if f["code"] == "not-loaded"]) == 3
    found = branch.json("doctor", "--since", "HEAD", status=1)
    assert [finding["file"] for finding in found] == [".claude/agents/new.md"]


@pytest.mark.parametrize("depth", [1, 2])
def test_a_shallow_clone_says_what_to_fetch_and_needs_no_more(branch, depth):
    branch.commit("Drop all three", DROPPED)
    branch.touch("Work", "src/db.py")
    branch.touch("Work more", "src/db.py")
    clone = shallow(branch, depth)
    advice = clone.run("doctor", "--since", "origin/main", status=1).stderr.split("`")[1]
    clone.git(*shlex.split(advice)[1:])
    assert lines(clone, "origin/main") == [2, 3, 4]


@pytest.mark.parametrize("depth", [1, 2])
def test_a_shallow_clone_of_a_pull_requests_merge(branch, depth):
    branch.commit("Drop all three", DROPPED)
    branch.git("switch", "-q", "main")
    base = branch.touch("Meanwhile", "src/db.py")
    branch.git("switch", "-qc", "merge")
    branch.git("merge", "-q", "--no-edit", "work")
    clone = shallow(branch, depth)
    clone.git("fetch", "-q", "--depth=1", "origin", base)
    assert lines(clone, "FETCH_HEAD") == [2, 3, 4]


def test_a_revision_that_is_none_is_refused(branch):
    for name in ("mian", "--all", ""):
        assert "no commit is named" in branch.run("doctor", f"--since={name}", status=1).stderr


def test_the_shipped_hook_stops_only_a_commit_that_makes_a_claim_false(branch):
    hooks = yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text())
    (entry,) = (hook["entry"] for hook in hooks if hook["id"] == "garden-doctor")
    command = entry.replace("garden-tui", f"{shlex.quote(sys.executable)} -m garden_tui")
    branch.write({".git/hooks/pre-commit": f"#!/bin/sh\n{command}\n", **scripts("test")})
    (branch.root / ".git/hooks/pre-commit").chmod(0o755)
    commit = ["git", "commit", "-qam", "Drop lint"]
    assert subprocess.run(commit, cwd=branch.root).returncode == 1
    branch.write({"CLAUDE.md": NOTES.replace("- Run `npm run lint`\n", "")})
    assert subprocess.run(commit, cwd=branch.root).returncode == 0


def test_before_the_first_commit_everything_is_new(project):
    project.write({".claude/agents/new.md": "\n" + agent_text("new")})
    assert len(project.json("doctor", "--since", "HEAD", status=1)) == 1
