"""The checks that the team has agreed on: one file each, under `.claude/garden/checks/`."""

import hashlib
from pathlib import Path

import msgspec

from garden_tui.errors import BadFile, Refusal
from garden_tui.queue.check import ChangeWith, Check, NeverEdit, NeverRun, ensure_sound, kind_of
from garden_tui.store import team_files
from garden_tui.store.change import Draft
from garden_tui.text.wording import slug

KIND = "checks"


class Agreement(msgspec.Struct, frozen=True, omit_defaults=True):
    check: Check
    file: str
    """The file that states the rule, from the project's root."""
    text: str
    """The line, as it stood when the check was accepted."""
    since: str = ""
    """When the line was written, in UTC. Its record starts there; if empty, at the beginning."""

    @property
    def folder(self) -> str:
        """Where its file holds: `web` for `web/CLAUDE.md`. Empty for the whole project."""
        folder, is_in_claude, _ = f"/{self.file}".partition("/.claude/")
        holder, _, name = self.file.rpartition("/")
        is_folders_own = name in ("CLAUDE.md", "AGENTS.md", "CLAUDE.local.md")
        return folder[1:] if is_in_claude else holder * is_folders_own

    @property
    def paths(self) -> tuple[str, ...]:
        """The files whose edits it is about."""
        given = () if isinstance(self.check, NeverRun) else self.check.paths
        return given or (f"/{self.folder}/**" if self.folder else "*",)


def id_of(agreement: Agreement) -> str:
    """The same check has the same id wherever its line moves, and whoever accepts it."""
    folder = "" if getattr(agreement.check, "paths", ()) else agreement.folder
    return hashlib.sha256(msgspec.json.encode((agreement.check, folder))).hexdigest()[:8]


def subject_of(check: Check) -> str:
    """The command or path that a line which states it would name."""
    return check.paths[0] if isinstance(check, NeverEdit | ChangeWith) else check.command


def path_for(root: Path, agreement: Agreement) -> Path:
    name = slug(f"{kind_of(agreement.check)} {subject_of(agreement.check)}")
    return team_files.folder(root, KIND) / f"{name[:50].rstrip('-')}-{id_of(agreement)}.json"


def read(root: Path) -> tuple[dict[Path, Agreement], list[BadFile]]:
    """By file, and the files that could not be used."""
    found, faults = team_files.read_all(root, KIND, Agreement)
    for path, agreement in list(found.items()):
        try:
            ensure_sound(agreement.check)
        except Refusal as refusal:
            faults.append(BadFile(path, str(refusal)))
            del found[path]
    return found, faults


def write(draft: Draft, root: Path, agreement: Agreement) -> None:
    """Does nothing if the same check is there."""
    ensure_sound(agreement.check)
    path = path_for(root, agreement)
    if draft.read(path) is None:
        team_files.write(draft, path, agreement)
