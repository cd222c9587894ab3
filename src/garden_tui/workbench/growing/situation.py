"""Gathers what suggestions rest on. It reads only the latest commits, so it is quick anywhere."""

import heapq
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from garden_tui.errors import BadFile, Refusal
from garden_tui.garden import agent as agents
from garden_tui.garden import frontmatter
from garden_tui.growth import stack
from garden_tui.growth.suggestions.situation import Learning, Situation, Work
from garden_tui.history.commits import recent_commits
from garden_tui.history.contents import Contents, Snapshot
from garden_tui.learning import roles
from garden_tui.learning.delta import Evidence
from garden_tui.learning.traces import BULK, is_ordinary
from garden_tui.store import files
from garden_tui.text.lines import lines_of
from garden_tui.text.secrets import mask
from garden_tui.text.wording import shorten, slug
from garden_tui.transcripts.sessions import find_sessions
from garden_tui.workbench.bench import Workbench
from garden_tui.workbench.growing import library
from garden_tui.workbench.growing.stack import project_files
from garden_tui.workbench.loop import queueing, transcripts

_COMMITS = 100
_DIFFS = 25
_WRITE_UPS = 200
_LARGEST = 200_000


def gather(bench: Workbench) -> Situation:
    paths = project_files(bench)
    sessions = [_modified(session.files[0]) for session in find_sessions(bench.places)]

    def sessions_with(agent: agents.Agent) -> int:
        since = _modified(agent.path)
        return sum(time >= since for time in sessions)

    return Situation(
        project=bench.places.main_checkout.name,
        agents=bench.roster().agents,
        catalogue=library.catalogue(bench),
        stack=stack.detect(bench.places.root, paths),
        work=list(_work(bench, frozenset(paths))),
        learnings=[*_write_ups(bench, paths), *_lessons(bench)],
        calls={name: usage.calls for name, usage in transcripts.usage(bench).items()},
        sessions_with=sessions_with,
    )


def _modified(path: Path) -> float:
    with suppress(OSError):
        return os.stat(path).st_mtime
    return 0.0


def _work(bench: Workbench, present: frozenset[str]) -> Iterator[Work]:
    """What is not committed yet, then the commits. Without a history there is none."""
    with suppress(Refusal):
        commits = list(filter(is_ordinary, recent_commits(bench.git, _COMMITS)))
        contents = Contents(bench.git)
        if edits := _uncommitted(bench.places.root, present, contents.at(bench.git.head())):
            yield Work(Evidence("not committed yet"), tuple(edits), _code(edits.items()))
        latest = [commit.sha for commit in commits[:_DIFFS]]
        patches = dict(zip(latest, contents.patches(latest), strict=True))
        for commit in commits:
            yield Work(
                Evidence(_note(commit.subject), commit.sha),
                tuple(change.path for change in commit.changes if change.path in present),
                _code((hunk.path, hunk.added) for hunk in patches.get(commit.sha, ())),
            )


def _uncommitted(root: Path, present: frozenset[str], head: Snapshot) -> dict[str, list[str]]:
    """The new lines of the files saved last. `git diff` could run a repository's own filter."""
    saved_last = heapq.nlargest(BULK, sorted(present), key=lambda path: _modified(root / path))
    committed, edits = head.read(saved_last), {}
    for path in (path for path in saved_last if not os.path.islink(root / path)):
        with suppress(BadFile):
            old, text = set(lines_of(committed.get(path, ""))), files.read(root / path, _LARGEST)
            if text and "\0" not in text and (new := [n for n in lines_of(text) if n not in old]):
                edits[path] = new
    return edits


def _code(added: Iterable[tuple[str, Sequence[str]]]) -> str:
    code = (lines for path, lines in added if roles.role(path) == "code")
    return "\n".join(line[:200] for lines in code for line in lines[:500])


def _write_ups(bench: Workbench, paths: list[str]) -> Iterator[Learning]:
    root = bench.places.root
    found = [p for p in paths if p.startswith("docs/solutions/") and p.endswith(".md")]
    for path in sorted(found, key=lambda path: -_modified(root / path))[:_WRITE_UPS]:
        with suppress(BadFile):
            keys = frontmatter.parse(files.read(root / path) or "").keys
            title = str(keys.get("title") or slug(Path(path).stem, " "))
            tags = map(slug, (*agents.words(keys.get("tags")), *path.split("/")[2:-1]))
            yield Learning(
                Evidence(_note(title), path=path), tuple(dict.fromkeys(filter(None, tags)))
            )


def _lessons(bench: Workbench) -> Iterator[Learning]:
    """Those that a person accepted, or that a session has just submitted."""
    for item in reversed(queueing.items(bench)):
        delta = item.delta
        is_fresh = item.status == "pending" and delta.origin == "proposal"
        is_written_up = any(path.startswith("docs/solutions/") for path in delta.paths)
        if delta.kind == "add" and (is_fresh or item.status == "accepted") and not is_written_up:
            yield Learning(Evidence(_note(delta.text)))


def _note(text: str) -> str:
    return shorten(mask(text), 200)
