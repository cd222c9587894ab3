"""Repairing: invalid YAML in an expert."""

from garden_tui.errors import BadFile, BadText, Refusal
from garden_tui.expertise import repair as yaml_repair
from garden_tui.learning.curator.desk import Desk
from garden_tui.learning.delta import Delta


def repair(desk: Desk, delta: Delta) -> None:
    expert = desk.find(delta.domain)
    if expert is None or expert.kind != "yaml":
        raise Refusal(f"no YAML expert is named {delta.domain}")
    try:
        desk.draft.write(expert.path, yaml_repair.repair(expert.documents[0].text))
    except BadText as error:
        raise BadFile(expert.path, f"needs mending by hand: {error.cause}", error.line) from error
