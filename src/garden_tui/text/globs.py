"""Users' globs, which mean here what they mean in a `.gitignore`."""

from collections.abc import Iterable

from pathspec import GitIgnoreSpec

from garden_tui.errors import Refusal


def matching(globs: Iterable[str], paths: Iterable[str]) -> list[str]:
    """A folder stands for all that is in it. `./` at the start means the root, as `/` does."""
    patterns = [glob[1:] if glob.startswith("./") else glob for glob in globs]
    try:
        spec = GitIgnoreSpec.from_lines(patterns)
    except ValueError as error:
        raise Refusal(f"not a glob: {', '.join(patterns)}") from error
    return [path for path in paths if spec.match_file(path)]
