"""The screen. Start with `keys.py`, which binds each key to its function.

`panes/` decide what is listed and shown, as the plain values of `content.py`; `widgets/` draw them.
"""

import gc
import os
import sys
import threading
import time

from garden_tui import signals
from garden_tui.project import Project
from garden_tui.tui.jobs import WRITES, Jobs

_GRACE = 2.0  # seconds


def run(project: Project) -> int:
    os.environ.setdefault("TEXTUAL_FPS", "500")  # at the default, a key waits 17 ms for its frame
    sys.setswitchinterval(0.0002)  # so that a busy worker thread does not delay a key press
    gc.disable()  # until the first frame: starting makes many objects, and little garbage
    gc.set_threshold(10_000, 3, 10_000)  # avoid full collections: they scan every commit
    from garden_tui.tui.app import GardenApp  # Textual reads the variable as it is imported

    def end(signal: int) -> None:
        if not os.isatty(1):
            _do_without_terminal(app.session.jobs, 128 + signal)
        app.end(signal)

    app = GardenApp(project, has_worker=True, greets=True)
    with signals.handled(end):
        app.run()
        if app.ending_signal:
            app.session.jobs.join(WRITES)
    gc.freeze()  # skip the full collection at exit too
    return 128 + app.ending_signal if app.ending_signal else app.return_code or 0


def _do_without_terminal(jobs: Jobs, status: int) -> None:
    """Textual blocks for ever once a write to a closed terminal has failed, so set a deadline."""

    def exit_after_writing() -> None:
        time.sleep(_GRACE)
        jobs.join(WRITES)
        os._exit(status)

    for stream in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    threading.Thread(target=exit_after_writing, daemon=True).start()
