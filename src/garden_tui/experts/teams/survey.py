"""What a repository shows about one domain: its files, its habits, and where its changes go."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from garden_tui.errors import Refusal
from garden_tui.git import roles
from garden_tui.git.checkout import working_files
from garden_tui.git.cochange import Traces, in_last_names, union
from garden_tui.git.commits import Commit, recent_commits
from garden_tui.git.kinds import is_ordinary, parse_subject
from garden_tui.project import Project
from garden_tui.store import files
from garden_tui.text.globs import matching
from garden_tui.text.secrets import mask
from garden_tui.text.wording import one_line, shorten
from garden_tui.text.words import terms, words

_COMMITS = 1000
_PRIMARY = 6
_SWEEP = 12
"""A commit of more files than this says nothing of which belong together."""
_FEWEST, _USUALLY = 5, 0.6
"""A habit is stated if this many commits show it, and this share of those that could."""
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
    companion: str
    observed: str


@dataclass(frozen=True)
class Survey:
    scope: tuple[str, ...] = ()
    """Folders, each with its closing slash, and single files."""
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
    traces = Traces(in_last_names(commits[::-1]), frozenset(paths), _is_focused)
    own = sorted(_matched(globs, paths) if globs else _named_after(domain, traces))
    if not own:
        return Survey()
    work = union(traces.changed[path] for path in own)
    times = traces.tally(work)
    main = [path for path in own if roles.role(path) == "code"] or own
    ranked = sorted(main, key=lambda path: (-times[path], path.count("/"), path))
    described = ((path, _purpose(root, path) or _activity(times[path])) for path in ranked)
    primary = dict(islice(((path, why) for path, why in described if why), _PRIMARY))
    usual = [path for path in _usual(traces, work) if path not in own and not roles.is_test(path)]
    return Survey(
        _scope(own, paths),
        tuple(primary.items()),
        (*_naming(main), *_tested(own, traces), *_habits(usual[:2], traces, work)),
        tuple(use for path in primary for use in _usage(path, traces, usual)),
        any(roles.role(path) != "docs" for path in own),
    )


def _matched(globs: Sequence[str], paths: Sequence[str]) -> set[str]:
    for glob in (glob for glob in globs if not matching([glob], paths)):
        raise Refusal(f"no file matches {glob}; give paths from the project's root")
    return set(matching(globs, paths))


def _is_focused(commit: Commit) -> bool:
    return is_ordinary(commit) and len(commit.changes) <= _SWEEP


def _named_after(domain: str, traces: Traces) -> list[str]:
    """The files with the domain's name in their path, or else those of commits labelled with it."""
    if not (name := _singular(domain.lower())):
        return []
    aside = [kind for kind in (*roles.SAMPLES, *roles.FIXTURES) if _singular(kind) != name]
    paths = [p for p in traces.files if roles.role(p) not in ("lock", "asset")]
    paths = [p for p in paths if ".claude/" not in p and not roles.is_under(p, aside)]
    stems = terms(domain.lower())
    whole = [p for p in paths if any(_singular(part) == name for part in _names(p))]
    worded = [p for p in paths if name <= _singular(" ".join(_names(p)))]
    if any(roles.role(path) == "code" for path in worded):
        return [p for p in worded if p in whole or not p.startswith(".")] or worded
    akin = [p for p in paths if any(terms(part) == stems for part in _names(p))]
    return whole or akin or _labelled(name, paths, traces)


def _names(path: str) -> list[str]:
    return path.removesuffix(roles.extension(path)).split("/")


def _singular(text: str) -> set[str]:
    """Its words. Stems would take `secure` for `security`."""
    return {re.sub(r"(ie|e)?s$|[ey]$", "", word) for word in words(text)}


def _labelled(name: set[str], paths: Sequence[str], traces: Traces) -> list[str]:
    """The files that are mostly changed by commits such as `fix(name): …`."""
    about = (t for t in traces.ordinary if _singular(parse_subject(t.commit.subject).scope) == name)
    touched = Counter(path for trace in about for path in trace.paths)
    return [p for p in paths if _is_habit(touched[p], traces.changed[p].bit_count())]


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
    if comment and not _NO_PURPOSE.search(said := comment[1].rstrip(" */\r").partition(". ")[0]):
        return shorten(mask(said), 120)
    defined = list(_DEFINITION.finditer(text))
    public = [found for found in defined if found[0].startswith(("export", "pub"))]
    if names := list(dict.fromkeys(found[1] for found in public or defined)):
        return f"Defines {', '.join(names[:4])}" + (" and more" if len(names) > 4 else "")
    return ""


def _activity(commits: int) -> str:
    return f"Changed by {commits} recent commits" if commits >= _FEWEST else ""


def _naming(main: Sequence[str]) -> Iterator[tuple[str, str]]:
    endings = Counter(re.sub(r"^.*(?=[._-][^._-]+\.\w+$)|^[^.]*", "", roles.name(p)) for p in main)
    for ending, times in endings.most_common(1):
        if len(re.findall("[._-]", ending)) > 1 and times >= max(3, _USUALLY * len(main)):
            yield "File names", f"{times} of {len(main)} main files end in `*{one_line(ending)}`"


def _is_habit(times: int, chances: int) -> bool:
    return times >= max(_FEWEST, _USUALLY * chances)


def _usual(traces: Traces, commits: int) -> list[str]:
    """The files that most of these commits changed, the most changed first."""
    changed = traces.tally(commits).most_common()
    return [p for p, n in changed if p in traces.files and _is_habit(n, commits.bit_count())]


def _tested(own: Sequence[str], traces: Traces) -> Iterator[tuple[str, str]]:
    """Of the commits to its code: one that changed only tests would prove nothing."""
    coded = union(traces.changed[path] for path in own if roles.role(path) == "code")
    tests = [path for path in traces.tally(coded) if path in traces.files and roles.is_test(path)]
    tested = coded & union(traces.changed[path] for path in tests)
    if _is_habit(tested.bit_count(), coded.bit_count()):
        where = next((f", mostly {p}" for p in _usual(traces, tested) if p in tests), "")
        share = f"{tested.bit_count()} of {coded.bit_count()} commits"
        yield "Tests", f"{share} to its code also changed tests{where}"


def _habits(usual: Sequence[str], traces: Traces, work: int) -> Iterator[tuple[str, str]]:
    for path in usual:
        share = f"{(work & traces.changed[path]).bit_count()} of {work.bit_count()} commits"
        yield f"Goes with {roles.name(path)}", f"{share} also changed {path}"


def _usage(path: str, traces: Traces, said: Sequence[str]) -> Iterator[FileUse]:
    own = traces.changed[path]
    # That a file changes with its own test goes without saying.
    others = (p for p in _usual(traces, own) if p != path and p not in said)
    for other in [p for p in others if not roles.is_test(p) or roles.stem(p) != roles.stem(path)][
        :1
    ]:
        together = (own & traces.changed[other]).bit_count()
        yield FileUse(path, other, f"{together} of {own.bit_count()} commits")
