"""A task, and the file that defines it."""

from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Literal, NamedTuple

Runner = Literal["npm", "make", "just", "mise", "task", "rake", "compose"]
"""`npm` stands for all that run package scripts. The tasks of `compose` are its services."""


@dataclass(frozen=True)
class Task:
    name: str
    """A `*` stands for any text, as in a pattern rule."""
    script: str = ""
    needs: tuple[str, ...] = ()
    """The tasks that its runner starts with it."""
    aliases: tuple[str, ...] = ()
    outputs: tuple[str, ...] = ()
    """The files that it declares that it makes."""

    def answers_to(self, name: str) -> bool:
        return any(n == name or fnmatchcase(name, n) for n in (self.name, *self.aliases))


class Include(NamedTuple):
    patterns: tuple[str, ...]
    """Where it may be, from the folder of the file that includes it."""
    prefix: str = ""
    """What stands before the names of its tasks."""
    is_optional: bool = False


@dataclass(frozen=True)
class Manifest:
    tasks: tuple[Task, ...] = ()
    includes: tuple[Include, ...] = ()
    package: str = ""
    dependencies: frozenset[str] = frozenset()

    def task(self, name: str) -> Task | None:
        return next((task for task in self.tasks if task.answers_to(name)), None)


UNKNOWN = Manifest((Task("*"),))
"""What cannot be read may define anything."""
