"""What the model is shown in one iteration, cut to a budget of tokens."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby

from garden_tui.git import roles
from garden_tui.git.commits import Commit
from garden_tui.git.contents import Hunk
from garden_tui.git.kinds import is_fix
from garden_tui.learning.areas import Targets
from garden_tui.learning.material import Material
from garden_tui.queue.delta import Delta
from garden_tui.text.secrets import holds_secrets, mask
from garden_tui.text.wording import count, estimate_tokens, printable, shorten
from garden_tui.text.words import keywords

_CANDIDATES, _COMMITS, _RECENT = 15, 30, 300  # the most shown, and the latest commits to pick from
_FILES, _LINES, _WIDTH = 5, 14, 160  # files of a commit, lines of a diff, characters of a line


@dataclass(frozen=True)
class Shown:
    """One commit, as the model saw it."""

    commit: Commit
    message: str
    diffs: dict[str, str]

    @property
    def text(self) -> str:
        files = (f"--- {printable(mask(path))}\n{diff}" for path, diff in self.diffs.items())
        return "\n".join((f"## commit {self.commit.short}", self.message, *files))


@dataclass(frozen=True)
class Briefing:
    candidates: Sequence[Delta]
    """The model knows them by their place here, from 1."""
    commits: Sequence[Shown]
    known: Sequence[str]

    @property
    def text(self) -> str:
        parts = {
            "Already known": self.known,
            "Commits": [shown.text for shown in self.commits],
            "Candidates": list(_numbered(self.candidates)),
        }
        return "\n\n".join("\n".join((f"# {title}", *lines)) for title, lines in parts.items())

    @property
    def contents(self) -> str:
        return (
            f"{count(len(self.commits), 'commit')} with messages and diffs, "
            f"{count(len(self.known), 'entry', 'entries')} of expertise, "
            f"and {count(len(self.candidates), 'candidate')}"
        )


def brief(material: Material, candidates: Sequence[Delta], room: int, explore: bool) -> Briefing:
    """Shows the commits that the candidates cite and, with `explore`, other recent ones."""
    room -= estimate_tokens(Briefing((), (), ()).text)
    candidates = [candidate for candidate in candidates if candidate.kind == "add"][:_CANDIDATES]
    lines = list(_numbered(candidates))
    candidates = candidates[: sum(total <= room // 4 for total in accumulate(map(_cost, lines)))]
    room -= sum(map(_cost, lines[: len(candidates)]))

    commits = _choose_commits(material, candidates, explore)
    patches = material.snapshot.contents.patches([commit.sha for commit in commits])
    every = {shown.text: shown for shown in map(_show, commits, patches)}
    has_expertise = any(expert.entries for expert in material.experts)
    texts = _fitting(every, room * 2 // 3 if has_expertise else room)
    room -= sum(map(_cost, texts))

    known = _fitting(_known(material, keywords("\n".join((*texts, *lines)))), room)
    return Briefing(candidates, [every[text] for text in texts], known)


def _numbered(candidates: Sequence[Delta]) -> Iterator[str]:
    for number, candidate in enumerate(candidates, 1):
        fields = {"because": candidate.why, "commits": " ".join(candidate.commits[:3])}
        details = "".join(f" | {name}: {value}" for name, value in fields.items() if value)
        yield printable(mask(f"{number}. {candidate.text}{details}"))


def _choose_commits(material: Material, candidates: Sequence[Delta], explore: bool) -> list[Commit]:
    cited = [material.history.find(c.commits[0]) for c in candidates if c.commits]
    recent = material.traces.ordinary[-_RECENT:][::-1] if explore else []
    targets = Targets(material) if material.domain else None
    recent.sort(
        key=lambda trace: (
            targets is not None and targets.owner(trace.paths) != material.domain,
            not is_fix(trace.commit.subject),
            all(roles.role(path) not in ("code", "config") for path in trace.paths),
        )
    )
    ordered = [*cited[:3], *(trace.commit for trace in recent), *cited[3:]]
    return list({commit.sha: commit for commit in ordered if commit}.values())[:_COMMITS]


def _show(commit: Commit, hunks: Sequence[Hunk]) -> Shown:
    by_path = {path: list(group) for path, group in groupby(hunks, lambda hunk: hunk.path)}
    paths = [p for p in by_path if roles.role(p) not in ("lock", "asset") and not holds_secrets(p)]
    paths = sorted(paths, key=lambda path: roles.role(path) != "code")[:_FILES]
    most = _LINES * (3 if len(paths) == 1 else 1)
    diffs = {path: _excerpt(_diff(by_path[path]), most) for path in paths}
    return Shown(commit, _excerpt(f"{commit.subject}\n{commit.body}", 12, 3 * _WIDTH), diffs)


def _diff(hunks: Iterable[Hunk]) -> str:
    sides = (side for hunk in hunks for side in (("-", hunk.removed), ("+", hunk.added)))
    return "\n".join(sign + line for sign, lines in sides for line in lines if line)


def _excerpt(text: str, most: int, width: int = _WIDTH) -> str:
    lines = list(filter(None, printable(mask(text[:50_000])).split("\n")))
    kept = [line if len(line) <= width else line[:width] + "…" for line in lines[:most]]
    return mask("\n".join(kept + ["…"] * (len(lines) > most)))  # a cut line may match anew


def _known(material: Material, topic: set[str]) -> Iterator[str]:
    """The entries, those nearest to the topic first."""

    def nearness(text: str) -> float:
        words = keywords(text)
        return len(words & topic) / (len(words) + 5)

    entries = [(expert.domain, e.text) for expert in material.experts for e in expert.entries]
    entries.sort(key=lambda entry: (entry[0] != material.domain, -nearness(entry[1])))
    return (mask(f"[{domain}] {shorten(mask(text), 240)}") for domain, text in entries[:400])


def _fitting(texts: Iterable[str], room: int) -> list[str]:
    kept = []
    for text in texts:
        if _cost(text) <= room:
            kept.append(text)
            room -= _cost(text)
    return kept


def _cost(text: str) -> int:
    return estimate_tokens(text + "\n")
