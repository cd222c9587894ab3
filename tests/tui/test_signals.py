"""The real program on a real terminal is asked to end in the middle of a write."""

import os
import select
import signal
import subprocess
import sys

import pytest
from support.project import agent_text
from support.screen import PATIENCE

termios = pytest.importorskip("termios")
SLOW_WRITES = """
import os, signal, time
from garden_tui.__main__ import main
def slowly(*paths, rename=os.replace):
    os.write(1, b"WRITING")
    time.sleep(0.5)
    rename(*paths)
os.replace = slowly
signal.signal(signal.SIGHUP, signal.SIG_DFL)
main()"""


def read_until(terminal, text):
    seen = b""
    while text not in seen:
        assert select.select([terminal], [], [], PATIENCE)[0], seen
        seen += os.read(terminal, 1 << 16)
    return seen


@pytest.mark.parametrize(
    ("name", "closes"), [("SIGTERM", False), ("SIGHUP", False), ("SIGHUP", True)]
)
def test_the_write_finishes_and_the_terminal_is_restored(project, name, closes):
    project.commit("start", {".claude/agents/lint.md": agent_text("lint")})
    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, (30, 120))
    modes, streams = termios.tcgetattr(theirs), dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    process = subprocess.Popen([sys.executable, "-c", SLOW_WRITES], cwd=project.root, **streams)
    try:
        read_until(ours, b"Does lint")
        os.write(ours, b" ")
        read_until(ours, b"WRITING")
        if closes:
            os.close(ours)
        process.send_signal(signal.Signals[name])
        if not closes:
            read_until(ours, b"\x1b[?1049l")  # back from the alternate screen
        assert process.wait(PATIENCE) == 128 + signal.Signals[name]
        assert closes or termios.tcgetattr(theirs) == modes
    finally:
        process.kill()
        for descriptor in [theirs] if closes else [ours, theirs]:
            os.close(descriptor)

    assert project.json("agents", "show", "lint")["state"] == "disabled"
    assert [record.state for record in project.open().journal.records()] == ["applied"]
