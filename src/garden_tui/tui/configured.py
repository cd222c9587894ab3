"""The user's keys and theme. A mistake in them is reported, and the default stands in."""

from dataclasses import dataclass, field

from garden_tui.errors import BadFile, Refusal
from garden_tui.project import Project
from garden_tui.store.config import FILE_NAME, Config
from garden_tui.tui import themes
from garden_tui.tui.keys import KeyMap


@dataclass(frozen=True)
class Setup:
    config: Config
    keys: KeyMap = field(compare=False)
    look: themes.Look = field(compare=False)
    fault: str


def read(project: Project) -> Setup:
    config, faults = project.config_or_defaults(), project.config_faults()
    keys = look = None
    try:
        keys = KeyMap(config.keys)
        look = [themes.Look(name, config.themes) for name in (*config.themes, config.theme)][-1]
    except Refusal as refusal:
        faults.append(BadFile(project.places.config / FILE_NAME, str(refusal)))
    look = look or themes.Look(themes.DEFAULT, {})
    return Setup(config, keys or KeyMap({}), look, "".join(map(str, faults)))
