"""Everything that the reflector may look at."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from garden_tui.experts.model import Expert
from garden_tui.git.cochange import Traces, in_last_names, last_names
from garden_tui.git.commits import Commit, History
from garden_tui.git.contents import Patch, Snapshot
from garden_tui.learning import weights
from garden_tui.learning.model.advice import Adviser
from garden_tui.learning.tree.generated.generators import Generators
from garden_tui.queue.delta import Delta
from garden_tui.queue.items import Item
from garden_tui.tasks.catalogue import TaskCatalogue
from garden_tui.tasks.ci import Job, gating_jobs


@dataclass(frozen=True)
class Material:
    history: History
    snapshot: Snapshot
    """The files at the history's head."""
    experts: Sequence[Expert] = ()
    """Instructions included."""
    ready_made: Sequence[Delta] = ()
    """From other sources. One without a `domain` is given the one that `target_of` names."""
    target_of: Callable[[Delta], str] = lambda delta: ""
    """Where a lesson lands."""
    adviser: Adviser | None = None
    verdicts: Sequence[Item] = ()
    """What a person decided about earlier proposals."""
    checked_since: Mapping[str, str] = field(default_factory=dict)
    """By the id of each entry that has a check, when it got it."""
    overruled: frozenset[str] = frozenset()
    """The marks of the proposals that a model has dropped or rewritten in an earlier run."""
    domain: str | None = None
    """Propose only for this expert."""
    only: frozenset[str] | None = None
    """Mine only these commits."""
    private: Sequence[Expert] = ()
    """The other instructions that Claude loads here, such as the user's own. No model sees them."""
    notes: list[str] = field(default_factory=list, compare=False)
    """What could not be read. It grows as the parts below are used."""

    def patches(self, commits: Sequence[Commit]) -> list[Patch]:
        """One call for many commits costs little more than a call for one."""
        contents = self.snapshot.contents
        contents.patches([c.sha for c in sorted(commits, key=lambda commit: -commit.time)])
        return contents.patches([commit.sha for commit in commits])

    @cached_property
    def tasks(self) -> TaskCatalogue:
        return TaskCatalogue(self.snapshot.blobs, self.snapshot.text)

    @cached_property
    def jobs(self) -> list[Job]:
        """Those of CI that can fail a change."""
        return gating_jobs(self.snapshot.blobs, self.snapshot.read, self.notes)

    @cached_property
    def generators(self) -> Generators:
        return Generators(self.snapshot, self.tasks, self.jobs)

    @cached_property
    def moves(self) -> dict[str, str]:
        """What each file that was renamed is called today."""
        names = last_names(self.history.commits[-weights.WINDOW :])
        return {old: new for old, new in names.items() if old not in self.history.files}

    @cached_property
    def traces(self) -> Traces:
        every = in_last_names(self.history.commits[-weights.WINDOW :])
        wanted = (t for t in every if self.only is None or t.commit.sha in self.only)
        return Traces(wanted, self.history.files)
