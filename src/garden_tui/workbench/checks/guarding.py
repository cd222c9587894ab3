"""The guard: holds direct edits of the expertise to the curator's rules."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from garden_tui.errors import BadFile, Finding, Refusal
from garden_tui.expertise.discovery import EXPERTISE_FILE, READERS, assemble, is_instructions
from garden_tui.expertise.model import Document, Kind
from garden_tui.history.search import INDEX, listing
from garden_tui.learning.checks import revision
from garden_tui.store import files
from garden_tui.workbench.bench import Workbench

TRAILER = "Expertise-Reason"
_HAS_TRAILER = re.compile(rf"^{TRAILER}:[ \t]*\S", re.M | re.I)

Read = Callable[[Path], str | None]


def guard(
    bench: Workbench, since: str = "HEAD", staged: bool = False, message: str = ""
) -> list[Finding]:
    """Compare the working tree, or the index, with `since`. `message` is the coming commit's."""
    git, root = bench.git, bench.places.root
    if bench.places.git_dir is None:
        raise Refusal(f"{root} is not in a git repository")
    base = git.resolve(since)
    if base is None and since != "HEAD":  # before the first commit, everything is new
        raise Refusal(f"no commit is named {since}")
    before = _Tree(bench, base)
    after: _Tree | _Disk = _Tree(bench, INDEX) if staged else _Disk(bench)
    kinds = before.kinds | after.kinds
    findings = _check(kinds, before.read, after.read)
    excusing = [
        (revision.EXCUSABLE, _steps_with_a_trailer(bench, base, after, message)),
        ((*revision.EXCUSABLE, "undated-entry"), _journalled_steps(bench)),
    ]
    for codes, steps in excusing:
        if any(finding.code in codes for finding in findings):
            excused = {_key(f) for step in steps for f in _check(kinds, *step) if f.code in codes}
            findings = [finding for finding in findings if _key(finding) not in excused]
    # People rewrite their instructions freely, so there the rules only warn.
    return [
        revision.softened(f) if kinds[f.file] == "instructions" else f
        for f in findings
        if kinds[f.file] != "instructions" or f.code != "undated-entry"
    ]


def _key(finding: Finding) -> tuple[str, Path, str]:
    return finding.code, finding.file, finding.subject


def _check(kinds: dict[Path, Kind], before: Read, after: Read) -> list[Finding]:
    texts = ((path, before(path) or "", after(path) or "") for path in sorted(kinds))
    return revision.check(
        [
            (READERS[kinds[path]](path, old), READERS[kinds[path]](path, new))
            for path, old, new in texts
            if old != new
        ]
    )


def _steps_with_a_trailer(
    bench: Workbench, base: str | None, after: "_Tree | _Disk", message: str
) -> Iterator[tuple[Read, Read]]:
    """The parts of the way from `base` that came with a reason, each as its before and after."""
    head = bench.git.resolve("HEAD")
    if _HAS_TRAILER.search(message):
        yield _Tree(bench, head).read, after.read
    if base and head:
        tips = filter(None, (head, bench.git.resolve("MERGE_HEAD")))
        for row in bench.git.stream("log", "-z", "--format=%H %P%n%B", f"^{base}", *tips, "--"):
            sha, *parents = row.partition("\n")[0].split()
            if parents and _HAS_TRAILER.search(row):
                yield _Tree(bench, parents[0]).read, _Tree(bench, sha).read


def _journalled_steps(bench: Workbench) -> Iterator[tuple[Read, Read]]:
    for record in bench.journal.records():
        if record.reason and record.state == "applied":
            steps = bench.journal.steps(record.id)
            yield {s.path: s.before for s in steps}.get, {s.path: s.after for s in steps}.get


def _kinds(paths: Iterable[Path], root: Path, read: Read) -> dict[Path, Kind]:
    """How to read each guarded file. An expert's agents and commands hold its workflows."""

    def load(path: Path, kind: Kind) -> Document:
        return Document(path, (read(path) or "") if kind == "embedded" else "")

    kinds: dict[Path, Kind] = {}
    for expert in assemble(paths, root, load):
        kinds |= dict.fromkeys(expert.team, "embedded")
        kinds |= {document.path: expert.kind for document in expert.documents}
    return kinds


class _Tree:
    """The files of a commit, or of the index."""

    def __init__(self, bench: Workbench, commit: str | None) -> None:
        self._root = root = bench.places.root
        listed = {} if commit is None else listing(bench.git, commit)
        wanted = {name: blob for name, blob in listed.items() if _may_be_guarded(name)}
        texts = bench.git.blobs(list(wanted.values()), files.MAX_BYTES)
        self._texts = {root / name: texts.get(blob) for name, blob in wanted.items()}

    @property
    def kinds(self) -> dict[Path, Kind]:
        return _kinds(self._texts, self._root, self.read)

    def read(self, path: Path) -> str | None:
        return self._texts.get(path)


class _Disk:
    def __init__(self, bench: Workbench) -> None:
        self._bench = bench

    @property
    def kinds(self) -> dict[Path, Kind]:
        paths = (path for expert in self._bench.experts() for path in expert.files)
        return _kinds(paths, self._bench.places.root, self.read)

    def read(self, path: Path) -> str | None:
        with suppress(BadFile):  # `doctor` reports it
            return files.read(path)
        return None


def _may_be_guarded(name: str) -> bool:
    in_claude = "/.claude/" in f"/{name}" and name.endswith((".md", f"/{EXPERTISE_FILE}"))
    return in_claude or (name.endswith(".md") and is_instructions(Path(name)))
