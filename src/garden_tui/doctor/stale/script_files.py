"""Commands that run a script file which moved or is gone, seen from the folder they run in."""

import os
import posixpath
import re
from collections.abc import Iterator, Sequence

from garden_tui.doctor.stale import near_misses
from garden_tui.doctor.stale.checkout import Checkout, named
from garden_tui.doctor.stale.cited import is_run
from garden_tui.doctor.stale.claim import FalseClaim
from garden_tui.doctor.stale.cues import stance
from garden_tui.doctor.stale.snippets import Snippet, snippets, working_folders
from garden_tui.doctor.stale.sources import Source
from garden_tui.git import roles
from garden_tui.host.tools.scripts import SCRIPT
from garden_tui.text.shell import SimpleCommand, Word

_MAY_RUN = re.compile(r"\.(?:py|sh|bash|zsh|[cm]?[jt]s|rb|pl|php)\b")
_RELATIVE = re.compile(r"[\w.][\w./-]*+")


def check(sources: Sequence[Source], checkout: Checkout) -> list[FalseClaim]:
    suspects = [
        suspect
        for source in sources
        for snippet in snippets(source)
        if _MAY_RUN.search(snippet.text) and (" " in snippet.text or ".sh" in snippet.text)
        for command in snippet.commands()
        for word in command.words
        if _RELATIVE.fullmatch(word.text) and SCRIPT.fullmatch(word.text)
        for suspect in _suspects(snippet, command, word, checkout)
    ]
    ignored = checkout.project.git.ignored([path for path, _ in suspects]) if suspects else set()
    return [claim for path, claim in suspects if path not in ignored]


def _suspects(
    snippet: Snippet, command: SimpleCommand, word: Word, checkout: Checkout
) -> Iterator[tuple[str, FalseClaim]]:
    """At most one, with the path that is missing."""
    source, moves, name = snippet.source, checkout.moves, posixpath.normpath(word.text)
    line, start = snippet.place(word.start)
    has_interpreter = is_run(source.lines[line - 1], start)
    if not has_interpreter and (word != command.words[0] or not name.endswith(".sh")):
        return
    folders, is_placed = working_folders(snippet, command, checkout)
    if not is_placed:
        folders = [above for folder in folders for above in roles.upwards(folder)]
    paths = {posixpath.normpath(posixpath.join(folder, name)): folder for folder in folders}
    root = checkout.project.places.root
    if any(p.startswith("../") or p in moves.now or os.path.exists(root / p) for p in paths):
        return
    if not paths or (moves.now.ending_in(name) and not is_placed):
        return
    if stance(source, line, start) != "current":
        return
    path = next((path for path in paths if path in moves.once.files), next(iter(paths)))
    left = moves.departure(path)
    if left and has_interpreter and ("/" in name or is_placed or source.kind == "instructions"):
        new, commit, cause = left.new, left.commit, f"{left.commit.sha} {left.cause}"
        truth = f"{path} {f'became {new}' if new else 'was removed'} in {named(commit)}"
    elif not left and "/" in name and (new := _meant(list(paths), checkout, has_interpreter)):
        commit, cause, truth = None, new, f"there is no {word.text}, but there is {new}"
    else:
        return
    home = next((f for f in paths.values() if new.startswith(f"{f}/")), paths[path] * is_placed)
    now = new and posixpath.relpath(f"/{new}", f"/{home}")
    now = f"./{now}" if now and word.text.startswith("./") and now[0] != "." else now
    place = (source.path, line, start, start + word.stop - word.start)
    yield path, FalseClaim("stale-path", *place, word.text, truth, cause, commit, now)


def _meant(paths: Sequence[str], checkout: Checkout, has_interpreter: bool) -> str:
    """A slip, or the one script with so telling a name. A bare path's slips are found as paths."""
    there = checkout.moves.now
    if slip := next(filter(None, (near_misses.meant(path, there) for path in paths)), ""):
        return slip if has_interpreter else ""
    is_telling = re.search(r"\w[_-]\w", roles.name(paths[0]))
    is_known = checkout.moves.once.ending_in(paths[-1]) or any(map(checkout.moves.carried, paths))
    namesake = near_misses.meant(paths[0], there, is_link=True)
    is_ours = not roles.is_under(namesake, (*roles.VENDORED, *roles.FIXTURES, *roles.SAMPLES))
    return namesake if is_telling and is_ours and (has_interpreter or not is_known) else ""
