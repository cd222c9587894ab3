"""A few lines to fill in."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from textual.app import ComposeResult
from textual.widget import Widget
from textual.widgets import Input, Label

from garden_tui.errors import Refusal
from garden_tui.text.wording import one_line, printable
from garden_tui.tui.dialogs.dialog import Dialog, type_into


@dataclass(frozen=True)
class Field:
    label: str
    hint: str = ""
    value: str = ""
    choices: Sequence[str] = ()


class Form(Dialog):
    """`submit` gets the form and its values. It then calls `conclude` or `complain`."""

    def __init__(self, title: str, fields: Sequence[Field], submit: Callable[..., object]) -> None:
        super().__init__()
        self._heading, self._fields, self._submit = title, fields, submit
        self._inputs = [
            Input(
                one_line(f.value),
                f.hint,
                compact=True,
                select_on_focus=False,
            )
            for f in fields
        ]
        self._fault = Label(id="fault", markup=False)

    def compose(self) -> ComposeResult:
        rows = (
            Widget(Label(field.label), input, *_choices(field), classes="field")
            for field, input in zip(self._fields, self._inputs, strict=True)
        )
        keys = "Tab next · " * (len(self._fields) > 1) + "Enter done · Esc cancel"
        yield self.frame(self._heading, keys, *rows, self._fault)

    def on_mount(self) -> None:
        self._go_to(0)

    def _finish(self) -> None:
        values = [input.value.strip() for input in self._inputs]
        try:
            for field, value in zip(self._fields, values, strict=True):
                if field.choices and value not in (*field.choices, field.value):
                    raise Refusal(f"{field.label} is {' or '.join(field.choices)}")
            self._submit(self, *values)
        except Refusal as refusal:
            self.complain(refusal)

    def complain(self, error: Exception) -> None:
        self._fault.update(printable(str(error)))

    def take(self, key: str) -> bool:
        here = next((n for n, input in enumerate(self._inputs) if input is self.focused), 0)
        if step := {"tab": 1, "down": 1, "shift+tab": -1, "up": -1}.get(key):
            self._go_to((here + step) % len(self._inputs))
        elif key == "enter":
            self._finish()
        else:
            return type_into(self._inputs[here], key) or super().take(key)
        return True

    def _go_to(self, index: int) -> None:
        self.set_focus(self._inputs[index])
        self._inputs[index].select_all()


def _choices(field: Field) -> list[Label]:
    return [Label(" · ".join(field.choices), classes="choices")] if field.choices else []
