"""Installing and removing the Claude Code hook that holds Claude to the checks."""

from collections.abc import Callable
from functools import partial

from garden_tui.project import Project
from garden_tui.rules import installation
from garden_tui.rules.changes import NO_HOOK
from garden_tui.store.change import Change
from garden_tui.tui.dialogs.picker import Choice, Picker
from garden_tui.tui.jobs import WRITES
from garden_tui.tui.prompts import confirm
from garden_tui.tui.rules.ledger import Ledger
from garden_tui.tui.session import Session

_Planner = Callable[[Project], Change] | None
_FOR_THE_TEAM = Choice[_Planner](
    installation.plan_install,
    [("Install it for the team", "")],
    [(".claude/settings.json", "dim")],
    "Claude Code asks garden-tui before each command and edit, and stops what breaks a check. "
    "Commit it, and each teammate who has garden-tui gets the same. You see the diff first.",
)
_FOR_ME = Choice[_Planner](
    partial(installation.plan_install, local=True),
    [("Install it for me alone", "")],
    [(".claude/settings.local.json", "dim")],
    "The same, in this checkout only. You see the diff first.",
)
_REMOVE = Choice[_Planner](
    installation.plan_remove,
    [("Remove it", "")],
    about="From the project's settings, and from your local ones. The checks stay.",
)


class HookMenu:
    def __init__(self, session: Session, ledger: Ledger) -> None:
        self._session, self._ledger, self._was_offered = session, ledger, False
        session.rewordings[NO_HOOK] = lambda: (
            f"No hook holds Claude to it yet: {session.keys.label('hook')} installs it"
        )

    def open(self) -> None:
        self._session.project.ensure_writable()
        if self._ledger.is_hooked:
            self._ask("The hook for checks is installed", _REMOVE, _FOR_THE_TEAM)
        else:
            self._ask("The hook that holds Claude to the checks", _FOR_THE_TEAM, _FOR_ME)

    def offer(self, _: Change) -> None:
        """After a check was accepted. It asks once, and later the footer only names the key."""
        if not (self._ledger.is_hooked or self._was_offered):
            later = f"The check is kept, and {self._session.keys.label('hook')} asks again."
            not_now = Choice[_Planner](None, [("Not now", "")], about=later)
            self._ask("Accepted. A check needs the hook", _FOR_THE_TEAM, _FOR_ME, not_now)

    def _ask(self, title: str, *choices: Choice[_Planner]) -> None:
        def chosen(plan: _Planner) -> None:
            if plan:
                session.say("")
                session.jobs.start(WRITES, partial(plan, session.project), planned)

        def planned(change: Change) -> None:
            if change.edits:
                confirm(session, change)
            else:
                session.say("Nothing to change in the project's settings.", "warn")

        session, self._was_offered = self._session, True
        session.open(Picker(title, choices, chosen))
