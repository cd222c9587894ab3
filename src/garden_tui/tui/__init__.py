"""The screen. `panes/` decide what is listed and what keys do, `pages/` what the detail view says.

Neither knows how it is drawn: they speak in the plain values of `content`.
"""

import os

# At Textual's default of 60, a key may wait 17 ms for its frame. Read when Textual is imported.
os.environ.setdefault("TEXTUAL_FPS", "240")
