"""Tries an installed garden-tui outside the checkout, with an empty home: demo, themes and seed.

python scripts/try_installed.py COMMAND...
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "benchmarks/speed"))

from samples import environment
from terminal import Terminal

with tempfile.TemporaryDirectory() as name:
    folder, command = Path(name), sys.argv[1:]
    with Terminal([*command, "demo"], folder, environment(folder)) as terminal:
        terminal.until("converged", time.perf_counter())
        terminal.press("T", "high-contrast")
        terminal.press("\x03")
        terminal.wait()
    seed = [*command, "seed", "export", "seed"]
    subprocess.run(seed, cwd=folder, env=environment(folder), check=True, capture_output=True)
    for part in (".claude-plugin/marketplace.json", "plugins/garden/.mcp.json"):
        assert (folder / "seed" / part).is_file(), f"the seed lacks {part}"
print("The installed garden-tui runs the demo, and has its themes and its seed.")
