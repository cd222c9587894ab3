"""What all dialogs share."""

from collections.abc import Callable
from typing import TYPE_CHECKING, cast

from textual.content import Content
from textual.screen import ModalScreen
from textual.widget import Widget

from garden_tui.text.wording import one_line

if TYPE_CHECKING:
    from textual.widgets import Input

    from garden_tui.tui.app import GardenApp


class Dialog(ModalScreen[None]):
    must_be_read = False
    """If so, keys that were typed before it showed do not answer it."""

    def frame(self, title: str, keys: str, *children: Widget) -> Widget:
        frame = Widget(*children, classes="frame")
        frame.border_title, frame.border_subtitle = Content(one_line(title)), Content(keys)
        return frame

    def take(self, key: str) -> bool:
        """Hears each key before any widget does. True if that was the end of it."""
        if key == "escape":
            self.close()
        return key == "escape"

    def conclude(self, answer: Callable[[], object]) -> None:
        """Close, and act on the answer. A refusal then shows in the footer."""
        if self.is_active:
            self.close()
            cast("GardenApp", self.app).guarded(answer)

    def close(self) -> None:
        if self.is_active:
            self.dismiss()


def type_into(input: "Input", key: str) -> bool:
    """Edits at once. Left to the widget, a key would act only after the ones behind it."""
    if key == "backspace":
        input.action_delete_left()
    elif len(key) == 1 or key == "space":
        input.replace(" " if key == "space" else key, *input.selection)
    else:
        return False
    return True
