"""Something seen in a session, and the lesson that several such sightings make."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from garden_tui.git import roles
from garden_tui.host.transcripts.calls import Conversation
from garden_tui.host.transcripts.sessions import HostSession
from garden_tui.learning import weights
from garden_tui.learning.candidate import Candidate
from garden_tui.learning.material import Material
from garden_tui.project import Project
from garden_tui.queue.details import Evidence
from garden_tui.tasks.calls import task_calls
from garden_tui.tasks.catalogue import TaskCatalogue
from garden_tui.text.secrets import mask
from garden_tui.text.shell import simple_commands
from garden_tui.text.wording import count, one_line, shorten

ORIGIN = "transcripts"
_QUOTES = 5
_ANY_HOME = re.compile(r"(?<![\w.])/(?:Users|home)/[\w.-]+")


class Sighting(NamedTuple):
    session: HostSession
    time: str
    quote: str


@dataclass(frozen=True)
class SessionGround:
    """The sessions, and the repository of today that their lessons are held to."""

    project: Project
    material: Material
    conversations: Sequence[Conversation]

    @cached_property
    def folders(self) -> set[str]:
        inner = set(map(roles.folder, self.material.history.files))
        return {folder[:-1] for path in inner for folder in roles.folders(f"{path}x")}

    @cached_property
    def tasks(self) -> TaskCatalogue:
        return TaskCatalogue(self.material.history.files, self.material.snapshot.text)

    @cached_property
    def set_up(self) -> str:
        """The names and texts of the files at the root that are not prose."""
        names = [p for p in self.material.history.files if "/" not in p and not p.endswith(".md")]
        wanted = (name for name in names if not re.search(r"lock|\.sum$", name))
        return "\n".join([*names, *self.material.snapshot.read(wanted).values()]).lower()

    @cached_property
    def instructions(self) -> str:
        return "\n".join(d.text for expert in self.material.experts for d in expert.documents)

    def tracks(self, path: str) -> bool:
        return path in self.material.history.files or path.rstrip("/") in self.folders

    def uses(self, program: str) -> bool:
        """Whether it is one of the project's tools, and not just one machine's."""
        return bool(re.search(rf"(?<![\w-]){re.escape(program.lower())}(?:file)?\b", self.set_up))

    def task_of(self, command: str) -> str:
        """The name of the root's task that the command calls, if there is one."""
        calls = (call for simple in simple_commands(command) for call in task_calls(simple))
        return next((c.name.text for c in calls if self.tasks.task(c.runner, "", c.name.text)), "")

    def portable(self, text: str, session: HostSession) -> str:
        return portable(self.project, session, text)

    def lesson(
        self, key: str, text: str, why: str, seen: Iterable[Sighting], rank: float, **more: Any
    ) -> Candidate:
        """It quotes the latest sessions, once each."""
        every = sorted(seen, key=lambda sighting: (sighting.time, sighting.session.id))
        latest = list({sighting.session.id: sighting for sighting in every}.values())
        quotes = (
            f"{time[:10]}, session {session.id[:8]}: {mask(self.portable(quote, session))}"
            for session, time, quote in latest[::-1][:_QUOTES]
        )
        return Candidate(
            more.pop("kind", "add"),
            ORIGIN,
            key,
            one_line(mask(self.portable(text, latest[-1].session))),
            one_line(mask(self.portable(why, latest[-1].session))),
            confidence=round(
                min(weights.MOST_HEARD, rank + weights.SESSION * (len(latest) - 1)), 2
            ),
            evidence=tuple(Evidence(shorten(quote, 500)) for quote in quotes),
            support=f"seen {count(len(every), 'time')} in {count(len(latest), 'session')}",
            subjects=tuple(map(mask, more.pop("subjects", ()))),
            checked=True,
            is_mined=False,
            **more,
        )


def portable(project: Project, session: HostSession, text: str) -> str:
    """Without this machine's paths, which mean nothing to a teammate."""
    text = _whole(session.root).sub(".", text)
    return _ANY_HOME.sub("~", _whole(project.places.home).sub("~", text))


def sessions_in(seen: Iterable[Sighting]) -> int:
    return len({sighting.session.id for sighting in seen})


def in_sessions(seen: Iterable[Sighting]) -> str:
    return f"in {count(sessions_in(seen), 'session')}"


@lru_cache(maxsize=8)
def _whole(folder: Path) -> re.Pattern[str]:
    is_top = folder == folder.parent
    return re.compile("(?!)" if is_top else rf"{re.escape(str(folder))}(?![\w-]|\.\w)")
