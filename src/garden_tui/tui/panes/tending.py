"""The garden's keys that add, make, move and remove agents."""

import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from garden_tui.doctor import examination
from garden_tui.errors import Refusal
from garden_tui.experts.teams import absorption
from garden_tui.host.agents import management
from garden_tui.host.agents.agent import Agent
from garden_tui.library import catalogue
from garden_tui.library.sources import LibraryAgent
from garden_tui.queue.delta import Delta
from garden_tui.store.change import Change
from garden_tui.tui import prompts
from garden_tui.tui.content import Row
from garden_tui.tui.dialogs.form import Field
from garden_tui.tui.dialogs.picker import Picker, among
from garden_tui.tui.panes.garden import GardenPane

_SCOPE = Field("Scope", value="user", choices=("user", "project"))


def do_add(pane: GardenPane) -> None:
    def chosen(agent: LibraryAgent) -> None:
        plan = partial(catalogue.plan_add, pane.project, f"{agent.library}:{agent.name}")
        prompts.fill_in(
            pane.session, f"Add {agent.name}", [_SCOPE], plan, partial(_apply_and_go, pane)
        )

    def show(agents: Sequence[LibraryAgent]) -> None:
        rows = [
            Row(
                n,
                [(a.name, ""), (f"  {' '.join(a.tech_stack)}", "info")],
                [(a.library, "dim")],
                a,
                words=f"{a.description}\nTools: {', '.join(a.tools) or 'all'}",
            )
            for n, a in enumerate(agents)
        ]
        pane.session.app.open_dialog(Picker("Add from the library", among(rows), chosen))

    pane.session.work("Reading the library", partial(catalogue.catalogue, pane.project), show)


def do_create(pane: GardenPane) -> None:
    def plan(*values: Any) -> Change:
        return management.plan_create(pane.project, management.NewAgent(*values))

    def edit(change: Change) -> None:
        _go_to(pane, change)
        pane.session.app.edit(change.edits[0].path, (change.edits[0].after or "").count("\n"))
        pane.reload()

    fields = [
        Field("Name", "API reviewer"),
        Field("Description", "when Claude Code should call it"),
        Field("Tools", "Read, Grep; all if empty"),
        Field("Model", "sonnet, opus or haiku; inherited if empty"),
        Field("Commands", "review, plan"),
        Field("Stack", "python, django; any if empty"),
        _SCOPE,
    ]
    prompts.fill_in(
        pane.session, "Create an agent", fields, plan, lambda c: pane.session.apply(lambda: c, edit)
    )


def do_remove(pane: GardenPane) -> None:
    agents, pane.marked = pane.chosen(), set()
    pane.session.apply(partial(management.plan_remove, pane.project, agents))


def do_import(pane: GardenPane) -> None:
    def plan(path: str, scope: Any, replace: str) -> Change:
        return management.plan_import(
            pane.project, _typed_path(pane, path), scope, replace == "yes"
        )

    fields = [
        Field("From", "a file or a folder"),
        _SCOPE,
        Field("Replace", value="no", choices=("no", "yes")),
    ]
    confirm = partial(prompts.confirm, pane.session, then=partial(_go_to, pane))
    prompts.fill_in(pane.session, "Import agents", fields, plan, confirm)


def do_export(pane: GardenPane) -> None:
    agent = _agent(pane)
    prompts.fill_in(
        pane.session,
        f"Export {agent.name}",
        [Field("To", "a file or a folder")],
        lambda path: management.plan_export(agent, _typed_path(pane, path)),
        partial(_apply_and_go, pane),
    )


def do_move(pane: GardenPane) -> None:
    agent = _agent(pane)
    verbs = ("Copy",) if agent.plugin else ("Move", "Copy")
    ways = [
        (verb, scope) for verb in verbs for scope in ("project", "user") if scope != agent.scope
    ]
    rows = [Row(way, [("{} to the {} scope".format(*way), "")], (), way) for way in ways]

    def chosen(way: tuple[str, Any]) -> None:
        plan = partial(management.plan_move, pane.project, agent, way[1], way[0] == "Copy")
        pane.session.apply(plan, partial(_go_to, pane))

    pane.session.app.open_dialog(Picker(agent.name, among(rows), chosen))


def do_tune(pane: GardenPane) -> None:
    def plan(priority: str, commands: str) -> Change:
        try:
            return management.plan_tune(pane.project, agent, int(priority or 0), commands)
        except ValueError as error:
            raise Refusal("the priority is a whole number; higher comes first") from error

    agent = _agent(pane)
    fields = [
        Field("Priority", "higher comes first", str(agent.priority)),
        Field("Commands", "review, plan", ", ".join(agent.commands)),
    ]
    prompts.fill_in(pane.session, agent.name, fields, plan, partial(_apply_and_go, pane))


def do_fix(pane: GardenPane) -> None:
    def review(delta: Delta) -> None:
        pane.session.pane("queue").go_to(delta.id)

    pane.session.work(
        "Looking for a fix", partial(examination.queue_fix, pane.project, _agent(pane)), review
    )


def do_absorb(pane: GardenPane) -> None:
    agent = _agent(pane)
    prompts.fill_in(
        pane.session,
        f"Absorb {agent.name} into an expert",
        [Field("Domain", "taken from its name if empty")],
        lambda domain: absorption.plan_absorb(pane.project, agent.name, domain or None),
        partial(prompts.confirm, pane.session),
    )


def _agent(pane: GardenPane) -> Agent:
    return pane.selected(Agent, "an agent")


def _typed_path(pane: GardenPane, text: str) -> Path:
    if not text:
        raise Refusal("name a file or a folder")
    return pane.project.places.cwd / os.path.expanduser(text)


def _apply_and_go(pane: GardenPane, change: Change) -> None:
    pane.session.apply(lambda: change, partial(_go_to, pane))


def _go_to(pane: GardenPane, change: Change) -> None:
    for edit in change.edits[:1]:
        pane.tree.reveal((edit.path, ""))
    pane.redraw()
