"""The screen. Start with `keys.py`, which binds each key to its function.

`panes/` decide what is listed and shown, as the plain values of `content.py`; `widgets/` draw them.
"""

import gc
import os
import sys

from garden_tui.project import Project


def run(project: Project) -> int:
    os.environ.setdefault("TEXTUAL_FPS", "500")  # at the default, a key waits 17 ms for its frame
    sys.setswitchinterval(0.0002)  # so that a busy worker thread does not delay a key press
    gc.set_threshold(10_000, 3, 10_000)  # avoid full collections: they scan every commit
    from garden_tui.tui.app import GardenApp  # Textual reads the variable as it is imported

    app = GardenApp(project)
    app.run()
    gc.freeze()  # skip the full collection at exit too
    return app.return_code or 0
