"""What all dialogs share."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from textual.content import Content
from textual.screen import ModalScreen
from textual.widget import Widget

from garden_tui.text.wording import one_line

if TYPE_CHECKING:
    from textual.widgets import Input


class Dialog(ModalScreen[None]):
    must_be_read = False
    """If so, keys that were typed before it showed do not answer it."""
    guarded: Callable[[Callable[[], object]], None]
    """Calls a function, and shows its refusal in the footer. `Session.open` sets it."""

    def frame(self, title: str, keys: str, *children: Widget) -> Widget:
        frame = Widget(*children, classes="frame")
        frame.border_title, frame.border_subtitle = Content(one_line(title)), Content(keys)
        return frame

    def take(self, key: str) -> bool:
        """Gets each key before any widget does. Returns whether it handled the key."""
        if key == "escape":
            self.close()
        return key == "escape"

    def conclude(self, answer: Callable[[], object]) -> None:
        """Close, and act on the answer."""
        if self.is_active:
            self.close()
            self.guarded(answer)

    def close(self) -> None:
        if self.is_active:
            self.dismiss()


def type_into(input: "Input", key: str) -> bool:
    """Edit the text now. The widget would do it later, after keys that were typed next."""
    if key == "backspace":
        input.action_delete_left()
    elif len(key) == 1 or key == "space":
        input.replace(" " if key == "space" else key, *input.selection)
    else:
        return False
    return True
