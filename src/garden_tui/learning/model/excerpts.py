"""The evidence behind a candidate, as a model reads it: files at HEAD, and commits."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby, zip_longest

from garden_tui.git import roles
from garden_tui.git.commits import Commit
from garden_tui.git.contents import Hunk
from garden_tui.host.instructions import rule_paths
from garden_tui.learning.candidate import Candidate
from garden_tui.learning.material import Material
from garden_tui.learning.model.sameness import names_in
from garden_tui.text.secrets import holds_secrets, mask
from garden_tui.text.wording import printable
from garden_tui.text.words import words

_PLACES, _COMMITS = 4, 3  # shown for one candidate
_WHOLE, _HEAD, _HITS, _AROUND = 60, 8, 4, 6  # a file shown whole; its top; places, and lines around
_FILES, _LINES, _WIDTH = 4, 24, 200  # files of a commit, lines of a diff, characters of a line
_LISTED = 60


def behind(candidates: Sequence[Candidate], material: Material) -> list[str]:
    """The first for each candidate, then the second, so that a tight budget leaves each some."""
    cited = [
        list(filter(None, map(material.history.find, c.commits[:_COMMITS]))) for c in candidates
    ]
    places = [_places(candidate, material) for candidate in candidates]
    material.patches([commit for commits in cited for commit in commits])  # read in one batch
    texts = material.snapshot.read({path for paths in places for path in paths})
    topics: dict[str, list[set[str]]] = {}
    for candidate, paths, commits in zip(candidates, places, cited, strict=True):
        for path in paths:
            topics.setdefault(path, []).append(_topic(path, candidate, commits))
    shown = {path: _listing(path, material) for path in topics if path not in texts}
    for path, text in texts.items():
        shown[path] = _file(path, text, topics[path], _cited_lines(path, candidates))
    each = []
    for candidate, paths, commits in zip(candidates, places, cited, strict=True):
        patches = zip(commits, material.patches(commits), strict=True)
        diffs = [_commit(commit, patch, candidate) for commit, patch in patches]
        each.append(_in_turn([[shown[path] for path in paths], diffs]))
    return list(dict.fromkeys([_listing("", material), *_in_turn(each)]))


def _in_turn(lists: Sequence[Sequence[str]]) -> list[str]:
    return [text for row in zip_longest(*lists) for text in row if text]


def _places(candidate: Candidate, material: Material) -> list[str]:
    """Files, and folders with their closing slash."""
    cited = (e.path for e in (*candidate.evidence[:2], *candidate.counter[:1]) if e.path)
    others = (e.path for e in candidate.evidence if e.path)
    named = (*names_in(f"{candidate.text} {candidate.why}"), *cited, *candidate.paths, *others)
    live = (path for path in named if _may_show(path) and material.history.tracks(path))
    places = (p if p in material.history.files else f"{p.rstrip('/')}/" for p in live)
    return list(dict.fromkeys(places))[:_PLACES]


def _topic(path: str, candidate: Candidate, commits: Sequence[Commit]) -> set[str]:
    """What to look for in a file: the candidate's names, and those of the files that it adds."""
    names = names_in(f"{candidate.text} {candidate.why}")
    notes = [e.quote or e.note for e in candidate.evidence if e.path == path and not e.commit]
    added = [c.path for commit in commits for c in commit.changes if c.status == "A"]
    stems = map(roles.stem, rule_paths.matched(candidate.scope, added))
    parts = words(" ".join((*(roles.name(name) for name in names), *notes)))
    found = {*(name.lower() for name in (*names, *notes)), *stems, *parts}
    return {word for word in found - set(words(path)) if len(word) > 2}


def _cited_lines(path: str, candidates: Sequence[Candidate]) -> list[int]:
    """From 0. Evidence has no field for a line, so miners name it in the note."""
    notes = (e.note for c in candidates for e in c.evidence if e.path == path and not e.commit)
    return [int(number) - 1 for note in notes for number in re.findall(r"line (\d{1,9})", note)]


def _may_show(path: str) -> bool:
    is_personal = ".local." in roles.name(path)
    return roles.role(path) not in ("lock", "asset") and not (holds_secrets(path) or is_personal)


def _listing(folder: str, material: Material) -> str:
    inside = (p.removeprefix(folder) for p in material.history.files if p.startswith(folder))
    names = sorted({"".join(path.partition("/")[:2]) for path in inside})
    more = f" and {len(names) - _LISTED} more" * (len(names) > _LISTED)
    return _safe(f"## folder {folder or './'}\n{' '.join(names[:_LISTED])}{more}")


def _file(path: str, text: str, topics: Sequence[set[str]], cited: Sequence[int]) -> str:
    """All of a short one. Of a long one, the top, the cited lines, and those on each topic."""
    lines = _safe(text).splitlines()
    lowered = [line[:_WIDTH].lower() for line in lines]
    hits = [*cited, *(hit for topic in topics for hit in _hits(lowered, topic))]
    shown = {*range(_HEAD if hits and len(lines) > _WHOLE else _WHOLE)}
    shown.update(n for hit in hits for n in range(hit - _AROUND, hit + _AROUND + 1))
    runs = groupby(enumerate(lines), lambda numbered: numbered[0] in shown)
    parts = ("\n".join(_cut(line) for _, line in run) if is_in else "…" for is_in, run in runs)
    return _safe("\n".join((f"## file {path}", *parts)))


def _hits(lines: Sequence[str], topic: set[str]) -> list[int]:
    scores: dict[int, float] = {}
    for word in sorted(topic):
        holders = [number for number, line in enumerate(lines) if word in line]
        for number in holders:  # a rare word tells more
            scores[number] = scores.get(number, 0) + len(holders) ** -0.5
    hits: list[int] = []
    for number in sorted(scores, key=lambda number: -scores[number]):
        if len(hits) < _HITS and all(abs(number - hit) > _AROUND for hit in hits):
            hits.append(number)
    return hits


def _commit(commit: Commit, hunks: Sequence[Hunk], candidate: Candidate) -> str:
    by_path = {path: list(group) for path, group in groupby(hunks, lambda hunk: hunk.path)}
    paths = sorted(
        filter(_may_show, by_path),
        key=lambda path: (not path.startswith(candidate.paths), roles.role(path) != "code"),
    )
    diffs = (f"--- {path}\n{_first(_diff(by_path[path]), _LINES)}" for path in paths[:_FILES])
    message = _first(f"{commit.subject}\n{commit.body}", _LINES, 3 * _WIDTH)
    return _safe("\n".join((f"## commit {commit.short}, {commit.day}", message, *diffs)))


def _diff(hunks: Iterable[Hunk]) -> str:
    sides = (side for hunk in hunks for side in (("-", hunk.removed), ("+", hunk.added)))
    return "\n".join(sign + line for sign, lines in sides for line in lines if line)


def _first(text: str, most: int, width: int = _WIDTH) -> str:
    lines = list(filter(None, _safe(text[:50_000]).split("\n")))
    return "\n".join([_cut(line, width) for line in lines[:most]] + ["…"] * (len(lines) > most))


def _cut(line: str, width: int = _WIDTH) -> str:
    return line if len(line) <= width else line[:width] + "…"


def _safe(text: str) -> str:
    """Before cutting, which could hide a secret's shape, and after, since a cut may match anew."""
    return printable(mask(text))
