"""The real Claude Code, with a cleared environment, a scratch home and no network.

    def test_it(project, home):
        host = Host(home)  # skips the test if Claude Code cannot run here
        assert "reviewer" in host.offered(project.root)
        done = host.run("claude", "-p", "hi", cwd=project.root, replies=["hello"])

The program is `$GARDEN_TEST_CLAUDE`, or `claude` on the PATH. With
`$GARDEN_TEST_REQUIRE_CLAUDE` set, what would be a skip is a failure.
"""

import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pytest

from support.endpoint import Endpoint, in_order, texts_in

_SEALED = Path(__file__).with_name("sealed.py")
_built_in = {}


@dataclass(frozen=True)
class Run:
    status: int
    stdout: str
    stderr: str
    requests: list
    """The JSON of each request that reached the endpoint."""

    @property
    def sent(self):
        """All the text that the model was sent."""
        return "\n".join(texts_in(self.requests))

    def json(self):
        return json.loads(self.stdout)


class Host:
    def __init__(self, home):
        self.home, self.program = Path(home), _program()
        if obstacle := _obstacle(self.program):
            (pytest.fail if os.environ.get("GARDEN_TEST_REQUIRE_CLAUDE") else pytest.skip)(obstacle)
        import pwd  # not on Windows

        real_home = Path(pwd.getpwuid(os.getuid()).pw_dir)
        assert self.home.resolve() != real_home.resolve(), "the home must be a scratch folder"

    def run(self, *command, cwd, replies=(), stdin="", env=None, status=0, timeout=120):
        """Run any command in the namespace, where `claude` and `garden-tui` are on the PATH.

        `replies` lists the model's turns (text, `ToolCall` or `Raw`), or is a function from
        each request to its reply. The exit status must be `status`, unless that is None.
        """
        script = replies if callable(replies) else in_order(replies)
        with tempfile.TemporaryDirectory() as tools:
            Path(tools, "claude").symlink_to(self.program)
            environment = self._environment(tools, env or {})
            done = _run_sealed(command, cwd, environment, script, stdin, timeout)
        assert status in (None, done.status), f"exit {done.status}: {done.stderr}{done.stdout}"
        return done

    def offered(self, cwd, env=None):
        """The agents offered to the model, as {name: description}, less the built-in ones."""
        if self.program not in _built_in:
            with tempfile.TemporaryDirectory() as empty:
                _built_in[self.program] = Host(empty)._listing(Path(empty).resolve(), None)
        return dict(sorted(self._listing(cwd, env).items() - _built_in[self.program].items()))

    def _listing(self, cwd, env):
        options = ("--output-format=stream-json", "--verbose", "--no-session-persistence")
        done = self.run("claude", "-p", "hello", *options, cwd=cwd, env=env)
        events = [json.loads(line) for line in done.stdout.split("\n") if line]
        [names] = [event["agents"] for event in events if event.get("subtype") == "init"]
        # That event has no descriptions, so they come from what the model was told.
        told = "\n".join(texts_in(done.requests[0]["messages"]))
        entry = rf"(?ms)^- ({'|'.join(map(re.escape, names))}): (.*?) \(Tools: [^\n]*\)$"
        return dict(re.findall(entry, told))

    def _environment(self, tools, extra):
        """Nothing is inherited but the PATH and the state folder that `conftest` made."""
        search = [tools, str(Path(sys.executable).parent), os.environ["PATH"]]
        return {
            "PATH": os.pathsep.join(search),
            "XDG_STATE_HOME": os.environ.get("XDG_STATE_HOME", ""),
            **{name: str(value) for name, value in extra.items()},
            "HOME": str(self.home),
            "ANTHROPIC_API_KEY": "not-a-real-key",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }


def _program():
    found = shutil.which(os.environ.get("GARDEN_TEST_CLAUDE") or "claude")
    return found and Path(found).resolve()


def _unshare():
    return [shutil.which("unshare"), "--net", *(["--map-root-user"] if os.geteuid() else [])]


@cache
def _obstacle(program):
    if not program:
        return "Claude Code is neither at $GARDEN_TEST_CLAUDE nor on the PATH"
    if sys.platform != "linux" or not shutil.which("unshare"):
        return "Claude Code is tested in a network namespace, which needs Linux and `unshare`"
    trial = subprocess.run([*_unshare(), "true"], capture_output=True, text=True)
    return f"no network namespace can be made: {trial.stderr}" if trial.returncode else None


def _run_sealed(command, cwd, environment, script, stdin, timeout):
    ours, theirs = socket.socketpair()
    with ours, theirs:
        process = subprocess.Popen(
            [*_unshare(), sys.executable, "-I", _SEALED, str(theirs.fileno()), *map(str, command)],
            cwd=cwd,
            env=environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            pass_fds=[theirs.fileno()],
            start_new_session=True,
        )
        theirs.close()
        descriptors = socket.recv_fds(ours, 1, 1)[1]
    with process:
        assert descriptors, process.communicate()[1]
        with Endpoint(script, socket.socket(fileno=descriptors[0])) as endpoint:
            try:
                stdout, stderr = process.communicate(stdin, timeout)
            finally:
                with suppress(ProcessLookupError):  # its own group: whatever it left running
                    os.killpg(process.pid, signal.SIGKILL)
    return Run(process.returncode, stdout, stderr, endpoint.requests)
