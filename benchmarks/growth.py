"""Runs whole commands on an input and on one eight times its size, and compares CPU times.

    python benchmarks/growth.py [SHAPE...]

It also fuzzes each pattern that the commands used but that `patterns.py` cannot see in the source.
"""

import os
import re
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from click.testing import CliRunner
from support import patterns, pumping
from support.project import Repository

from garden_tui.cli import main as garden

EXPERT = ".claude/agents/experts/db/expertise.yaml"
COMMANDS = ("experts show db --json", "doctor", "reflect", "suggest", "queue list --json")
TOO_FAST = 20
"""Linear time grows 8 times, and quadratic time 64 times."""


def notes(count: int, start: str) -> str:
    return "".join(f"{start}Keep w{n} in `src/m{n}.py` by x{n * 7}\n" for n in range(count))


def prose(count: int) -> str:
    return " ".join(f"Never call `old_{n}()` in src/m{n}.py. Why: it broke." for n in range(count))


# For each shape, the files and the commit message at a size.
SHAPES = {
    "entries": lambda n: ({EXPERT: "best_practices:\n" + notes(n, "  - ")}, ""),
    "flush-list": lambda n: ({EXPERT: "best_practices:\n" + notes(n, "- ")}, ""),
    "sections": lambda n: ({EXPERT: "".join(f"s{i}:\n  - Note {i}\n" for i in range(n))}, ""),
    "long-entry": lambda n: ({EXPERT: f'best_practices:\n  - "{prose(n)}"\n'}, ""),
    "bullets": lambda n: ({"CLAUDE.md": "# Rules\n\n" + notes(n, "- ")}, ""),
    "headings": lambda n: ({"CLAUDE.md": notes(n, "## Part\n\n- ")}, ""),
    "long-bullet": lambda n: ({"CLAUDE.md": f"# Rules\n\n- {prose(n)}\n"}, ""),
    "long-message": lambda n: ({}, f"{prose(n)}\n\n{prose(n)}"),
}


def seconds(shape: str, size: int) -> list[float]:
    files, message = SHAPES[shape](size)
    with tempfile.TemporaryDirectory() as folder:
        for name in ("HOME", "CLAUDE_CONFIG_DIR", "XDG_STATE_HOME", "XDG_CONFIG_HOME"):
            os.environ[name] = f"{folder}/home"
        repository = Repository(Path(folder, "project"))
        repository.git("config", "user.name", "A")
        repository.git("config", "user.email", "a@example.com")
        repository.commit("Start", {EXPERT: "best_practices:\n  - One\n", "src/m1.py": "", **files})
        repository.commit("Drop m1", {"src/m1.py": None})
        repository.write({"a.py": "a = 1\n", ".git/message": f"fix: {message or 'a'}"})
        repository.git("add", "a.py")
        repository.git("commit", "-qF", ".git/message")
        os.chdir(repository.root)
        times = []
        for command in COMMANDS:
            start = time.process_time()
            result = CliRunner().invoke(garden, command.split(), catch_exceptions=False)
            assert result.exit_code < 2, result.output
            times.append(time.process_time() - start)
        os.chdir(patterns.SOURCE)
        return times


def record(uses: set[patterns.Use]) -> None:
    original = re._compile

    def recording(pattern, flags):
        compiled, verb = original(pattern, flags), sys._getframe(1)
        caller = verb.f_back.f_code.co_filename
        if caller.startswith(str(patterns.SOURCE)) and verb.f_code.co_name in patterns.METHODS:
            uses.add(patterns.Use(compiled, patterns.METHODS[verb.f_code.co_name], caller))
        return compiled

    re._compile = recording


def main(shapes: list[str]) -> bool:
    used, failed = set(), False
    known = set(patterns.in_source())
    record(used)
    seconds("entries", 10)  # so that imports are not timed
    for shape in shapes:
        for command, small, large in zip(
            COMMANDS, seconds(shape, 400), seconds(shape, 3200), strict=True
        ):
            failed |= (is_slow := large > TOO_FAST * small)
            print(f"{shape:13}{command:24}{large:6.2f} s {large / small:5.1f} ×{' !' * is_slow}")
    for use in used - known:
        if trial := pumping.slow_trial(use.pattern, use.method, rounds=10):
            failed = True
            print(use.place, use.pattern.pattern, trial)
    print(f"{len(used - known)} more patterns were fuzzed")
    return failed


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or list(SHAPES)))
