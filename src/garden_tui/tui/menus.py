"""Help, the palette and the choice of theme."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from garden_tui import preferences
from garden_tui.errors import Refusal
from garden_tui.tui import themes
from garden_tui.tui.content import Page, Paragraph, heading
from garden_tui.tui.dialogs.picker import Choice, Picker
from garden_tui.tui.dialogs.sheet import Sheet
from garden_tui.tui.keymap import ALL_PANES
from garden_tui.tui.session import Session


class Menus:
    def __init__(self, session: Session) -> None:
        self.session = session

    def help(self) -> None:
        """The active pane's keys come first."""
        body: list[Paragraph] = []
        for pane in dict.fromkeys((self.session.active, None, *ALL_PANES)):
            body += heading(pane.title() if pane else "Everywhere")
            for action in (a for a in self.session.keys.actions if a.pane == pane):
                keys = " ".join(action.labels) or "palette"
                body.append(Paragraph([(f"{keys:<12} ", "info"), (action.summary, "")], 13))
        self.session.open(Sheet(Page("Keys", body[1:])))

    def palette(self, perform: Callable[[str], None]) -> None:
        actions = [a for a in self.session.keys.actions if not a.is_instant or a.hint]
        choices = []
        for action in sorted(actions, key=lambda a: a.pane not in (None, self.session.active)):
            left = [
                (f"{action.pane.title()}: " if action.pane else "", "dim"),
                (action.summary, ""),
            ]
            choices.append(Choice(action.id, left, [(" ".join(action.labels), "info")]))
        self.session.open(Picker("Actions", choices, perform))

    def theme(self) -> None:
        session = self.session
        own, current = session.project.config_or_defaults().themes, session.app.look

        def preview(name: str | None) -> None:
            with suppress(Refusal):  # a faulty theme of the user's own was reported at the start
                session.app.set_look(themes.Look(name, own) if name else current)

        def keep(name: str) -> None:
            themes.Look(name, own)  # refuses a faulty one
            if session.project.readonly:
                session.say(f"Read-only, so {name} lasts only until you quit.", "warn")
            else:
                session.apply(partial(preferences.plan_theme, session.project, name))

        names = sorted(themes.names(own), key=lambda name: name != current.name)
        session.open(Picker("Theme", [Choice(n, [(n, "")]) for n in names], keep, preview))
