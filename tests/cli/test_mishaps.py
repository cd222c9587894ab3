"""Bad dates, input and surroundings get a message, never a traceback."""

import json
import os
import signal
import subprocess
import sys

import pytest
from support.experts import EXPERT, TEMPLATE

PROGRAM = [sys.executable, "-m", "garden_tui"]
PROPOSAL = {"kind": "add", "domain": "db", "text": "Close each cursor after use"}
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full and signals")


def run(project, *words, **options):
    options = {"cwd": project.root, "stderr": subprocess.PIPE, "text": True} | options
    return subprocess.run(words, **options)


@pytest.mark.parametrize("when", ["-100 +0000", "", "soon", f"{10**14} +0000", f"{10**30} +0000"])
def test_a_commit_with_a_bad_date_keeps_its_parent_and_counts_as_1970(project, when):
    parent = project.commit("start", {EXPERT: TEMPLATE})
    tree, who = project.git("rev-parse", "HEAD^{tree}"), f"A <a@example.com> {when}"
    project.write({"../raw": f"tree {tree}\nparent {parent}\nauthor {who}\ncommitter {who}\n\nx\n"})
    sha = project.git("hash-object", "-t", "commit", "-w", "--literally", "../raw")
    project.git("update-ref", "HEAD", sha)
    with (project.root / ".git/logs/HEAD").open("a", newline="") as log:
        log.write(f"{sha} {sha} {who}\treset: moving to main\n")

    commit = project.open().history().by_sha[sha]

    assert (commit.parents, str(commit.day)) == ((parent,), "1970-01-01")
    assert project.json("insights")["commits"] == 2
    project.run("report", "--since", "HEAD")
    project.run("reflect")


@linux
@pytest.mark.parametrize("words", [["agents", "list"], ["--help"]])
def test_output_that_cannot_be_written(project, words):
    with open("/dev/full", "w") as full:
        done = run(project, *PROGRAM, *words, stdout=full)
    assert (done.returncode, done.stderr) == (1, "Error: cannot write: No space left on device\n")

    reading, writing = os.pipe()
    os.close(reading)
    done = run(project, *PROGRAM, *words, stdout=writing)
    os.close(writing)
    assert (done.returncode, done.stderr) == (1, "")


@linux
def test_a_deleted_folder_matters_only_if_it_is_the_project(project):
    project.commit("start")
    gone = ["sh", "-c", 'mkdir gone; cd gone; rmdir ../gone; exec "$@"', "sh", *PROGRAM]

    assert run(project, *gone, "insights").stderr.startswith("Error: the current folder was del")
    assert run(project, *gone, "-C", project.root, "insights").returncode == 0


@pytest.mark.parametrize("module", ["click", "garden_tui.project", "garden_tui.cli.agents"])
def test_ctrl_c_during_an_import(project, module):
    code = f"""
import signal, sys
from garden_tui.__main__ import main
signal.signal(signal.SIGINT, signal.default_int_handler)
class Finder:
    def find_spec(name, *_):
        if name == {module!r}: signal.raise_signal(signal.SIGINT)
sys.meta_path.insert(0, Finder)
main()"""
    done = run(project, sys.executable, "-c", code, "agents", "list")
    assert (done.returncode, done.stderr.strip()) == (1, "Aborted!")


@linux
@pytest.mark.parametrize("name", ["TERM", "HUP"])
def test_a_signal_waits_for_the_write(project, name):
    project.commit("start", {EXPERT: TEMPLATE})
    project.run("queue", "add", "-", stdin=json.dumps(PROPOSAL))
    code = f"""
import os, signal
from garden_tui.__main__ import main
rename = os.replace
os.replace = lambda *paths: (signal.raise_signal(signal.SIG{name}), rename(*paths))
signal.signal(signal.SIG{name}, signal.SIG_DFL)
main()"""
    for words, is_there in ((["queue", "accept", "--all"], True), (["undo"], False)):
        done = run(project, sys.executable, "-c", code, *words)
        assert done.returncode == -signal.Signals[f"SIG{name}"]
        assert (PROPOSAL["text"] in project.read(EXPERT)) == is_there


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ({"sectoin": "x"}, "no field “sectoin”; try section"),
        ({"WHY": "x"}, "try why"),
        ({"colour": "x"}, "its fields are kind, domain"),
        ({"evidence": [{"comit": "abc"}]}, "evidence has no field “comit”; try commit"),
        ({"evidence": [{"path": "a\ud800"}]}, "“path” holds half a character"),
        ({"entries": ["\udc80"]}, "“entries” holds half a character"),
        ({"\ud800": 1}, "no field"),
    ],
)
def test_a_bad_field_is_refused_with_a_hint(project, more, cause):
    stdin = json.dumps([PROPOSAL, PROPOSAL | more])
    assert cause in project.run("queue", "add", "-", stdin=stdin, status=1).stderr
    assert project.json("queue", "list") == []


def test_an_item_can_be_passed_back(project):
    project.commit("start", {EXPERT: TEMPLATE})
    scoped = {"paths": ["db/**"], "check": {"kind": "never-run", "command": "drop"}}
    added = project.run("queue", "add", "-", "--json", stdin=json.dumps(PROPOSAL | scoped))

    item = project.json("queue", "show", json.loads(added.stdout)[0]["id"])
    (again,) = project.json("queue", "add", "-", stdin=json.dumps(item))
    assert (again["id"], again["paths"]) == (item["id"], ["/db/**"])


def test_an_argument_that_is_not_text_is_wrong_usage(project):
    assert "not UTF-8" in project.run("queue", "show", "caf\udce9", status=2).stderr


def test_the_hook_finds_the_newest_message_without_a_file_name(project):
    project.commit("start", {EXPERT: "best_practices:\n  - Use transactions\n  - Keep it small\n"})
    project.write({EXPERT: "best_practices:\n  - Keep it small\n"})
    project.git("add", "-A")
    hook = "guard", "--staged", "--message"
    project.run(*hook, status=1)

    project.write({".git/COMMIT_EDITMSG": "Prune\n\nExpertise-Reason: no database now\n"})
    project.run(*hook)
    project.run("guard", "--staged", status=1)

    os.utime(project.root / ".git/COMMIT_EDITMSG", (0, 0))
    project.write({".git/MERGE_MSG": "Merge\n"})
    project.run(*hook, status=1)
