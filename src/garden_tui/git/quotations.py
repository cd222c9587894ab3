"""Whether a quotation is really in a file or a commit. Only whitespace may differ."""

from garden_tui.git.contents import Contents
from garden_tui.git.process import Git
from garden_tui.text.lines import encode


def is_in(quote: str, text: str) -> bool:
    bare = "".join(quote.split())
    return bool(bare) and bare in "".join(text.split())


def committed_text(git: Git, commit: str, path: str) -> str | None:
    """Through links, as whoever opens the file reads it. None if the commit has no such file."""
    if "\n" in path or "\0" in path:
        return None
    name = encode(f"{commit}:{path}\n")
    answer = git.run("cat-file", "--batch", "--follow-symlinks", ok=(0, 128), stdin=name)
    header, _, text = answer.partition("\n")
    return text if header.split()[1:2] == ["blob"] else None


def of_commit(git: Git, commit: str, path: str | None = None) -> list[str]:
    """What may be quoted from it: its message, the lines that it changed, and `path` as it was."""
    message = git.run("log", "-1", "--format=%B", commit, "--")
    hunks = (h for h in Contents(git).patches([commit])[0] if path in (None, h.path))
    sides = ("\n".join(side) for hunk in hunks for side in (hunk.removed, hunk.added))
    return [message, *sides, (path and committed_text(git, commit, path)) or ""]
