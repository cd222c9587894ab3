"""Holds a diff to the checks that a diff can show, for pre-commit and CI."""

from collections.abc import Iterator, Sequence

from garden_tui.errors import Refusal
from garden_tui.findings import Finding
from garden_tui.git import roles, since
from garden_tui.git.checkout import changes_since
from garden_tui.git.commits import FileChange, changes_between
from garden_tui.git.process import INDEX
from garden_tui.project import Project
from garden_tui.queue.check import ChangeWith, NeverEdit
from garden_tui.rules import agreed
from garden_tui.rules.agreed import Agreement
from garden_tui.rules.replay import Companions
from garden_tui.store import team_files
from garden_tui.text import globs


def check_diff(project: Project, revision: str = "HEAD", staged: bool = False) -> list[Finding]:
    """From where HEAD left the revision, to the working tree or the index."""
    git, root = project.git, project.places.root
    if project.places.git_dir is None:
        raise Refusal(f"{root} is not in a git repository")
    agreements, faults = agreed.read(root)
    changes: Sequence[FileChange] = ()
    if revision != "HEAD" or git.resolve(revision):  # the first commit brings all that there is
        base = (
            git.head() if revision == "HEAD" else since.fork_point(git, project.history(), revision)
        )
        changes = changes_between(git, base, INDEX) if staged else changes_since(git, base)
    found = [f for agreement in agreements.values() for f in _breaches(project, agreement, changes)]
    return [*sorted(found, key=lambda finding: finding.file), *team_files.findings(faults)]


def _breaches(
    project: Project, agreement: Agreement, changes: Sequence[FileChange]
) -> Iterator[Finding]:
    check, root, source = agreement.check, project.places.root, f"The rule is in {agreement.file}"
    if isinstance(check, ChangeWith) and not (companions := Companions(check)).are_changed(changes):
        also = " or ".join(check.also)
        for path in companions.triggers(changes)[:1]:
            message = f"goes with a change to {also}, and there is none. {source}"
            yield Finding("warning", "change-with", root / path, None, message, also)
    if isinstance(check, NeverEdit):
        edited = globs.matching(check.paths, (c.path for c in changes if c.status in "AM"))
        # A diff cannot tell who wrote a file. With its source changed too, the generator may have.
        has_company = len(edited) < len(changes)
        advice = f": make sure that `{check.generator}` wrote it" if check.generator else ""
        message = f"is not to be edited by hand{advice}. {source}"
        for path in edited:
            is_lock = roles.role(path) == "lock" and not roles.is_under(path, roles.VENDORED)
            is_in_doubt = has_company and (check.generator or is_lock)
            yield Finding(
                "note" if is_in_doubt else "error", "never-edit", root / path, None, message, path
            )
