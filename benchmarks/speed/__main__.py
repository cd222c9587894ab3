"""The workbench's speed, beside lazyclaude and an empty Textual app in the same run. Linux only.

uv run --with lazyclaude==0.12.15 python benchmarks/speed
"""

import compileall
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path

import samples
from terminal import Terminal

import garden_tui

RUNS, KEYS = 9, 80
FRAME = 16  # ms: the target for a key while the second process works
OURS = [sys.executable, "-c", "from garden_tui.__main__ import main; main()"]
PEER = [sys.executable, "-c", "from lazyclaude.__main__ import main; main()"]
EMPTY_APP = """
from textual.app import App
from textual.widgets import Static
class Empty(App):
    def compose(self): yield Static("agent-0000")
Empty().run()
"""
EMPTY = [sys.executable, "-c", EMPTY_APP]
DISCOVERY = {
    "ours": "from garden_tui.project import Project\n"
    "from garden_tui.host.agents.roster import load_roster\n"
    "find = lambda: load_roster(Project.open(Path.cwd())).agents",
    "peer": "from lazyclaude.services.discovery import ConfigDiscoveryService as Service\n"
    "find = lambda: Service(user_config_path=Path.home() / '.claude', "
    "project_config_path=Path.cwd() / '.claude').discover_all()",
}
PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
Row = tuple[str, str]


class Benchmark:
    def __init__(self, folder: Path) -> None:
        self.folder, self.environment = folder, samples.environment(folder)
        self.small = samples.project(folder / "small", 50, 30)
        self.large = samples.project(folder / "large", 760, 333)
        self.full = samples.project(folder / "full", 760, 333, skills=500)

    @cached_property
    def busy(self) -> Path:
        return samples.project(self.folder / "busy", 760, 333, 20_000)

    def launch(self) -> Iterator[Row]:
        def once(command: list[str], root: Path) -> float:
            with Terminal(command, root, self.environment) as terminal:
                return terminal.until("agent-0000", terminal.started)

        for size, root in (("50 agents", self.small), ("760 agents and 500 skills", self.full)):
            runs = [[once(command, root) for command in (OURS, EMPTY, PEER)] for _ in range(RUNS)]
            ours, empty, peer = map(statistics.median, zip(*runs, strict=True))
            yield (
                f"launch, {size}",
                f"{ours:.0f} ms: {ours / empty:.2f} × the empty app ({empty:.0f} ms), "
                f"{ours / peer:.2f} × lazyclaude ({peer:.0f} ms)",
            )

    def keys(self) -> Iterator[Row]:
        with Terminal(PEER, self.large, self.environment) as terminal:
            terminal.until("agent-0000", terminal.started)
            terminal.settle()
            terminal.press("2", "Mark0000")
            peer = _percentile(_walk(terminal, "Mark", 30))
        with self._opened(self.large) as terminal:
            terminal.press("2\rj\r", "Entry0001")
            in_tree = _percentile(_walk(terminal, "seen in review", KEYS, numbered=False))
            terminal.press("1", "Mark0000")
            ours = _percentile(_walk(terminal, "Mark", KEYS))
        yield (
            "key, 760 agents",
            f"{ours:.1f} ms: {peer / ours:.0f} × as fast as lazyclaude ({peer:.0f} ms)",
        )
        yield "key, in the 1,000-line expert", f"{in_tree:.1f} ms"

    def keys_while_reflecting(self) -> Iterator[Row]:
        times = []
        with self._opened(self.busy) as terminal:
            terminal.press("2\rj\r", "Entry0001")
            while len(times) < KEYS:  # only the keys that came before a run ended count
                terminal.press("1gjr", "working")
                terminal.press("1", "Mark0000")
                terminal.drawn.clear()
                for milliseconds in _walk(terminal, "Mark", 700):
                    if b"converged" in terminal.drawn or b"at the limit" in terminal.drawn:
                        break
                    times.append(milliseconds)
        yield "key, while reflecting on 20,000 commits", _against_a_frame(times)

    def keys_while_examining(self) -> Iterator[Row]:
        times = []
        with self._opened(self.busy) as terminal:
            terminal.press("D", "Doctor")  # leaving would cancel the first examination
            terminal.settle()
            while len(times) < KEYS:  # only the keys during which the second process worked count
                terminal.press("D1gj", "Mark0000")
                ticks = terminal.helpers_ticks()
                for milliseconds in _walk(terminal, "Mark", 700):
                    if ticks == (ticks := terminal.helpers_ticks()):
                        break
                    times.append(milliseconds)
                terminal.settle()
        yield "key, while the doctor examines the same", _against_a_frame(times)

    def saving(self) -> Iterator[Row]:
        times, path = [], self.large / ".claude/agents/agent-0000.md"
        with self._opened(self.large) as terminal:
            for run in range(RUNS):
                started = time.perf_counter()
                path.write_text(samples.agent(0, f"Saved{run}x"))
                times.append(terminal.until(f"Saved{run}x", started))
                terminal.settle()
        path.write_text(samples.agent(0))
        yield "file saved until shown, 760 agents", f"{statistics.median(times):.0f} ms"

    def listing(self) -> Iterator[Row]:
        took = _median(lambda: self._run([*OURS, "agents", "list", "--json"], self.small))
        bare = _median(lambda: self._run([sys.executable, "-c", "pass"], self.small))
        yield (
            "`agents list --json`, 50 agents",
            f"{took:.0f} ms: {took / bare:.1f} × an empty Python process ({bare:.0f} ms)",
        )
        timing = (
            "import timeit; from pathlib import Path\n{}\nprint(min(timeit.repeat(find, number=1)))"
        )
        for agents, root in ((50, self.small), (760, self.large)):
            ours, peer = (
                float(self._run([sys.executable, "-c", timing.format(code)], root)) * 1000
                for code in DISCOVERY.values()
            )
            yield (
                f"discovery, {agents} agents",
                f"{ours:.0f} ms: {peer / ours:.1f} × as fast as lazyclaude ({peer:.0f} ms)",
            )

    def resting(self) -> Iterator[Row]:
        for agents, root in ((50, self.small), (760, self.large)):
            with Terminal(PEER, root, self.environment) as terminal:
                terminal.until("agent-0000", terminal.started)
                terminal.settle()
                peer = terminal.megabytes()
            with self._opened(root) as terminal:
                idle, ours = terminal.cpu_share(10), terminal.megabytes()
            yield (
                f"memory and idle CPU, {agents} agents",
                f"{ours:.0f} MB (lazyclaude {peer:.0f} MB), {idle:.1%}",
            )

    def scaling(self) -> Iterator[Row]:
        for what, size, command in (
            ("agents", 1000, "agents list --json"),
            ("entries", 2000, "doctor --json"),
            ("commits", 5000, "reflect --json"),
        ):
            figures = []
            for number in (size, size * 10):
                root = samples.project(self.folder / f"{what}{number}", **{what: number})
                started = time.perf_counter()
                peak = self._run([sys.executable, "-c", PEAK, *OURS, *command.split()], root)
                figures.append((time.perf_counter() - started, int(peak)))
            slower, larger = (big / small for small, big in zip(*figures, strict=True))
            yield (
                f"{size:,} to {size * 10:,} {what}, `{command}`",
                f"{slower:.1f} × the time, {larger:.1f} × the memory",
            )

    def _opened(self, root: Path) -> Terminal:
        terminal = Terminal(OURS, root, self.environment)
        terminal.until("Reflector", terminal.started)
        terminal.settle()
        terminal.press("1")  # closes the first launch's page
        terminal.settle()
        return terminal

    def _run(self, command: list[str], root: Path) -> str:
        return subprocess.check_output(command, cwd=root, env=self.environment, text=True)


