"""Scoring the miners on this project's own past."""

from garden_tui.history.commits import Progress, silent
from garden_tui.history.contents import Contents
from garden_tui.learning import backtest as engine
from garden_tui.workbench.bench import Workbench


def backtest(bench: Workbench, progress: Progress = silent) -> engine.Backtest:
    """Raises `NoHistory`."""
    return engine.backtest(bench.history(progress), Contents(bench.git).at, progress)
