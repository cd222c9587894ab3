"""The `paths` of a rule: globs as people mean them, written so that the host matches the same."""

import re
from collections.abc import Iterable, Sequence

from garden_tui.errors import Refusal
from garden_tui.git import roles
from garden_tui.host.instructions import content
from garden_tui.text import frontmatter, globs
from garden_tui.text.lines import Splice, splice
from garden_tui.text.wording import one_line, shorten

_EVERYTHING = {"", ".", "*", "**", "**/*"}
_WILD = re.compile(r"(?<!\\)[*?\[{]")


def for_path(path: str, keep_stars: bool = False) -> str:
    """The glob for one file, or for a folder with its closing slash."""
    glob = re.sub(r"[?\[\]\\]" if keep_stars else r"[*?\[\]\\]", r"\\\g<0>", path)
    glob = re.sub(r"[,{}]", "?", glob)  # the host splits and expands before it reads escapes
    glob = re.sub(r"(?<=/)\*\*(?=[^/])|\A\*\*(?=[^/])", "**/*", glob)
    return _anchored(f"/{glob}**" if path.endswith("/") else f"/{glob}")


def from_globs(given: Iterable[str]) -> tuple[str, ...]:
    """Globs that mean what they do in a `.gitignore` at the root. Empty if they mean all files."""
    found = [_checked(part) for text in given for part in content.split_paths(text) or [""]]
    if found and all(glob.startswith("!") for glob in found):
        raise Refusal("`paths` only leaves files out; give a glob without `!` too")
    if any(glob.strip("/") in _EVERYTHING for glob in found):
        return ()
    return tuple(dict.fromkeys(found))


def _checked(glob: str) -> str:
    bare, shown = glob.removeprefix("!"), f"“{shorten(glob, 60)}” in `paths`"
    if not bare or bare.startswith("#") or glob != one_line(glob) or re.search(r"[@+!]\(", bare):
        raise Refusal(f"{shown} is not a glob that Claude Code matches; try one like src/**/*.py")
    if ".." in bare.split("/") or bare.startswith("~/"):
        raise Refusal(f"{shown} leads out of the project")
    globs.matching([glob], [])
    return glob.removesuffix(bare) + _anchored(bare[1:] if bare.startswith("./") else bare)


def _anchored(glob: str) -> str:
    """The host drops a final `/**`, after which `src/**` would match `lib/src` too."""
    if "/" not in glob.rstrip("/") or glob.startswith("**/"):
        return glob
    bare = glob.removeprefix("/")
    needs_slash = "/" not in bare.removesuffix("/**").rstrip("/") or bare.startswith(("!", "#"))
    return f"/{bare}" if needs_slash else bare


def places(scope: Sequence[str]) -> list[str]:
    """For each glob, the file that it names, or the folder that holds all that it matches."""
    found = []
    for glob in (g for g in content.read_paths([*scope]) if not g.startswith("!")):
        wild, is_anchored = _WILD.search(glob), "/" in glob.rstrip("/")
        place = roles.folder(glob[: wild.start()]) if wild else glob
        is_folder = not wild and any(f"{glob}/**" == one for one in _expanded(scope))
        place = re.sub(r"\\(.)", r"\1", place).removeprefix("/") + "/" * is_folder
        found.append(place if is_anchored else "")
    return found


def matched(scope: Sequence[str], files: Iterable[str]) -> list[str]:
    return globs.matching(content.read_paths([*scope]), files)


def examples(scope: Sequence[str], files: Iterable[str]) -> list[str]:
    """The files that match, and made-up ones that stand for those to come."""
    made_up = []
    for glob in _expanded(scope):
        name = re.sub(r"\\(.)|\[(.)[^\[\]]*\]|(\*\*)|[*?]", _instance, glob.removeprefix("/"))
        name += "_" * name.endswith("/")
        made_up += [name] if "/" in glob.rstrip("/") else [name, f"_/{name}"]
    return matched(scope, [*files, *made_up])


def _instance(wild: re.Match[str]) -> str:
    return wild[1] or wild[2] or ("_/_" if wild[3] else "_")


def _expanded(scope: Sequence[str]) -> list[str]:
    return [one for glob in scope for one in globs.expand(glob)]


def head(scope: Sequence[str]) -> list[str]:
    """A new rule's frontmatter, and the gap after it."""
    return ["---", *_lines(scope), "---", ""]


def with_more(text: str, scope: Sequence[str]) -> str:
    """The rule, waiting for these too. Their exceptions would cut into its own, so they go."""
    value = frontmatter.parse(text).keys["paths"]
    own = [glob for glob in (value if isinstance(value, list) else [value]) if type(glob) is str]
    lines = _lines([*own, *(glob for glob in scope if not glob.startswith("!"))])
    places = frontmatter.key_lines(text, "paths")[-1:]
    return splice(text, *(Splice(place.start, place.stop, lines) for place in places))


def _lines(scope: Sequence[str]) -> list[str]:
    return ["paths:", *(f"  - {frontmatter.quoted(glob)}" for glob in dict.fromkeys(scope))]
