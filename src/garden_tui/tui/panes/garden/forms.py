"""The garden's keys that add, create, move and remove agents. Most of them open a form."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from garden_tui.errors import Refusal
from garden_tui.experts.discovery import find_experts
from garden_tui.experts.teams import absorption
from garden_tui.host.agents import management
from garden_tui.library import catalogue, feedback
from garden_tui.library.sources import LibraryAgent
from garden_tui.places import Scope
from garden_tui.store.change import Change
from garden_tui.tui.dialogs.form import Field
from garden_tui.tui.dialogs.picker import Choice, Picker
from garden_tui.tui.panes.garden.pane import GardenPane
from garden_tui.tui.prompts import confirm, fill_in

_SCOPES: tuple[Scope, ...] = ("project", "user")
_SCOPE = Field("Scope", value="user", choices=("user", "project"))


class AgentForms:
    def __init__(self, pane: GardenPane) -> None:
        if pane.kind != "agent":
            back = pane.key("garden.previous_tab")
            raise Refusal(f"this key is for agents; {back} leads back to their tab")
        self.pane, self.session, self.project = pane, pane.session, pane.project

    def add(self) -> None:
        def chosen(agent: LibraryAgent) -> None:
            plan = partial(catalogue.plan_add, self.project, f"{agent.library}:{agent.name}")
            fill_in(self.session, f"Add {agent.name}", [_SCOPE], plan, self._apply)

        def show(agents: Sequence[LibraryAgent]) -> None:
            choices = [_library_choice(agent) for agent in agents]
            self.session.open(Picker("Add from the library", choices, chosen))

        self.session.work("Reading the library", partial(catalogue.catalogue, self.project), show)

    def create(self) -> None:
        def plan(*values: Any) -> Change:  # the fields are in the order of `NewAgent`'s
            return management.plan_create(self.project, management.NewAgent(*values))

        def edit(change: Change) -> None:
            self._go_to(change)
            self.session.edit(change.edits[0].path, (change.edits[0].after or "").count("\n"))
            self.pane.reload()

        fields = [
            Field("Name", "API reviewer"),
            Field("Description", "when Claude Code should call it"),
            Field("Tools", "Read, Grep; all if empty"),
            Field("Model", "sonnet, opus or haiku; inherited if empty"),
            Field("Commands", "review, plan"),
            Field("Stack", "python, django; any if empty"),
            Field("Scope", "user, or that of its base, if empty", choices=_SCOPE.choices),
            Field("Extends", "an agent to build on; it fills what is empty"),
        ]
        fill_in(self.session, "Create an agent", fields, plan, partial(self._apply, then=edit))

    def feedback(self) -> None:
        def plan(words: str, finding: str) -> Change:
            return feedback.plan_note(self.project, name, words, finding)

        name = self.pane.agent().name
        fields = [Field("Feedback", "what it should know"), Field("Finding", "what it reported")]
        fill_in(self.session, f"Tell {name}", fields, plan, partial(confirm, self.session))

    def remove(self) -> None:
        agents, self.pane.marked = self.pane.chosen(), set()
        self.session.apply(partial(management.plan_remove, self.project, agents))

    def import_(self) -> None:
        def plan(path: str, scope: Scope, replace: str) -> Change:
            return management.plan_import(self.project, self._path(path), scope, replace == "yes")

        replace = Field("Replace", value="no", choices=("no", "yes"))
        fields = [Field("From", "a file or a folder"), _SCOPE, replace]
        ask = partial(confirm, self.session, then=self._go_to)
        fill_in(self.session, "Import agents", fields, plan, ask)

    def export(self) -> None:
        def plan(path: str) -> Change:
            return management.plan_export(agent, self._path(path))

        agent, fields = self.pane.agent(), [Field("To", "a file or a folder")]
        fill_in(self.session, f"Export {agent.name}", fields, plan, self._apply)

    def move(self) -> None:
        agent = self.pane.agent()
        plan = partial(management.plan_move, self.project, agent)
        choices = [
            Choice(partial(plan, scope, keep), [(f"{verb} to the {scope} scope", "")])
            for verb, keep in (("Move", False), ("Copy", True))
            for scope in _SCOPES
            if scope != agent.scope and (keep or not agent.plugin)
        ]
        self.session.open(Picker(agent.name, choices, lambda p: self.session.apply(p, self._go_to)))

    def tune(self) -> None:
        def plan(priority: str, commands: str) -> Change:
            try:
                return management.plan_tune(self.project, agent, int(priority or 0), commands)
            except ValueError as error:
                raise Refusal("the priority is a whole number; higher comes first") from error

        agent = self.pane.agent()
        fields = [
            Field("Priority", "higher comes first", str(agent.priority)),
            Field("Commands", "review, plan", ", ".join(agent.commands)),
        ]
        fill_in(self.session, agent.name, fields, plan, self._apply)

    def absorb(self) -> None:
        def plan(domain: str) -> Change:
            return absorption.plan_absorb(self.project, name, domain or None)

        known = ", ".join(e.domain for e in find_experts(self.project) if e.kind == "yaml")
        hint = f"a new name, or join {known}" if known else "taken from its name if empty"
        name, fields = self.pane.agent().name, [Field("Domain", hint)]
        ask = partial(confirm, self.session)
        fill_in(self.session, f"Absorb {name} into an expert", fields, plan, ask)

    def _path(self, typed: str) -> Path:
        if not typed:
            raise Refusal("name a file or a folder")
        return self.project.places.cwd / os.path.expanduser(typed)

    def _apply(self, change: Change, then: Callable[[Change], None] | None = None) -> None:
        self.session.apply(lambda: change, then or self._go_to)

    def _go_to(self, change: Change) -> None:
        for edit in change.edits[:1]:
            self.pane.reveal(edit.path)
        self.pane.redraw()


def _library_choice(agent: LibraryAgent) -> Choice[LibraryAgent]:
    left = [(agent.name, ""), (f"  {' '.join(agent.tech_stack)}", "info")]
    about = f"{agent.description}\nTools: {', '.join(agent.tools) or 'all'}"
    return Choice(agent, left, [(f"{agent.tokens} tokens  {agent.library}", "dim")], about)
