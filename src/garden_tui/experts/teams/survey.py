"""What a repository shows about one domain: its files, its habits, and where its changes go."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from garden_tui.git import roles
from garden_tui.git.cochange import Traces, in_last_names, union
from garden_tui.git.commits import Commit
from garden_tui.git.kinds import is_fix
from garden_tui.text.secrets import mask
from garden_tui.text.wording import count, one_line, shorten
from garden_tui.text.words import terms

_PRIMARY = 6
_OPENING_COMMENT = re.compile(
    r'''\A(?:#!.*\n)?\s*(?:"""|/\*+|//[/!]?|#+|--)'''
    r"""(?:[\s*]|@\w+)*([A-Z][^\n"]{8,})"""
)
# A licence says nothing of the file, and a name that a comment cites may be long gone.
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


def named_after(domain: str, paths: Sequence[str], commits: Sequence[Commit]) -> list[str]:
    """The files that have the domain in their path, or else in the subjects of their commits."""
    name = set(terms(domain.lower()))
    own = [p for p in paths if roles.role(p) not in ("lock", "asset") and ".claude/" not in p]
    if not name:
        return []
    about = (commit for commit in commits if name <= set(terms(commit.subject)))
    touched = Counter(change.path for commit in about for change in commit.changes)
    often = max(touched.values(), default=0) / 3
    named = [p for p in own if name <= set(terms(p.removesuffix(roles.extension(p))))]
    return named or [p for p in own if touched[p] > often]


def survey(
    own: Sequence[str], paths: Sequence[str], commits: Sequence[Commit], read: Callable[[str], str]
) -> Survey:
    """`own` are the domain's files, among all the project's `paths`."""
    if not own:
        return Survey()
    inside, present = set(own), frozenset(paths)
    traces = Traces(in_last_names(commits[::-1]), present)
    work = list(traces.newest_first(union(traces.changed[path] for path in own)))
    touches = [present.intersection(trace.paths) for trace in work]
    times = {path: traces.changed[path].bit_count() for path in own}
    main = [path for path in own if roles.role(path) == "code"] or own
    primary = sorted(main, key=lambda path: (-times[path], path.count("/"), path))[:_PRIMARY]
    fixes = sum(is_fix(trace.commit.subject) for trace in work)
    history = f", changed by {count(len(work), 'recent commit')} ({count(fixes, 'fix', 'fixes')})"
    return Survey(
        _scope(own, paths),
        count(len(own), "file") + (history if work else ""),
        tuple((path, _purpose(path, read(path))) for path in primary),
        tuple(_conventions(main, inside, touches)),
        tuple(_usage(path, traces, len(work)) for path in primary[:4] if times[path]),
        any(roles.role(path) != "docs" for path in own),
    )


def _scope(own: Sequence[str], paths: Sequence[str]) -> tuple[str, ...]:
    """The outermost folders that hold nothing else, and the files that are left."""
    shared = {folder for path in set(paths) - set(own) for folder in roles.folders(path)}
    homes = {p: next((f for f in roles.folders(p) if f not in shared), p) for p in own}
    places = Counter(homes.values())
    with_code = {home for path, home in homes.items() if roles.role(path) == "code"}
    return tuple(sorted(places, key=lambda place: (place not in with_code, -places[place]))[:8])


def _purpose(path: str, text: str) -> str:
    comment = _OPENING_COMMENT.match(text[:2000].lstrip("\ufeff"))
    if comment and not _NO_PURPOSE.search(words := comment[1].rstrip(" */\r").partition(". ")[0]):
        return shorten(mask(words), 120)
    if names := list(dict.fromkeys(_DEFINITION.findall(text))):
        return f"Defines {', '.join(names[:4])}" + (" and more" if len(names) > 4 else "")
    return f"{count(len(text.splitlines()), 'line')} of {roles.role(path)}"


def _conventions(
    main: Sequence[str], inside: set[str], touches: Sequence[frozenset[str]]
) -> Iterator[tuple[str, str]]:
    endings = Counter(re.sub(r"^.*(?=[._-][^._-]+\.\w+$)|^[^.]*", "", roles.name(p)) for p in main)
    for ending, times in endings.most_common(1):
        if len(re.findall("[._-]", ending)) > 1 and times >= max(2, 0.6 * len(main)):
            yield "File names", f"{times} of {len(main)} main files end in `*{one_line(ending)}`"
    tests = [{roles.folder(p) for p in files if roles.is_test(p)} for files in touches]
    for folder, _ in Counter(f for some in tests for f in sorted(some) if f).most_common(1):
        if not all(map(roles.is_test, inside)):
            share = f"{sum(map(bool, tests))} of {count(len(touches), 'commit')}"
            yield "Tests", f"{share} also changed tests, most often in {folder}"
    outside = (p for files in touches for p in sorted(files - inside) if not roles.is_test(p))
    for path, times in Counter(outside).most_common(2):
        if times >= max(2, len(touches) / 3):
            yield (
                f"Goes with {roles.name(path)}",
                f"{times} of {len(touches)} commits also changed {path}",
            )


def _usage(path: str, traces: Traces, commits: int) -> FileUse:
    changes, others = traces.changed[path].bit_count(), traces.companions(path).most_common()
    usual = [other for other, n in others if other in traces.files and n >= max(2, changes / 2)]
    return FileUse(path, tuple(usual[:2]), f"{changes} of {count(commits, 'commit')}")
