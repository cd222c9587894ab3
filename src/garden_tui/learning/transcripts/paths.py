"""Paths that agents keep trying and that are not there, and the lines that send them."""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from garden_tui.doctor.stale.repairs import false_names
from garden_tui.git import roles
from garden_tui.host.transcripts.calls import ToolCall
from garden_tui.host.transcripts.sessions import WORKTREE, HostSession
from garden_tui.learning import weights
from garden_tui.learning.candidate import Candidate
from garden_tui.learning.transcripts.sightings import (
    ORIGIN,
    SessionGround,
    Sighting,
    in_sessions,
    sessions_in,
)
from garden_tui.queue.delta import Delta
from garden_tui.queue.details import FalseName, Repair
from garden_tui.text.lines import lines_of
from garden_tui.text.mending.mentions import Mention, columns

_NO_FILE = re.compile(r"(?<![\w./@-])([\w./@-]++)'?: No such file|or directory: ([\w./@-]++)")
_BULLET = re.compile(r"\s*+[-*+] [*`\[]*+([\w./@-]++)")
_MAY_BE_ABSENT = re.compile(
    r"(?i)\b(?:if|unless|optional|no|not|never|e\.g|or|create|generated?|write to|formerly)\b"
)


class _WrongLine(NamedTuple):
    domain: str
    file: str
    lines: list[str]
    mention: Mention


def lessons(ground: SessionGround, repairs: Sequence[Delta]) -> Iterator[Candidate]:
    mended = [n.words for d in repairs if isinstance(d.details, Repair) for n in d.details.names]
    for path, tries in _missing(ground).items():
        seen = [sighting for sighting, _ in tries]
        if sessions_in(seen) < weights.RECURRING or any(_spells(w, path) for w in mended):
            continue
        key, why = f"{ORIGIN} path {path}", f"Claude looked for it in vain {in_sessions(seen)}"
        right = _meant(ground, path, {tried for _, tried in tries})
        citations = list(_citations(ground, path, right))
        if right and citations:
            file, words = citations[0].file, _words(citations[0])
            text = f"In {file}, write `{citations[0].mention.now}` for `{words}`"
            why = f"There is no `{path}`, and {why}"
            lead = "another bullet is about that path already" * any(map(_doubles, citations))
            yield ground.lesson(
                key, text, why, seen, weights.MISSING_RANK, kind="update", lead=lead,
                domain=citations[0].domain, details=Repair(tuple(_names(citations))),
            )  # fmt: skip
        elif right:
            text = f"There is no `{path}`: look in `{right}`"
            is_too_few = sessions_in(seen) < weights.HABITUAL
            lead = "too few sessions show it" if is_too_few else ""
            yield ground.lesson(
                key, text, why, seen, weights.MISSING_RANK, paths=(right,), lead=lead
            )
        elif citations or sessions_in(seen) >= weights.HABITUAL:
            text = f"There is no `{path}`" + "".join(
                f", which {c.file} names" for c in citations[:1]
            )
            lead = "nothing shows what was meant"
            yield ground.lesson(key, text, why, seen, weights.MISSING_RANK, lead=lead)


def _missing(ground: SessionGround) -> dict[str, list[tuple[Sighting, str]]]:
    """By the first part of the path that is not there, each try with its whole path.

    What sessions often found or wrote comes and goes, as a build's output or a branch's file does.
    """
    tries: dict[str, list[tuple[Sighting, str]]] = defaultdict(list)
    found: dict[str, set[str]] = defaultdict(set)
    for conversation in ground.conversations:
        session = conversation.session
        for call in conversation.calls:
            if call.path and call.outcome == "done" and (call.is_edit or call.tool == "Read"):
                path = _from_root(call.path, call, session)
                for step in _steps(path):
                    found[step].add(session.id)
            for path in {_from_root(name, call, session) for name in _not_found(call)}:
                if first := next((s for s in _steps(path) if s and not ground.tracks(s)), ""):
                    tries[first].append((Sighting(session, call.time, f"no `{path}`"), path))
    root = ground.project.places.root
    return {
        path: some
        for path, some in tries.items()
        if len(found[path]) * weights.MISSED_PER_FIND < sessions_in(seen for seen, _ in some)
        and not os.path.lexists(root / path)
    }


