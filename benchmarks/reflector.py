"""Measures the reflector on any clones: precision, evidence, repeatability, speed and memory.

    python benchmarks/reflector.py CLONE... [--only quality|speed] [--show]

Speed is the median of three runs in fresh processes, against `git log --name-status`. The rerun
follows one new commit, in a workbench that is open.

The clones are only read. Each gets a state folder of its own, and is timed in a throwaway copy.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import median

from garden_tui.learning import backtest, runs
from garden_tui.learning.backtest import Score
from garden_tui.project import Project

SPEED_RUNS = 3


def git(root, *arguments):
    identity = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com"]
    command = ["git", *identity, "-C", root, *arguments]
    return subprocess.run(command, check=True, capture_output=True).stdout


def in_new_process(work, *arguments):
    """With cold caches, and another seed for Python's hashes."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def timed(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def proposals(root):
    return runs.reflect(Project.open(root, readonly=True)).deltas


def false_citations(root, deltas):
    """Asks git itself, and not the history that the reflector read."""
    commits = set(git(root, "rev-list", "HEAD").decode().split())
    cited = [(delta, e) for delta in deltas for e in (*delta.evidence, *delta.counter)]
    false = [e.commit for _, e in cited if e.commit and e.commit not in commits]
    paths = {e.path for delta, e in cited if e.path and delta.kind == "add"}
    paths |= {path for delta in deltas if delta.kind == "add" for path in delta.paths}
    return false + [path for path in paths if not os.path.lexists(root / path)]


def quality(root, show):
    deltas, result = (
        in_new_process(proposals, root),
        backtest.of_project(Project.open(root, readonly=True)),
    )
    for delta in deltas if show else ():
        print(f"{delta.id} [{delta.origin} → {delta.domain}] {delta.text}", file=sys.stderr)
        print(f"    {delta.why} ({delta.support}; {delta.commits[:1]})", file=sys.stderr)
    return {
        **result.scores,
        "first iteration": result.iterations[0] if result.cuts else Score(),
        "last iteration": result.iterations[-1] if result.cuts else Score(),
        "false citations": len(false_citations(root, deltas)),
        "runs that differ": int(deltas != in_new_process(proposals, root)),
        "proposals": len(deltas),
    }


def bare_log(root):
    try:
        return timed(lambda: git(root, "log", "--name-status"))
    except subprocess.CalledProcessError:  # some blobs are missing
        return timed(lambda: git(root, "log", "--name-status", "-M100%"))


def one_speed_run(root):
    bare = bare_log(root)
    bench = Project.open(root, readonly=True)
    reading = timed(bench.history)
    first = reading + timed(lambda: runs.reflect(bench))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    (root / "benchmark.txt").write_text("one new commit\n")
    git(root, "add", "benchmark.txt")
    git(root, "commit", "-m", "add a file")
    again = timed(lambda: runs.reflect(bench))
    git(root, "reset", "--hard", "HEAD^")
    return {
        "commits": len(bench.history().commits) - 1,
        "git log s": bare,
        "reflect s": first,
        "times git log": first / bare,
        "rerun s": again,
        "rerun share": again / first,
        "MB": peak / (2**20 if sys.platform == "darwin" else 2**10),
    }


def speed(root):
    runs = [in_new_process(one_speed_run, root) for _ in range(SPEED_RUNS)]
    return {name: round(median(run[name] for run in runs), 2) for name in runs[0]}


def report(name, figures):
    def cell(score):
        return f"{score.precision:.0%} at {score.coverage:.0%} ({score.predictions:,})"

    print(name, json.dumps(figures, default=cell), flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("clones", nargs="+", type=Path)
    parser.add_argument("--only", choices=("quality", "speed"))
    parser.add_argument("--show", action="store_true", help="print the proposals to be judged")
    options, pooled = parser.parse_args(), {}
    for clone in options.clones:
        with tempfile.TemporaryDirectory() as folder:
            for name in ("HOME", "XDG_STATE_HOME", "XDG_CONFIG_HOME", "CLAUDE_CONFIG_DIR"):
                os.environ[name] = os.path.join(folder, "home")
            root = clone.resolve()
            name = f"{root.name}@{git(root, 'rev-parse', 'HEAD').decode()[:7]}"
            if options.only != "speed":
                report(name, figures := quality(root, options.show))
                pooled = {k: pooled[k] + v if k in pooled else v for k, v in figures.items()}
            if options.only != "quality":
                git(folder, "clone", "--shared", root, "copy")
                report(name, speed(Path(folder, "copy")))
    if pooled:
        report("pooled", pooled)


if __name__ == "__main__":
    main()
