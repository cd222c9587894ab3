"""What a repository shows about one domain: its files, its habits, and where its changes go."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from garden_tui.errors import Refusal
from garden_tui.git import roles
from garden_tui.git.checkout import working_files
from garden_tui.git.cochange import Traces, in_last_names, union
from garden_tui.git.commits import recent_commits
from garden_tui.git.kinds import is_fix
from garden_tui.project import Project
from garden_tui.store import files
from garden_tui.text.globs import matching
from garden_tui.text.secrets import mask
from garden_tui.text.wording import count, one_line, shorten
from garden_tui.text.words import terms

_COMMITS = 1000
_PRIMARY = 6
_OPENING_COMMENT = re.compile(
    r'''\A(?:#!.*\n)?\s*(?:"""|/\*|//[/!]?|#+|--)'''
    r"""(?:[\s*]|@\w+)*([A-Z][^\n"]{8,})"""
)
# A comment is no use as a purpose if it is a licence, or cites a name that may be out of date.
_NO_PURPOSE = re.compile(r"(?i)copyright|licen[sc]e|spdx|[`/_]|\(\)|\w\.\w")
_DEFINITION = re.compile(
    r"^(?:export (?:default )?|pub |public )?(?:async )?"
    r"(?:(?<=export )const|def|class|module|function|func|fn"
    r"|struct|interface|CREATE TABLE(?: IF NOT EXISTS)?)"
    r" ([A-Za-z]\w*)",
    re.M,
)


@dataclass(frozen=True)
class FileUse:
    file: str
    companions: tuple[str, ...]
    observed: str


@dataclass(frozen=True)
class Survey:
    scope: tuple[str, ...] = ()
    """Folders, each with its closing slash, and single files."""
    size: str = ""
    primary_files: tuple[tuple[str, str], ...] = ()
    """Each with its purpose."""
    conventions: tuple[tuple[str, str], ...] = ()
    """Each a name and a summary."""
    usage: tuple[FileUse, ...] = ()
    is_operational: bool = True
    """False for a domain of prose, in which there is nothing to run."""


def survey(project: Project, domain: str, globs: Sequence[str] = ()) -> Survey:
    """Of the files that `globs` match, or else of those that bear the domain's name."""
    root, commits = project.places.root, []
    paths = [p for p in working_files(project.git) if p.isprintable() and (root / p).is_file()]
    with suppress(Refusal):  # the files alone are enough
        commits = recent_commits(project.git, _COMMITS)
    traces = Traces(in_last_names(commits[::-1]), frozenset(paths))
    own = sorted(_matched(globs, paths) if globs else _named_after(domain, traces))
    if not own:
        return Survey()
    work = union(traces.changed[path] for path in own)
    times = traces.tally(work)
    main = [path for path in own if roles.role(path) == "code"] or own
    primary = sorted(main, key=lambda path: (-times[path], path.count("/"), path))[:_PRIMARY]
    fixes = count(sum(is_fix(commit.subject) for commit in traces.commits(work)), "fix", "fixes")
    history = f", changed by {count(work.bit_count(), 'recent commit')} ({fixes})"
    return Survey(
        _scope(own, paths),
        count(len(own), "file") + (history if work else ""),
        tuple((path, _purpose(root, path)) for path in primary),
        (*_naming(main), *_habits(set(own), traces, work)),
        tuple(_usage(path, traces, work.bit_count()) for path in primary[:4] if times[path]),
        any(roles.role(path) != "docs" for path in own),
    )


def _matched(globs: Sequence[str], paths: Sequence[str]) -> set[str]:
    for glob in (glob for glob in globs if not matching([glob], paths)):
        raise Refusal(f"no file matches {glob}; give paths from the project's root")
    return set(matching(globs, paths))


def _named_after(domain: str, traces: Traces) -> list[str]:
    """The files with the domain's words in their path, or else those that commits on it change."""
    own = [p for p in traces.files if roles.role(p) not in ("lock", "asset")]
    own, name = [p for p in own if ".claude/" not in p], set(terms(domain.lower()))
    about = (t for t in traces.ordinary if name and name <= set(terms(t.commit.subject)))
    touched = Counter(path for trace in about for path in trace.paths)
    often = max(touched.values(), default=0) / 3
    named = [p for p in own if name and name <= set(terms(p.removesuffix(roles.extension(p))))]
    return named or [p for p in own if touched[p] > often]


def _scope(own: Sequence[str], paths: Sequence[str]) -> tuple[str, ...]:
    """The outermost folders that hold nothing else, and the files that are left."""
    shared = {folder for path in set(paths) - set(own) for folder in roles.folders(path)}
    homes = {p: next((f for f in roles.folders(p) if f not in shared), p) for p in own}
    places = Counter(homes.values())
    with_code = {home for path, home in homes.items() if roles.role(path) == "code"}
    return tuple(sorted(places, key=lambda place: (place not in with_code, -places[place]))[:8])


def _purpose(root: Path, path: str) -> str:
    is_inside = (root / path).resolve().is_relative_to(root)
    text = files.read_if_possible(root / path) if is_inside else ""
    comment = _OPENING_COMMENT.match(text[:2000].lstrip("\ufeff"))
    if comment and not _NO_PURPOSE.search(words := comment[1].rstrip(" */\r").partition(". ")[0]):
        return shorten(mask(words), 120)
    if names := list(dict.fromkeys(_DEFINITION.findall(text))):
        return f"Defines {', '.join(names[:4])}" + (" and more" if len(names) > 4 else "")
    return f"{count(len(text.splitlines()), 'line')} of {roles.role(path)}"


def _naming(main: Sequence[str]) -> Iterator[tuple[str, str]]:
    endings = Counter(re.sub(r"^.*(?=[._-][^._-]+\.\w+$)|^[^.]*", "", roles.name(p)) for p in main)
    for ending, times in endings.most_common(1):
        if len(re.findall("[._-]", ending)) > 1 and times >= max(2, 0.6 * len(main)):
            yield "File names", f"{times} of {len(main)} main files end in `*{one_line(ending)}`"


def _habits(own: set[str], traces: Traces, work: int) -> Iterator[tuple[str, str]]:
    """What else changes in `work`, the commits to the domain's own files."""
    changed = [(p, n) for p, n in traces.tally(work).most_common() if p in traces.files]
    tests, total = [path for path, _ in changed if roles.is_test(path)], work.bit_count()
    folders = Counter(roles.folder(p) for p, n in changed if roles.is_test(p) for _ in range(n))
    if tests and not all(map(roles.is_test, own)) and (folder := folders.most_common(1)[0][0]):
        tested = work & union(traces.changed[path] for path in tests)
        share = f"{tested.bit_count()} of {count(total, 'commit')}"
        yield "Tests", f"{share} also changed tests, most often in {folder}"
    for path, times in [(p, n) for p, n in changed if p not in own and not roles.is_test(p)][:2]:
        if times >= max(2, total / 3):
            yield f"Goes with {roles.name(path)}", f"{times} of {total} commits also changed {path}"


def _usage(path: str, traces: Traces, commits: int) -> FileUse:
    changes, others = traces.changed[path].bit_count(), traces.companions(path).most_common()
    usual = [other for other, n in others if other in traces.files and n >= max(2, changes / 2)]
    return FileUse(path, tuple(usual[:2]), f"{changes} of {count(commits, 'commit')}")
