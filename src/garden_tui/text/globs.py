"""Users' globs, which mean here what they mean in a `.gitignore`."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from garden_tui.errors import Refusal

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


def matching(globs: Iterable[str], paths: Iterable[str]) -> list[str]:
    """A folder stands for all that is in it. `./` at the start means the root, as `/` does."""
    return list(filter(_spec(globs).match_file, paths))


def matches_any(globs: Iterable[str], paths: Iterable[str]) -> bool:
    return any(map(_spec(globs).match_file, paths))


def expressions(globs: Iterable[str]) -> list[tuple[str, bool]]:
    """For `re.search`, each with whether it takes a path in or out. The last match counts."""
    patterns = (p for p in _spec(globs).patterns if p.include is not None)
    return [(p.regex.pattern, bool(p.include)) for p in patterns if p.regex]


def _spec(globs: Iterable[str]) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec  # slow to import

    patterns = [glob[1:] if glob.startswith("./") else glob for glob in globs]
    try:
        return GitIgnoreSpec.from_lines(patterns)
    except ValueError as error:
        raise Refusal(f"not a glob: {', '.join(patterns)}") from error


def expand(glob: str) -> list[str]:
    """`a.{b,c}` is `a.b` and `a.c`. One that stands for over a thousand is left as it is."""
    import bracex

    try:
        return bracex.expand(glob, keep_escapes=True, limit=1000)
    except bracex.ExpansionLimitException:
        return [glob]


def matches_whole(globs: Iterable[str], path: str) -> bool:
    """Unlike `matching`, as a shell does: from end to end, with `**` and braces."""
    from wcmatch import glob as shell

    flags = shell.GLOBSTAR | shell.DOTGLOB | shell.CASE | shell.FORCEUNIX
    return any(shell.globmatch(path, one, flags=flags) for glob in globs for one in expand(glob))
