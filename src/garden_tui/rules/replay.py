"""Replays checks on the project's transcripts and commits, as if the hook had been there."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from garden_tui.git.commits import FileChange
from garden_tui.git.kinds import is_ordinary
from garden_tui.git.process import NoHistory
from garden_tui.host.transcripts.calls import ToolCall, TurnEnd, actions_of
from garden_tui.host.transcripts.sessions import WORKTREE, HostSession, find_sessions
from garden_tui.project import Project
from garden_tui.queue.check import ChangeWith
from garden_tui.rules.agreed import Agreement
from garden_tui.rules.book import Book, compile_for_replay, compiled_globs
from garden_tui.rules.dates import in_utc
from garden_tui.rules.hook.answer import SIGNATURE
from garden_tui.rules.hook.referee import Referee, Ruling, is_among
from garden_tui.rules.hook.steps import AgentStep, MomentStep, steps_of
from garden_tui.rules.record import Trial
from garden_tui.text.secrets import mask
from garden_tui.text.wording import shorten

_LONGEST_LEAD_UP = 12

_Action = ToolCall | TurnEnd


def replay(project: Project, agreements: Mapping[str, Agreement]) -> dict[str, tuple[Trial, ...]]:
    """By each one's key, oldest first. What happened before a line was written is left out."""
    in_commits = {id: a for id, a in agreements.items() if isinstance(a.check, ChangeWith)}
    in_sessions = {id: a for id, a in agreements.items() if id not in in_commits}
    found: dict[str, list[Trial]] = {id: [] for id in agreements}
    for id, trial in (*_in_commits(project, in_commits), *_in_sessions(project, in_sessions)):
        if trial.time >= agreements[id].since:
            found[id].append(trial)
    return {id: tuple(sorted(trials, key=lambda t: t.time)) for id, trials in found.items()}


class Companions:
    """Holds a set of changed files to a `change-with` check."""

    def __init__(self, check: ChangeWith) -> None:
        self._paths, self._also = compiled_globs(check.paths), compiled_globs(check.also)
        self._statuses = "A" if check.when == "added" else "AM"

    def triggers(self, changes: Sequence[FileChange]) -> list[str]:
        paths = (change.path for change in changes if change.status in self._statuses)
        return [p for p in paths if is_among(self._paths, p) and not is_among(self._also, p)]

    def are_changed(self, changes: Sequence[FileChange]) -> bool:
        return any(is_among(self._also, change.path) for change in changes)


def _in_commits(
    project: Project, agreements: Mapping[str, Agreement]
) -> Iterator[tuple[str, Trial]]:
    with suppress(NoHistory):
        commits = [c for c in project.history().commits if is_ordinary(c)] if agreements else []
        for id, agreement in agreements.items():
            assert isinstance(agreement.check, ChangeWith)
            companions, is_there = Companions(agreement.check), False
            for commit in commits:
                is_kept = companions.are_changed(commit.changes)
                is_there |= is_kept  # a file cannot be forgotten before it exists
                if is_there and (triggers := companions.triggers(commit.changes)):
                    time, subject = in_utc(commit.time), mask(commit.subject)
                    trial = Trial(
                        time,
                        "kept" if is_kept else "broken",
                        subject,
                        triggers[0],
                        commit=commit.sha,
                    )
                    yield id, trial


def _in_sessions(
    project: Project, agreements: Mapping[str, Agreement]
) -> Iterator[tuple[str, Trial]]:
    if not agreements or not (sessions := find_sessions(project.places)):
        return
    book, seen = compile_for_replay(project, agreements), set()
    for session in sessions:
        actions = actions_of(project, session)
        for at, ruling, was_stopped in _rulings(project, book, session, actions):
            if (key := (actions[at].id, ruling.check["id"])) not in seen:  # a fork repeats them
                seen.add(key)
                yield ruling.check["id"], _trial(session, actions, at, ruling, was_stopped)


def _rulings(
    project: Project, book: Book, session: HostSession, actions: Sequence[_Action]
) -> Iterator[tuple[int, Ruling, bool]]:
    """With the index of the action, and whether the hook stopped it."""
    referees: dict[str, Referee] = defaultdict(lambda: Referee(book, {}))
    known: dict[str, dict[str, list[AgentStep]]] = project.kept(AgentStep, dict)
    for at, action in enumerate(actions):
        if isinstance(action, TurnEnd):
            for referee in referees.values():
                yield from ((at, r, False) for r in referee.follow([MomentStep("", "finish")]))
            continue
        if action.id not in known:
            known[action.id] = _placed(action, str(session.root))
        for checkout, steps in known[action.id].items():
            if action.outcome != "refused":
                rulings = referees[checkout].follow(steps, has_failed=action.outcome == "failed")
                yield from ((at, ruling, False) for ruling in rulings)
            elif SIGNATURE in action.cause:
                yield from ((at, ruling, True) for ruling in referees[checkout].foresee(steps))


def _placed(call: ToolCall, root: str) -> dict[str, list[AgentStep]]:
    """By checkout, with paths from its root. The worktrees may be long gone, so names must tell."""
    by_checkout: dict[str, list[AgentStep]] = {}
    for step in steps_of(call.tool, call.arguments, call.cwd or root, is_new=False):
        if f"{step.path}/".startswith(f"{root}/"):
            path = step.path[len(root) + 1 :]
            checkout = found[0] if (found := WORKTREE.match(path)) else ""
            step.path = path.removeprefix(checkout)
            by_checkout.setdefault(checkout.rstrip("/"), []).append(step)
    return by_checkout


def _trial(
    session: HostSession, actions: Sequence[_Action], at: int, ruling: Ruling, was_stopped: bool
) -> Trial:
    def told(action: _Action) -> str:
        if isinstance(action, TurnEnd):
            return "the turn ended"
        what = action.arguments.get("command") or f"{action.tool} {_file(action)}"
        what = shorten(mask(what[:2000].replace(f"{session.root}/", "")), 200)
        return what if action.outcome == "done" else f"{what} ({action.outcome})"

    time = actions[at].time
    if ruling.is_kept or was_stopped:
        return Trial(time, "stopped" if was_stopped else "kept", "", ruling.file, session.id)
    edits = (
        n for n in range(at, -1, -1) if ruling.file and _file(actions[n]).endswith(ruling.file)
    )
    since = [a for a in actions[next(edits, at) : at] if isinstance(a, ToolCall)]
    lead_up = [told(action) for action in since[:1] + since[1:][1 - _LONGEST_LEAD_UP :]]
    if len(since) > _LONGEST_LEAD_UP:
        lead_up.insert(1, f"… {len(since) - _LONGEST_LEAD_UP} more")
    return Trial(time, "broken", told(actions[at]), ruling.file, session.id, "", tuple(lead_up))


def _file(action: _Action) -> str:
    arguments = action.arguments if isinstance(action, ToolCall) else {}
    return arguments.get("file_path") or arguments.get("notebook_path") or ""
