"""The guard: holds direct edits of the expertise, by people or models, to the curator's rules."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from garden_tui.errors import Refusal
from garden_tui.experts import revised
from garden_tui.experts.comparison import Read, compare, guarded
from garden_tui.experts.discovery import READERS, own_experts
from garden_tui.experts.model import ExpertKind
from garden_tui.findings import Finding
from garden_tui.git.process import INDEX
from garden_tui.host.instructions import placement
from garden_tui.places import EXPERTISE_FILE, is_instructions
from garden_tui.project import Project
from garden_tui.review.commit import TRAILER
from garden_tui.store import files, team_files

_HAS_TRAILER = re.compile(rf"^{TRAILER}:[ \t]*\S", re.M | re.I)

_EXCUSABLE = ("protected-edit", "removed-entry", "reversed-entry")


class _Tree(NamedTuple):
    paths: list[Path]
    read: Read


def check_edits(
    project: Project, since: str = "HEAD", staged: bool = False, message: str = ""
) -> list[Finding]:
    """Compare the working tree, or the index, with `since`. `message` is the coming commit's."""
    git, root = project.git, project.places.root
    if project.places.git_dir is None:
        raise Refusal(f"{root} is not in a git repository")
    base = git.resolve(since)
    if base is None and since != "HEAD":  # before the first commit, everything is new
        raise Refusal(f"no commit is named {since}")
    before = _committed(project, base)
    after = _committed(project, INDEX) if staged else _on_disk(project)
    kinds = guarded(before.paths, root, before.read) | guarded(after.paths, root, after.read)
    if not staged:  # what a sparse checkout leaves out was not removed
        left_out = project.door.safeguards.absentees().sparse
        kinds = {path: kind for path, kind in kinds.items() if path not in left_out}
    findings, unstaged = compare(kinds, before.read, after.read), set()
    index = git.files(INDEX) if staged and findings else None
    for finding, record in _recorded(project, findings, kinds, base, before):
        if index is None or project.places.relative(record) in index:
            findings = [other for other in findings if other != finding]
        elif not placement.is_ignored(project, record):
            unstaged.add(record)
    excusing = [
        (_EXCUSABLE, _steps_with_a_trailer(project, base, after, message)),
        ((*_EXCUSABLE, "undated-entry"), _journalled_steps(project)),
    ]
    for codes, steps in excusing:
        if any(finding.code in codes for finding in findings):
            excused = {_key(f) for step in steps for f in compare(kinds, *step) if f.code in codes}
            findings = [finding for finding in findings if _key(finding) not in excused]
    return [*findings, *map(_unstaged, sorted(unstaged))]


def _recorded(
    project: Project,
    findings: list[Finding],
    kinds: dict[Path, ExpertKind],
    base: str | None,
    before: _Tree,
) -> Iterator[tuple[Finding, Path]]:
    """Only a record that is new since `base` counts, so that none is good for a second removal."""
    revisions = team_files.read_all(project.places.root, revised.KIND, revised.Revised)[0]
    old = project.git.files(base) if base and revisions and findings else {}
    new = {path: r for path, r in revisions.items() if project.places.relative(path) not in old}
    read = cache(lambda path: READERS[kinds[path]](path, before.read(path) or ""))
    for finding in (f for f in findings if new and f.code != "invalid-yaml"):
        entry = next((e for e in read(finding.file).entries if e.id == finding.subject), None)
        name = project.places.relative(finding.file)
        for path, revision in new.items():
            if any(change.excuses(finding, name, entry) for change in revision.changed):
                yield finding, path


def _unstaged(record: Path) -> Finding:
    message = "not staged, and your team's guard needs it to pass this commit: `git add` it"
    return Finding("warning", "unstaged-record", record, None, message)


def _key(finding: Finding) -> tuple[str, Path, str]:
    return finding.code, finding.file, finding.subject


def _steps_with_a_trailer(
    project: Project, base: str | None, after: _Tree, message: str
) -> Iterator[tuple[Read, Read]]:
    """The before and after of each commit since `base` that has the trailer, or is about to."""
    head = project.git.resolve("HEAD")
    if _HAS_TRAILER.search(message):
        yield _committed(project, head).read, after.read
    if base and head:
        tips = filter(None, (head, project.git.resolve("MERGE_HEAD")))
        for row in project.git.stream("log", "-z", "--format=%H %P%n%B", f"^{base}", *tips, "--"):
            sha, *parents = row.partition("\n")[0].split()
            if parents and _HAS_TRAILER.search(row):
                yield _committed(project, parents[0]).read, _committed(project, sha).read


def _journalled_steps(project: Project) -> Iterator[tuple[Read, Read]]:
    for record in project.journal.records():
        if record.reason and record.state == "applied":
            steps = project.journal.steps(record.id)
            yield {s.path: s.before for s in steps}.get, {s.path: s.after for s in steps}.get


def _committed(project: Project, commit: str | None) -> _Tree:
    """The files of a commit, or of the index."""
    listed = {} if commit is None else project.git.files(commit, regular_only=True)
    wanted = {name: blob for name, blob in listed.items() if _may_be_guarded(name)}
    blobs = project.git.blobs(list(wanted.values()), files.MAX_BYTES)
    texts = {project.places.root / name: blobs.get(blob) for name, blob in wanted.items()}
    return _Tree(list(texts), texts.get)


def _on_disk(project: Project) -> _Tree:
    paths = [path for expert in own_experts(project) for path in expert.files]
    return _Tree(paths, files.read_if_possible)


def _may_be_guarded(name: str) -> bool:
    in_claude = "/.claude/" in f"/{name}" and name.endswith((".md", f"/{EXPERTISE_FILE}"))
    return in_claude or (name.endswith(".md") and is_instructions(Path(name)))
