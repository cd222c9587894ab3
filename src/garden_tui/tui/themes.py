"""Themes: small YAML files of named colours, and the user's own from their configuration."""

import os
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from rich.style import Style
from textual.app import App
from textual.color import Color, ColorParseError
from textual.theme import Theme

from garden_tui.errors import Refusal
from garden_tui.text import yaml

DEFAULT = "garden-dark"
Own = Mapping[str, Mapping[str, str | bool]]

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel has the themes inside the package; a checkout has them beside `src`.
_FOLDER = next(f for f in (_PACKAGE / "themes", _PACKAGE.parents[1] / "themes") if f.is_dir())


class Look:
    """One theme, for Textual's own widgets and for our spans."""

    def __init__(self, name: str, own: Own) -> None:
        values = _values(name, own)
        self.name, self._is_dark = name, bool(values.pop("dark"))
        self._colours = {role: _colour(name, role, value) for role, value in values.items()}
        self.style = cache(self._style)

    def theme(self) -> Theme:
        colours = self._colours
        return Theme(
            self.name,
            dark=self._is_dark,
            primary=colours["accent"],
            foreground=colours["text"],
            background=colours["background"],
            surface=colours["surface"],
            error=colours["bad"],
            variables={"quiet": colours["dim"]},
        )

    def _style(self, roles: str, ground: str = "background") -> Style:
        bold, underline = "bold" in roles, "underline" in roles or None
        if os.environ.get("NO_COLOR"):
            is_selected = ground == "selection"
            is_dim = roles == "dim" and not is_selected
            return Style(bold=bold, underline=underline, dim=is_dim, reverse=is_selected)
        colour = next((role for role in roles.split() if role in self._colours), "text")
        return Style(
            color=self._colours[colour],
            bgcolor=self._colours[ground],
            bold=bold,
            underline=underline,
        )


class ThemedApp(App[None]):
    def set_look(self, look: Look) -> None:
        self.look = look
        self.register_theme(look.theme())
        self.theme = look.name
        if self.is_running:
            self.refresh_css(animate=False)


def names(own: Own) -> list[str]:
    return sorted({*(path.stem for path in _FOLDER.glob("*.yaml")), *own})


def _values(name: str, own: Own) -> dict[str, object]:
    if name not in (known := names(own)):
        raise Refusal(f"there is no theme `{name}`; there are: {', '.join(known)}")
    if name not in own:
        return dict(yaml.load((_FOLDER / f"{name}.yaml").read_text("utf-8")))
    changes = dict(own[name])
    base = _values(str(changes.pop("base", DEFAULT)), {})
    for role in sorted(changes.keys() - base.keys()):
        raise Refusal(f"theme `{name}` has no colour `{role}`; there are: {', '.join(base)}")
    return {**base, **changes}


def _colour(theme: str, role: str, value: object) -> str:
    try:
        return Color.parse(str(value)).hex6
    except ColorParseError as error:
        raise Refusal(f'theme `{theme}`: `{role}` is not a colour, such as "#8fd694"') from error
