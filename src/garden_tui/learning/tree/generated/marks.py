"""Files that say that they are generated: in a header, or in `.gitattributes`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from garden_tui.git import roles
from garden_tui.git.contents import FoundLine, Snapshot
from garden_tui.groups import grouped
from garden_tui.text import globs

_WORDS = ("generated", "go:generate", "do not edit", "do not modify", "don't edit")
_DO_NOT = r"(do not|don't|never) (edit|modify|change|touch)"
_NOT_OURS = (*roles.VENDORED, *roles.FIXTURES, "__snapshots__", "snapshots", "golden")
_NOT_TEXT = (".svg", ".map", ".snap", ".lock", ".min.js", ".po")
_TOP, _PAST_FRONTMATTER, _PAST_LICENCE = 8, 12, 40
_COMMENT = re.compile(r"\s{0,4}(//|#|/?\*|<!--|--|;|%|\.\. |\{/\*|[_>]|\"\"\"|\"(\$comment|//)\")")
_CLAIM = re.compile(
    r"(?i)@generated|^\W{0,9}(auto(matically)?[- ]?generated|generated (by|with|from|file))\b"
    r"|\b(file|code|page|document) (is |was |has been )(auto(matically)?[- ]?)?generated"
    rf"|generated.{{0,200}}{_DO_NOT}|{_DO_NOT}.{{0,200}}generated"
)
_FORBIDS = re.compile(rf"(?i){_DO_NOT}|@generated")
_STANDARD = re.compile(r"(//|#) Code generated .{0,200}DO NOT EDIT| ?(//|\*) @generated")
_REGION = re.compile(
    r"(?i)(?<![a-z])(begin|start|end)(?![a-z]).{0,30}generated"
    r"|generated.{0,20}[ :_-](begin|start|end)\W{0,9}$"
)
_TEMPLATE = re.compile(
    r"(?i)(^|/)templates?/|(^|[/._-])(template|tmpl|gotmpl|tpl|j2|jinja2?|hbs|ejs|erb|mustache)(\.|$)"
    r"|[._-]in(\.|$)"
)
_PLACEHOLDER = re.compile(r"\{%|<%|(?<!\$)\{\{")
_NOT_WHOLLY = re.compile(
    r"(?i)\b(originally|initially|(safe|free) to|(can|may) (be )?(edit|modif)|copied through"
    r"|begin|start|below|following|section|block|region|part(s|ly|ially)?\b|end\b)"
)


@dataclass(frozen=True)
class Marks:
    headers: dict[str, tuple[str, ...]]
    """For each marked file, the lines that say so. None, if only `.gitattributes` does."""
    regions: frozenset[str]
    """Files of which only a part may be generated."""
    directives: list[FoundLine]
    """Each `//go:generate`."""


def read_marks(snapshot: Snapshot) -> Marks:
    skipped = [*(f"**/{name}/**" for name in _NOT_OURS), *(f"**/*{end}" for end in _NOT_TEXT)]
    every = snapshot.lines_with(_WORDS, but=skipped)
    found = grouped(every, lambda line: line.path)
    regions = frozenset(path for path, lines in found.items() if any(map(_opens_region, lines)))
    headers = dict.fromkeys(_attributed(snapshot), tuple[str, ...]())
    for path, lines in found.items():
        top = [line.text.strip() for line in lines if _is_header(line)]
        if any(map(_CLAIM.search, top)) and not any(map(_NOT_WHOLLY.search, top)):
            headers[path] = tuple(top)
    own = [path for path in headers if is_ours(path) and path not in regions]
    templates = _templates(own, snapshot)
    return Marks(
        {path: headers[path] for path in own if path not in templates},
        regions,
        [line for line in every if line.text.startswith("//go:generate ") and is_ours(line.path)],
    )


def _templates(marked: list[str], snapshot: Snapshot) -> set[str]:
    """A template holds the header of what is made from it, and is the very file to edit."""
    alone = [paths[0] for paths in grouped(marked, roles.folder).values() if len(paths) == 1]
    texts = snapshot.read(path for path in alone if roles.role(path) != "code")
    filled_in = {path for path, text in texts.items() if _PLACEHOLDER.search(text)}
    return filled_in.union(filter(_TEMPLATE.search, marked))


def is_ours(path: str) -> bool:
    """Not a lock file, vendored code, a changelog, a fixture or a picture."""
    return (
        roles.role(path) not in ("lock", "asset")
        and not (roles.role(path) == "changelog" and ("/" not in path or "change" in path.lower()))
        and not roles.is_under(path, (*_NOT_OURS, *roles.SAMPLES))
        and not re.search(r"(^|/)(go\.mod|pylock[\w.]{0,40}|requirements[^/]{0,60})$", path)
    )


def forbids_edits(header: tuple[str, ...]) -> bool:
    """A scaffold, which people go on to edit, also says that it was generated."""
    return any(map(_FORBIDS.search, header))


def _is_header(line: FoundLine) -> bool:
    if line.number > (_PAST_FRONTMATTER if line.text.startswith("<!--") else _TOP):
        return line.number <= _PAST_LICENCE and bool(_STANDARD.match(line.text))
    return roles.role(line.path) == "docs" or bool(_COMMENT.match(line.text))


def _opens_region(line: FoundLine) -> bool:
    return bool(_COMMENT.match(line.text) and _REGION.search(line.text))


def _attributed(snapshot: Snapshot) -> Iterator[str]:
    rows = [line.split() for line in snapshot.text(".gitattributes").splitlines()]
    patterns = [
        row[0] if setting in ("linguist-generated", "linguist-generated=true") else f"!{row[0]}"
        for row in rows
        for setting in row[1:]
        if "linguist-generated" in setting and re.fullmatch(r"[\w./*?-]++", row[0])
    ]
    yield from globs.matching(patterns, snapshot.blobs) if patterns else ()