def _walk(terminal: Terminal, mark: str, steps: int, numbered: bool = True) -> Iterator[float]:
    """Down the list, timing each key until the detail view shows the new row."""
    for step in range(1, steps + 1):
        terminal.pause(0.04)
        yield terminal.press("j", f"{mark}{step:04}" if numbered else mark)


def _percentile(times: Iterator[float] | list[float]) -> float:
    return statistics.quantiles(list(times), n=20)[-1]


def _against_a_frame(times: list[float]) -> str:
    slow, median = _percentile(times), statistics.median(times)
    verdict = "yes" if slow <= FRAME else "no"
    return f"{slow:.1f} ms, with a median of {median:.1f} ms | {FRAME} ms | {verdict}"


def _median(work: Callable[[], object]) -> float:
    times = []
    for _ in range(RUNS):
        started = time.perf_counter()
        work()
        times.append((time.perf_counter() - started) * 1000)
    return statistics.median(times)


def _machines_ticks() -> tuple[int, int]:
    """The CPU time that was used, and the time that a virtual machine's host gave to others."""
    user, nice, system, *_, stolen = map(int, Path("/proc/stat").read_text().split()[1:9])
    return user + nice + system, stolen


def main() -> None:
    parts = ["launch", "keys", "keys_while_reflecting", "keys_while_examining"]
    parts += ["saving", "listing", "resting", "scaling"]
    compileall.compile_dir(Path(garden_tui.__file__).parent, quiet=1)  # as an installer does
    with tempfile.TemporaryDirectory() as folder:
        benchmark = Benchmark(Path(folder).resolve())
        for part in sys.argv[1:] or parts:
            used, stolen = _machines_ticks()
            for measure, result in getattr(benchmark, part)():
                print(f"| {measure} | {result} |", flush=True)
            used_now, stolen_now = _machines_ticks()
            print(f"  stolen: {(stolen_now - stolen) / (used_now - used):.0%}", file=sys.stderr)


main()
