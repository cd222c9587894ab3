"""The keys that make and reshape experts and their teams. Each shows its diff first."""

from collections.abc import Callable
from functools import partial
from typing import Any

from garden_tui.experts.teams import adoption, conversion, creation, split
from garden_tui.project import Project
from garden_tui.store.change import Change
from garden_tui.tui import prompts
from garden_tui.tui.dialogs.form import Field
from garden_tui.tui.panes.expertise import ExpertisePane, Place
from garden_tui.tui.panes.pane import Pane


def do_create(pane: Pane[Any], domain: str = "", paths: str = "") -> None:
    def plan(domain: str, paths: str, kind: str) -> Change:
        return creation.plan_create(pane.project, domain, kind == "embedded", tuple(paths.split()))

    fields = [
        Field("Domain", "database", domain),
        Field("Paths", "src/db/**; found by its name if empty", paths),
        Field("Kind", value="yaml", choices=("yaml", "embedded")),
    ]
    confirm = partial(prompts.confirm, pane.session)
    prompts.fill_in(pane.session, "Create an expert", fields, plan, confirm)


def do_team(pane: ExpertisePane) -> None:
    _preview(pane, creation.plan_team)


def do_adopt(pane: ExpertisePane) -> None:
    _preview(pane, adoption.plan_adopt)


def do_split(pane: ExpertisePane) -> None:
    _preview(pane, split.plan_split)


def do_convert(pane: ExpertisePane) -> None:
    _preview(pane, conversion.plan_convert)


def _preview(pane: ExpertisePane, plan: Callable[[Project, str], Change]) -> None:
    domain = pane.selected(Place, "an expert").expert.domain
    prompts.preview(pane.session, partial(plan, pane.project, domain))
