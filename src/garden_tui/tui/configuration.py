"""The user's keys and theme. A mistake in them is reported, and the default is used."""

from collections.abc import Collection
from dataclasses import dataclass, field

from garden_tui.errors import BadFile, Refusal
from garden_tui.project import Project
from garden_tui.store.config import FILE_NAME, Config
from garden_tui.tui import themes
from garden_tui.tui.keymap import Action, KeyMap


@dataclass(frozen=True)
class Setup:
    config: Config
    keys: KeyMap = field(compare=False)
    look: themes.Look = field(compare=False)
    fault: str


def read(project: Project, actions: Collection[Action]) -> Setup:
    config, faults = project.config_or_defaults(), project.config_faults()
    keys = look = None
    try:
        keys = KeyMap(actions, config.keys)
        look = [themes.Look(name, config.themes) for name in (*config.themes, config.theme)][-1]
    except Refusal as refusal:
        faults.append(BadFile(project.places.config / FILE_NAME, str(refusal)))
    look = look or themes.Look(themes.DEFAULT, {})
    return Setup(config, keys or KeyMap(actions, {}), look, "".join(map(str, faults)))
