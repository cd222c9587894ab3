"""Draws the README's picture from the demo.

uv run --with resvg-py python scripts/screenshot.py
"""

import asyncio
import os
import tempfile
from pathlib import Path

import resvg_py

from garden_tui import demo
from garden_tui.learning import runs
from garden_tui.project import Project
from garden_tui.tui.app import GardenApp


async def picture(project: Project) -> str:
    async with GardenApp(project).run_test(size=(124, 34)) as pilot:
        for keys in ([], ["2", "enter", "4", "/", *"routes", "escape"], []):
            await pilot.press(*keys)
            await pilot.pause(1.5)
        return pilot.app.export_screenshot()


with tempfile.TemporaryDirectory() as name:
    os.environ.update(demo.environment(Path(name).resolve()))
    sample = Project.open(demo.build(Path(name).resolve()))
    runs.reflect(sample)
    svg = asyncio.run(picture(sample)).replace("Fira Code", "DejaVu Sans Mono")
png = resvg_py.svg_to_bytes(svg_string=svg, font_family="DejaVu Sans")
(Path(__file__).parents[1] / "docs/workbench.png").write_bytes(bytes(png))
