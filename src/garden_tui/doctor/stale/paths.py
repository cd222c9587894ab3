"""Checks cited files and folders: what moved, what is gone, and what was never quite right."""

import os
import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from urllib.parse import unquote

from garden_tui.doctor.stale import heirs, near_misses
from garden_tui.doctor.stale.checkout import Checkout, named
from garden_tui.doctor.stale.cited import CitedPath, cited_paths
from garden_tui.doctor.stale.claim import FalseClaim
from garden_tui.doctor.stale.cues import stance
from garden_tui.doctor.stale.moves import Departure
from garden_tui.doctor.stale.sources import Source
from garden_tui.git import roles
from garden_tui.host.instructions import imports
from garden_tui.places import EXPERTISE_FILE
from garden_tui.text import anchors, globs, markdown

_NOT_MEANT = (*roles.VENDORED, *roles.FIXTURES, *roles.SAMPLES)
"""A citation that gives only the end of a path does not mean a file in these folders."""
_TEMPLATES = ("template", "templates", "assets", *roles.SAMPLES)
"""A page in these is copied to where its links will work."""
_PERSONAL = re.compile(r"\.local(\.|$)|(^|/)\.env$")
_BRANCH = re.compile(r"\bbranch", re.I)
"""On such a line, `docs/` is how the name of a branch begins."""

_Suspect = tuple[FalseClaim, set[str]]
"""With the paths that excuse it if git ignores one, since such a file may be anyone's own."""


def check(sources: Sequence[Source], checkout: Checkout) -> list[FalseClaim]:
    suspects = [found for source in sources for found in _Page(source, checkout).suspects()]
    paths = sorted({path for _, paths in suspects for path in paths})
    ignored = checkout.project.git.ignored(paths) if paths else set()
    return [claim for claim, paths in suspects if ignored.isdisjoint(paths)]