def _steps(path: str) -> list[str]:
    return [*(folder[:-1] for folder in roles.folders(path)), path]


def _not_found(call: ToolCall) -> list[str]:
    if call.path:
        return [call.path] if call.absences else []
    names = (found[1] or found[2] for line in call.absences if (found := _NO_FILE.search(line)))
    has_moved = "cd " in call.command
    return [n for n in names if n in call.command and (n.startswith("/") or not has_moved)]


def _from_root(name: str, call: ToolCall, session: HostSession) -> str:
    """Empty for a path outside the project."""
    root = session.root.as_posix()
    path = posixpath.normpath(posixpath.join(call.cwd or root, name))
    path = path[len(root) + 1 :] if path.startswith(f"{root}/") else ""
    return path[inner.end() :] if (inner := WORKTREE.match(path)) else path


def _meant(ground: SessionGround, path: str, tried: set[str]) -> str:
    """What is there instead, if only one thing can be."""
    files, parent = ground.material.history.files, roles.folder(path)
    inside = [name[len(path) + 1 :] for name in tried if name != path]
    if parent and any(parent + name in files for name in inside):
        return parent[:-1]
    stem, extension = posixpath.splitext(path)
    respelled = [f for f in files if extension and f.rpartition(".")[0] == stem]
    # A template, such as `.env.example`, has one extension more, and so is no other spelling.
    alike = [f for f in respelled if _is_same_kind(extension, posixpath.splitext(f)[1])]
    moved = [p for p in (*files, *ground.folders) if p.endswith(f"/{path}")]
    moved += [new for old, new in ground.material.moves.items() if old == path and new in files]
    return next((found[0] for found in (alike, [*{*moved}]) if len(found) == 1), "")


def _is_same_kind(one: str, other: str) -> bool:
    kinds = (r"\.(?:ya?ml|toml|json[c5]?)", r"\.[cm]?[jt]sx?", r"\.(?:mdx?|rst|txt)")
    return any(re.fullmatch(kind, one) and re.fullmatch(kind, other) for kind in kinds)


def _citations(ground: SessionGround, path: str, right: str) -> Iterator[_WrongLine]:
    """Where the instructions give this path, or an end of it that fits nothing else."""
    parts = path.split("/")
    ends = ["/".join(parts[n:]) for n in range(max(1, len(parts) - 1))]
    others = [p for p in (*ground.material.history.files, *ground.folders) if p.endswith(ends[-1])]
    for words in (end for end in ends if not any(_spells(end, other) for other in others)):
        now = right.removeprefix(path.removesuffix(words))
        for expert in ground.material.experts:
            for document in (d for d in expert.documents if words in d.text):
                file, lines = ground.project.places.relative(document.path), lines_of(document.text)
                for number, line in enumerate(lines):
                    for slash in ("", "/") if not _MAY_BE_ABSENT.search(line) else ():
                        for start in columns(line, words + slash):
                            stop = start + len(words + slash)
                            mention = Mention(number, start, stop, now + slash)
                            yield _WrongLine(expert.domain, file, lines, mention)


def _doubles(citation: _WrongLine) -> bool:
    """Whether the corrected line would be a second bullet that opens with the same path."""
    found = [_BULLET.match(line) for line in citation.lines]
    own = found[citation.mention.line]
    opens = own is not None and own.start(1) == citation.mention.start
    return opens and citation.mention.now.rstrip("/") in {b[1].rstrip("/") for b in found if b}


def _names(citations: Sequence[_WrongLine]) -> Iterator[FalseName]:
    for file, lines in {citation.file: citation.lines for citation in citations}.items():
        yield from false_names(
            file, lines, [(c.mention, False) for c in citations if c.file == file]
        )


def _words(citation: _WrongLine) -> str:
    return citation.lines[citation.mention.line][citation.mention.start : citation.mention.stop]


def _spells(words: str, path: str) -> bool:
    return f"/{path}".endswith("/" + words.removeprefix("./").strip("/"))
