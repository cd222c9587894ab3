"""The second process. The other tests of the screen do its work in threads, to save time."""

import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from support.project import write_files
from support.screen import PATIENCE, opened, until

from garden_tui.errors import BadFile, Crash
from garden_tui.progress import Cancelled
from garden_tui.worker import Worker

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
CHORES = """
import os, subprocess, sys, time
from garden_tui.errors import BadFile
def where(project):
    print("out", flush=True); print("err", file=sys.stderr)
    return os.getpid(), project.places, project.readonly
def refuse(project): raise BadFile(project.places.root / "a.md", "no good", 3)
def divide(project): return 1 / 0
def hang(project, progress):
    child = subprocess.Popen(["sleep", "600"])
    progress(f"{os.getpid()} {child.pid}")
    child.wait()
def wait_for(project, path, progress):
    progress("waiting")
    while not path.exists(): time.sleep(0.01)
    return "done"
"""


@pytest.fixture
def chores(tmp_path, monkeypatch):
    write_files(tmp_path / "modules", {"chores.py": CHORES})
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "modules"))
    monkeypatch.syspath_prepend(tmp_path / "modules")
    return __import__("chores")


@pytest.fixture
def served(project):
    served = project.open().for_looking()
    with closing(Worker(served.places, served.readonly)) as served.worker:
        yield served


def assert_they_end(pids):
    def is_running(pid):
        try:
            with open(f"/proc/{pid}/stat") as status:
                return status.read().rpartition(")")[2].split()[0] != "Z"
        except OSError:
            return False

    deadline = time.monotonic() + PATIENCE
    while any(map(is_running, pids)):
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_it_starts_when_needed_prints_nothing_and_imports_nothing_from_the_project(
    served, chores, monkeypatch, capfd
):
    write_files(served.places.root, {"pickle.py": "raise SystemExit(7)"})
    monkeypatch.chdir(served.places.root)
    assert served.worker.pid is None
    assert served.apart(chores.where) == (served.worker.pid, served.places, True)
    assert capfd.readouterr() == ("", "")


def test_a_refusal_is_passed_on_and_a_bug_is_named(served, chores):
    with pytest.raises(BadFile, match=r"a\.md:3: no good$") as refusal:
        served.apart(chores.refuse)
    assert (refusal.value.path.name, refusal.value.line) == ("a.md", 3)
    with pytest.raises(Crash, match=r"ZeroDivisionError.* at chores\.py:8"):
        served.apart(chores.divide)


def test_a_killed_process_is_reported_and_replaced(served, chores):
    def kill(message):
        if message:
            os.kill(int(message.split()[0]), signal.SIGTERM)

    with pytest.raises(Crash, match="ended with signal 15"):
        served.apart(chores.hang, progress=kill)
    assert served.apart(chores.where)[0] == served.worker.pid


def test_cancelling_stops_silent_work_and_its_programs_but_loses_no_other_call(
    served, chores, tmp_path
):
    pids, is_waiting, flag = [], threading.Event(), tmp_path / "flag"

    def cancel_in_the_silence(message):
        pids.extend(message.split())
        if pids and not message:
            raise Cancelled

    with ThreadPoolExecutor() as pool:
        heard = {"progress": lambda message: message and is_waiting.set()}
        other = pool.submit(served.apart, chores.wait_for, flag, **heard)
        assert is_waiting.wait(PATIENCE)
        with pytest.raises(Cancelled):
            served.apart(chores.hang, progress=cancel_in_the_silence)
        flag.touch()
        assert other.result(PATIENCE) == "done"
    assert_they_end(pids)


def test_it_does_not_outlive_a_screen_that_is_killed(project, chores):
    code = """
import chores, pathlib
from garden_tui.project import Project
from garden_tui.worker import Worker
project = Project.open(pathlib.Path())
project.worker = Worker(project.places, False)
project.apart(chores.hang, progress=lambda pids: pids and print(pids, flush=True))"""
    command = [sys.executable, "-c", code]
    with subprocess.Popen(command, cwd=project.root, stdout=subprocess.PIPE, text=True) as screen:
        pids = screen.stdout.readline().split()
        screen.kill()
    assert len(pids) == 2
    assert_they_end(pids)


@pytest.mark.parametrize("readonly", [False, True])
def test_the_screen_shows_the_same_with_it_as_without(shop, readonly):
    def views(project, **switches):
        with opened(project, **switches) as screen:
            for key in ("1", "]", "R", "r", "S", "j", "D", "j", "y"):
                screen.press(key)
                yield screen.text

    project = shop.open().for_looking() if readonly else shop.open()
    without = list(views(shop.open().for_looking()))
    with_it = list(views(project, has_worker=True))
    for ours, theirs in zip(with_it, without, strict=True):
        assert ours == theirs
    assert "to review" in with_it[3]
    assert project.database.path.exists() != readonly and project.worker.pid is None


@pytest.mark.parametrize("key", ["r", "D"])
def test_escape_cancels_work_that_hangs_and_keys_are_answered_meanwhile(shop, key):
    with opened(project := shop.open(), has_worker=True) as screen:
        os.kill(pid := project.worker.pid, signal.SIGSTOP)
        screen._run(screen.pilot.press(key, "f1"))
        screen._run(until(screen.pilot, lambda: "Esc close" in screen.text))
        screen._run(screen.pilot.press("escape"))
        screen.press("escape")
        assert screen.message == "Cancelled." and not screen.app.workbench.queue.data
        assert_they_end([pid])
        screen.press("r")
        assert screen.app.workbench.queue.data
