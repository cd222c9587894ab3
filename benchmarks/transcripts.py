"""Times reading transcripts against parsing every line with `json`: `transcripts.py [MEGABYTES]`.

The sessions are made up: commands with long output, some failures, and a few calls of agents.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.transcripts import Transcript

from garden_tui.host.transcripts.usage import by_agent
from garden_tui.learning import runs
from garden_tui.learning.transcripts.lessons import candidates
from garden_tui.project import Project

OUTPUT = "src/shop/cart.py:12: total = sum(price for price in prices)\n" * 100


def write_sessions(home, root, megabytes):
    paths = []
    while sum(path.stat().st_size for path in paths) < megabytes * 1e6:
        transcript = Transcript(home, root)
        for turn in range(30):
            transcript.says(f"now fix part {turn}").calls("reviewer").fails("make test", OUTPUT)
            for _ in range(8):
                transcript.runs("grep -rn total src", OUTPUT).answers("Looking further.")
        paths.append(transcript.path)
    return paths


def parse_all(paths):
    for path in paths:
        with path.open("rb") as file:
            for line in file:
                json.loads(line)


def lessons(project):
    return candidates(project, runs.material(project))


def seconds(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def main(megabytes=300):
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder).resolve()
        (home / "shop/.claude").mkdir(parents=True)
        git = ["git", "-C", home / "shop", "-c", "user.name=A", "-c", "user.email=a@example.com"]
        for arguments in (["init", "-q"], ["commit", "-qm", "Start", "--allow-empty"]):
            subprocess.run([*git, *arguments], check=True)
        os.environ["CLAUDE_CONFIG_DIR"] = str(home / ".claude")
        paths = write_sessions(home, home / "shop", int(megabytes))
        bench, baseline = Project.open(home / "shop", readonly=True), seconds(parse_all, paths)
        print(f"{megabytes} MB in {len(paths)} sessions; json.loads takes {baseline:.2f} s")
        for work in (by_agent, lessons):
            first, again = seconds(work, bench), seconds(work, bench)
            print(f"{work.__name__}: {first:.2f} s ({first / baseline:.2f}x), again {again:.2f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
