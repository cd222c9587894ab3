"""The latest commits alone, for callers that cannot wait for a long history."""

from garden_tui.history.commits import Commit, FileChange
from garden_tui.history.git import PLAIN_DIFF, Git


def recent_commits(git: Git, limit: int) -> list[Commit]:
    """Newest first, without merges, bodies or renames. Raises `NoHistory`."""
    options = ("-z", "--name-status", "--no-renames", "--no-merges", "--no-notes", *PLAIN_DIFF)
    shape = "--format=%x00%x01%H %ct %P%x00%an%x00%s"
    commits = []
    for row in git.stream("log", f"-{limit}", *options, shape, git.head(), "--", separator=b"\0\1"):
        if row:
            header, author, subject, *fields = row.split("\0")
            sha, time, *parents = header.split()
            pairs = zip(fields[::2], fields[1::2], strict=False)
            changes = tuple(FileChange(status.strip(), path) for status, path in pairs if path)
            commits.append(Commit(sha, int(time), tuple(parents), author, subject, "", changes))
    return commits
