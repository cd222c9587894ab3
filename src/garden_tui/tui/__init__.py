"""The screen. `panes/` decide what is listed and what keys do, `pages/` what the detail view says.

Neither knows how it is drawn: they speak in the plain values of `content`.
"""

import gc
import os
import sys

from garden_tui.project import Project


def run(project: Project) -> int:
    os.environ.setdefault("TEXTUAL_FPS", "500")  # at the default, a key waits 17 ms for its frame
    sys.setswitchinterval(0.0002)  # a busy worker hands the interpreter to a key press quickly
    gc.set_threshold(10_000, 3, 10_000)  # short collections; a full one walks the whole history
    from garden_tui.tui.app import GardenApp  # Textual reads the variable as it is imported

    app = GardenApp(project)
    app.run()
    gc.freeze()  # so that exiting does not walk the history either
    return app.return_code or 0