class _Page:
    """One source, and the folders from which its paths may count."""

    def __init__(self, source: Source, checkout: Checkout) -> None:
        self.source, self.checkout, self.moves = source, checkout, checkout.moves
        self.root = root = checkout.project.places.root
        is_inside = source.path.is_relative_to(root)
        self.name = source.path.relative_to(root).as_posix() if is_inside else ""
        self.folder = roles.folder(self.name)
        self.bases = [*reversed(roles.folders(self.name)), ""]
        """Nearest first. A skill's root and a workspace's package are among them."""

    def suspects(self) -> Iterator[_Suspect]:
        for cited in cited_paths(self.source):
            if cited.use == "prose":
                found = self._prose(cited)
            elif cited.use == "link":
                found = self._link(cited)
            else:
                found = self._import(cited) if cited.use == "import" else self._rule(cited)
            if found and self._is_meant(cited, found[0]):
                paths = {self._as_git_takes_it(path) for path in found[1]}
                if "" not in paths:
                    yield found[0], paths

    def _is_meant(self, cited: CitedPath, claim: FalseClaim) -> bool:
        if cited.use == "rule":
            return True
        meaning = stance(self.source, cited.line, cited.start)
        if cited.use == "import":  # the host follows it, whatever the sentence says
            return not self.source.lines[cited.line - 1].startswith(" (removed in ", cited.stop)
        near = self.source.lines[max(cited.line - 2, 0) : cited.line]
        own = near[-1][: cited.start] + " " + near[-1][cited.stop :]
        is_beside = re.search(rf"(?<![\w./-]){re.escape(claim.now)}(?![\w/-]|\.\w)", own)
        is_named = (is_beside and cited.use == "prose" and re.search("[./]", claim.now)) or any(
            f"`{claim.now}`" in line for line in near
        )
        if claim.commit and claim.now and is_named:
            return False  # whoever gives both names knows of the move
        return meaning == "current" or (meaning == "denied" and bool(claim.now and claim.commit))

    def _prose(self, cited: CitedPath) -> _Suspect | None:
        name = posixpath.normpath(cited.written)
        places = _from_each(self.bases, name)
        if any(map(self._exists, places)):
            return self._emptied_glob(cited, places) if cited.pattern else None
        namesakes = [path for end in _spellings(name) for path in self.moves.now.ending_in(end)]
        for path in places:
            if (left := self._departure(cited, path)) and self._is_clear(cited, left, namesakes):
                return self._departed_in_prose(cited, left, places)
        if namesakes or not places:
            return None
        ends = [p for p in self.moves.once.ending_in(name) if not roles.is_under(p, _NOT_MEANT)]
        departures = [left for path in ends if (left := self._departure(cited, path))]
        if left := max(departures, key=lambda left: left.commit.time, default=None):
            is_clear = not cited.written.startswith("./") and self._is_clear(cited, left, [])
            return self._departed_in_prose(cited, left, places) if is_clear else None
        if "/" not in name or not roles.extension(name) or cited.written.endswith("/"):
            return None
        for path in places:
            if left := self.moves.carried(path):
                return self._departed_in_prose(cited, left, places)
            if right := near_misses.meant(path, self.moves.now):
                base = path.removesuffix(name) if path.endswith(name) else ""
                return self._missed(cited, right, right.removeprefix(base), places)
        return None

    def _departed_in_prose(self, cited: CitedPath, left: Departure, places: list[str]) -> _Suspect:
        now = self._respelled(posixpath.normpath(cited.written), left)
        return self._departed(cited, left, now, places)

    def _respelled(self, name: str, left: Departure) -> str:
        """The new path, without the leading folders that a reader will supply as before."""
        if "/" not in name and left.old != name and roles.extension(name):
            return roles.name(left.new)
        lead = left.old.removesuffix(name) if left.old.endswith(name) else ""
        short = left.new.removeprefix(lead)
        starts_alike = short.partition("/")[0] == name.partition("/")[0]
        return short if lead in self.bases or starts_alike else left.new

    def _is_clear(self, cited: CitedPath, left: Departure, namesakes: list[str]) -> bool:
        """Whether the words must mean what left, and not a file elsewhere or in any project."""
        name = posixpath.normpath(cited.written)
        is_older = self.moves.existed_at(self.name, left.commit)
        for path in namesakes:
            home = roles.name(path[: -len(name)].rstrip("/"))
            is_prompt = path.startswith(".claude/") and self.source.kind == "instructions"
            is_rival = not is_prompt and not roles.is_under(path, _NOT_MEANT)
            is_short_form = "/" not in name or not is_older or home in self.source.text
            if is_rival and (is_short_form or path != left.new):
                return False
        is_file = left.old in self.moves.once.files
        is_whole = left.old in _from_each(self.bases, name)
        is_in_code = cited.line - 1 in self.source.fenced
        if is_in_code and not (is_older and (is_file or "/" in name)):
            return False  # a sample that borrows an old name, or a line of an indented tree
        if _PERSONAL.search(name) or self.moves.was_stray(left, self.name):
            return False
        if self.moves.comes_and_goes(left):
            return False
        line = self.source.lines[cited.line - 1]
        if not is_file and not cited.written.endswith("/"):  # or a slash between two words
            is_quoted = line.endswith("`", 0, cited.start)
            return name.count("/") > 1 or ("/" in name and is_whole and is_quoted)
        if "/" in name:
            return is_whole or is_older or name.count("/") > 1
        if not is_file:
            return is_whole and is_older and not _BRANCH.search(line)
        is_about_here = self.source.kind in ("instructions", "expert", "memory")
        return is_older or (is_about_here and roles.role(name) == "code")

    def _link(self, cited: CitedPath) -> _Suspect | None:
        name = unquote(cited.written)
        if not name or roles.is_under(self.name, _TEMPLATES):
            return None
        own = _from_each([self.folder], name) if name[0] != "/" else []
        places = [*own, *_from_each(self.bases, name.lstrip("/"))]
        if there := next(filter(self._exists, places), None):
            return self._lost_anchor(cited, there) if cited.anchor else None
        from_root = re.sub(r"^(\.\./)++", "", posixpath.normpath(name))  # often a level is off
        for path in (*places, from_root):
            if left := self.moves.departure(path) or self.moves.carried(path):
                now = self._link_to(left.new, cited) if left.new else ""
                return self._departed(cited, left, now, places)
        if not own or not roles.extension(name) or not self.name:
            return None  # a page of a site, or outside the repository
        right = from_root if from_root in self.moves.now.files else ""
        if right := right or near_misses.meant(own[0], self.moves.now, is_link=True):
            return self._missed(cited, right, self._link_to(right, cited), own)
        is_page = roles.role(name) == "docs" and roles.folder(own[0])[:-1] in self.moves.now
        if is_page and not self.checkout.history.boundary:
            truth = f"the link to {cited.written} leads nowhere: there is no {own[0]}"
            return self._claim(cited, truth, own[0]), set(own)
        return None

    def _lost_anchor(self, cited: CitedPath, page: str) -> _Suspect | None:
        if not page.endswith(".md") or not (text := self.checkout.read(page)):
            return None
        if anchors.may_lead_somewhere(unquote(cited.anchor), markdown.parse(text)):
            return None
        whole = CitedPath(f"{cited.written}#{cited.anchor}", cited.line, cited.start, "link")
        truth = f"{page} has no heading for #{cited.anchor}"
        return self._claim(whole, truth, f"{page}#{cited.anchor}"), set()

    def _import(self, cited: CitedPath) -> _Suspect | None:
        """What never existed is among the faults that loading finds."""
        places = self.checkout.project.places
        target = imports.target(cited.written, self.source.path, places.home)
        path = places.relative(target) if self.root in target.parents else ""
        if not path or self._exists(path) or path not in self.moves.once.files:
            return None
        left = self.moves.departure(path)
        now = imports.spelling(self.root / left.new, self.source.path) if left and left.new else ""
        return self._departed(cited, left, now, [path]) if left else None

    def _rule(self, cited: CitedPath) -> _Suspect | None:
        base, name = self.name.partition(".claude/rules/")[0], cited.written.strip("/")
        is_anchored = "/" in f"{cited.written}{cited.pattern}".removesuffix("/**").rstrip("/")
        if self._exists(base + name) or (not is_anchored and self.moves.now.ending_in(name)):
            return None
        if not (left := self._departure(cited, base + name)):
            return None
        can_follow = left.new.startswith(base) and re.fullmatch(r"[\w./-]+", left.new)
        lead = "/" if cited.written[0] == "/" else ""
        now = lead + left.new.removeprefix(base) if can_follow else ""
        return self._departed(cited, left, now, [base + name])

    def _emptied_glob(self, cited: CitedPath, folders: list[str]) -> _Suspect | None:
        """The folder is still there, but all that the glob matched has left it."""
        if "*" not in cited.pattern:
            return None
        starts = tuple(f"{folder}/" for folder in folders)
        ends = globs.expand(cited.pattern) if "{" in cited.pattern else [cited.pattern]
        loose = [f"{start}*{end.replace('**/', '')}" for start in starts for end in ends]

        def matching(paths: Iterable[str]) -> Iterator[str]:
            """At any depth, since authors are loose about `*` and `**`."""
            inside = (path for path in paths if path.startswith(starts))
            return (path for path in inside if any(fnmatchcase(path, glob) for glob in loose))

        if any(matching(self.moves.now.files)) or any(matching(self.moves.now.folders)):
            return None
        matched = matching(self.moves.once.files)
        departures = list(filter(None, map(self.moves.departure, matched)))
        if not departures:
            return None
        last = max(departures, key=lambda left: left.commit.time)
        whole = CitedPath(cited.written + cited.pattern, cited.line, cited.start, "prose")
        fate = f"became {last.new}" if last.new else "was removed"
        truth = f"{whole.written} matches nothing: {last.old} {fate} in {named(last.commit)}"
        return self._claim(whole, truth, whole.written, last), {last.old}

    def _exists(self, path: str) -> bool:
        is_tracked = any(spelling in self.moves.now for spelling in _spellings(path))
        return is_tracked or os.path.isfile(f"{self.root}/{path}")

    def _as_git_takes_it(self, path: str) -> str:
        """Empty for a path behind a link or in a submodule, of which this history knows nothing."""
        above = (folder[:-1] for folder in roles.folders(path))
        is_beyond = any(f in self.checkout.files or os.path.islink(self.root / f) for f in above)
        return "" if is_beyond else path

    def _departure(self, cited: CitedPath, path: str) -> Departure | None:
        is_wrong_kind = cited.written.endswith("/") and path not in self.moves.once.folders
        return None if is_wrong_kind else self.moves.departure(path)

    def _link_to(self, path: str, cited: CitedPath) -> str:
        way = posixpath.relpath(f"/{path}", f"/{self.folder}").replace(" ", "%20")
        if cited.written.startswith("./") and not way.startswith("../"):
            return f"./{way}"
        return f"/{path}" if cited.written[0] == "/" else way

    def _departed(self, cited: CitedPath, left: Departure, now: str, places: list[str]) -> _Suspect:
        is_folder = left.old in self.moves.once.folders
        slash = "/" if cited.written.endswith("/") else ""
        if now and cited.use == "prose" and cited.written.startswith("./"):
            now = f"./{now}"
        is_plain = cited.use == "prose"
        old, new = (cited.written, now) if is_plain else (left.old + slash, left.new)
        fate = f"became {new}{slash}" if new else "was removed"
        truth = f"{old} {fate} in {named(left.commit)}"
        paths = {left.old, *places[-1:]}
        claim = self._claim(cited, truth, left.cause, left, now and now + slash)
        return claim, {f"{path}/" if is_folder else path for path in paths}

    def _missed(self, cited: CitedPath, right: str, now: str, places: list[str]) -> _Suspect:
        truth = f"there is no {cited.written}, but there is {right}"
        return self._claim(cited, truth, right, now=now), set(places[-1:])

    def _claim(
        self, cited: CitedPath, truth: str, cause: str, left: Departure | None = None, now: str = ""
    ) -> FalseClaim:
        # An agent that cannot read its expertise works without it, and says nothing.
        is_vital = self.source.kind == "agent" and roles.name(cited.written) == EXPERTISE_FILE
        return FalseClaim(
            "stale-path",
            self.source.path,
            cited.line,
            cited.start,
            cited.stop,
            cited.written,
            truth,
            f"{left.commit.sha} {cause}" if left else cause,
            left.commit if left else None,
            now,
            "error" if is_vital else "warning",
            lives_on=bool(left and not left.new and heirs.lives_on(left, self.moves)),
        )


def _from_each(bases: list[str], name: str) -> list[str]:
    paths = dict.fromkeys(posixpath.normpath(base + name) for base in bases)
    return [path for path in paths if not f"{path}/".startswith(("../", "./", "/"))]


def _spellings(name: str) -> set[str]:
    """TypeScript imports a file by the name that it has once compiled."""
    if not name.endswith(("js", "jsx")):
        return {name}
    return {name, re.sub(r"\.([cm]?)js(x?)$", r".\1ts\2", name), re.sub(r"\.js$", ".tsx", name)}
