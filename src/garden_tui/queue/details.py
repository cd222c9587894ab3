"""What each sort of delta needs beyond its words. Code tells the sorts apart by these types.

They are stored as JSON, tagged with the class name. To rename a class or a field, add a migration.
"""

from dataclasses import dataclass
from typing import Literal

from msgspec import Struct

from garden_tui.findings import Code
from garden_tui.git.rules import Rule
from garden_tui.places import Scope


@dataclass(frozen=True)
class Evidence:
    note: str = ""
    commit: str | None = None
    path: str | None = None
    quote: str | None = None
    """Words that were found in the commit, or else in the file at HEAD."""


class _Tagged(Struct, frozen=True, tag=True):
    pass


class LinkedFiles(_Tagged, frozen=True):
    """A lesson about files that change together, which later commits can keep or break."""

    rules: tuple[Rule, ...]
    miner: str = ""
    """The miner that first proposed it, if the delta has another origin."""


class Convention(_Tagged, frozen=True):
    habit: str


class Migration(_Tagged, frozen=True):
    old: str
    new: str
    extensions: tuple[str, ...]
    folder: str = ""
    """Where it holds, with a closing slash; empty for everywhere."""


class Correction(_Tagged, frozen=True):
    """A repair as the first release stored it. It is still accepted, but no longer made."""

    cited: dict[str, str]
    """From each old name to its new one, or to "" if it is gone."""
    grants: tuple[str, ...] = ()
    """The files of the agents that grant such a name as a tool."""


@dataclass(frozen=True)
class FalseName:
    """Words that are false in one file, with what it takes to find them after lines have moved."""

    file: str
    words: str
    now: str
    """The words to put in their place. Empty if the thing is gone."""
    lines: tuple[str, ...]
    """Every line that held the words, false there or not."""
    places: tuple[tuple[int, int, int], ...]
    """Each false one: its line's number then, its index in `lines`, and which on that line."""
    needs_a_person: bool = False


class Repair(_Tagged, frozen=True):
    """Mends all the claims that one cause made false."""

    names: tuple[FalseName, ...]


class Principle(_Tagged, frozen=True):
    """Puts the delta's text in place of its entries."""


class KeepBoth(_Tagged, frozen=True):
    """Settles a file's merge conflicts by keeping the entries of both sides."""

    file: str


class HoldLine(_Tagged, frozen=True):
    """Gives the delta's check to a line that is already written."""

    file: str
    text: str
    since: str = ""
    """When the line was written, in UTC."""


class AgentFix(_Tagged, frozen=True):
    agent: str
    """The agent's file."""
    code: Code


class PartFix(_Tagged, frozen=True):
    """Mends one fault of a part. It holds no line, since lines move while it waits."""

    kind: str
    name: str
    code: Code
    file: str
    """The file that has the fault."""
    subject: str


@dataclass(frozen=True)
class Wording:
    """A one-sentence description that says when to call the agent, and what it must check."""

    description: str
    checks: tuple[str, ...]


@dataclass(frozen=True)
class Brief:
    """What a new agent is made from."""

    name: str
    project: str
    subject: str
    source: Literal["dynamic", "custom"]
    wording: Wording
    evidence: tuple[Evidence, ...]
    paths: tuple[str, ...] = ()
    tech_stack: tuple[str, ...] = ()


class AddAgent(_Tagged, frozen=True):
    name: str
    library: str


class CreateAgent(_Tagged, frozen=True):
    name: str
    brief: Brief
    worded: bool = False
    """Whether a model has worded it."""
    scope: Scope = "user"
    """Where it goes. An item that was stored without one promised the user's own garden."""


class UpdateAgent(_Tagged, frozen=True):
    name: str
    scope: Scope


class FollowBase(_Tagged, frozen=True):
    """Carries the changes of an agent's base over to it."""

    name: str
    scope: Scope


class AgentNote(_Tagged, frozen=True):
    """What a person said about an agent's work, to be written into its prompt."""

    name: str
    day: str
    quotation: str
    finding: str = ""
    """What the agent had reported, if that is known."""
    task: str = ""


class CallInReviews(_Tagged, frozen=True):
    name: str
    scope: Scope


class SwitchOff(_Tagged, frozen=True):
    name: str
    """The first of `names`."""
    names: tuple[str, ...]


class SwitchOffPart(_Tagged, frozen=True):
    name: str
    kind: str


class MoveSection(_Tagged, frozen=True):
    """Moves a section of an instruction file into a rule that waits for one folder."""

    name: str
    """The section's title."""
    file: str
    folder: str


class DeferImport(_Tagged, frozen=True):
    """Turns the `@` import of an expert into a pointer, in a rule that waits for some paths."""

    name: str
    """The expert's domain."""
    file: str
    paths: tuple[str, ...]


Saving = SwitchOff | SwitchOffPart | MoveSection | DeferImport
Suggestion = AddAgent | CreateAgent | UpdateAgent | FollowBase | CallInReviews | Saving
"""A change to the garden, and not to an expert."""
Details = (
    LinkedFiles
    | Convention
    | Migration
    | Correction
    | Repair
    | Principle
    | KeepBoth
    | HoldLine
    | AgentFix
    | PartFix
    | AgentNote
    | Suggestion
)
