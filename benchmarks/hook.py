"""Times the hook against an empty Python process, with 100 rules and a long session.

`hook.py [PROGRAM]` takes an installed `garden-tui`; by default, the one beside this Python.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.project import Repository
from support.rules import Session

from garden_tui.queue.check import ChangeWith, NeverEdit, NeverRun, RunFirst
from garden_tui.rules import agreed
from garden_tui.store.change import Draft

RULES_OF_EACH_KIND, CALLS, RUNS = 25, 5000, 200
SCRIPT = "cd area1 && A=1 make -C .. lint1 2>&1 | tail -20; git status --short"


def plant(root):
    project, draft = Repository(root), Draft()
    targets = "".join(f"lint{n}:\n\tlinter area{n}\n" for n in range(RULES_OF_EACH_KIND))
    project.write({"Makefile": targets})
    for n in range(RULES_OF_EACH_KIND):
        for check in (
            RunFirst(f"make lint{n}", (f"area{n}/**/*.py",)),
            NeverRun(f"tool{n} --force"),
            NeverEdit((f"area{n}/gen/**",)),
            ChangeWith((f"area{n}/*.py",), (f"docs/{n}.md",)),
        ):
            agreed.write(draft, root, agreed.Agreement(check, "CLAUDE.md", "A rule."))
    project.open().apply(draft.change("Add the checks"))


def events(session):
    def call(name, tool, **arguments):
        return {"hook_event_name": name, "tool_name": tool, "tool_input": arguments}

    file = str(session.cwd / "area1/a.py")
    return {
        "before an edit": call("PreToolUse", "Edit", file_path=file),
        "after an edit": call("PostToolUse", "Edit", file_path=file),
        "before a command": call("PreToolUse", "Bash", command=SCRIPT),
        "after a command": call("PostToolUse", "Bash", command=SCRIPT),
        "a refusal": call("PreToolUse", "Bash", command="tool7 --force"),
        "the end of a turn": {"hook_event_name": "Stop"},
    }


def timed(command, stdin):
    start = time.perf_counter()
    done = subprocess.run(command, input=stdin, capture_output=True, check=True)
    return time.perf_counter() - start, done.stdout


def main(program=None):
    program = Path(program or Path(sys.executable).with_name("garden-tui"))
    commands = [program.with_name("python"), "-c", "pass"], [program, "rules", "hook"]
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder).resolve()
        os.environ |= {"HOME": str(home), "XDG_STATE_HOME": str(home / "state")}
        plant(home / "shop")
        session = Session(home / "shop")
        for n in range(CALLS // 2):
            session.edit(f"area{n % RULES_OF_EACH_KIND}/file{n}.py")
            session.run(f"cd area{n % RULES_OF_EACH_KIND} && grep -rn word{n} .")
        for name, event in events(session).items():
            event |= {"session_id": session.id, "cwd": str(session.cwd), "tool_use_id": "id"}
            runs = [[timed(c, json.dumps(event).encode()) for c in commands] for _ in range(RUNS)]
            empty, hook = (statistics.median(run[n][0] for run in runs) for n in (0, 1))
            said = len(runs[-1][1][1])
            print(f"{name:18} {hook * 1000:5.1f} ms  {hook / empty:.2f}x  {said} bytes printed")


if __name__ == "__main__":
    main(*sys.argv[1:])
