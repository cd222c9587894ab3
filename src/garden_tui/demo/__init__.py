"""A small sample project with a real git history, and a home of its own that holds sessions."""

import time
from collections.abc import Iterator
from pathlib import Path

from garden_tui.demo import garden, sessions, story
from garden_tui.git.process import Git
from garden_tui.host.transcripts.sessions import folder_name
from garden_tui.text.lines import encode

_GAP = 4 * 3600  # seconds between the last two commits; earlier ones lie further apart


def environment(folder: Path) -> dict[str, str]:
    """Set these first: they keep the demo away from the user's own files."""
    home = folder / "home"
    return {
        "HOME": str(home),
        "USERPROFILE": str(home),
        "CLAUDE_CONFIG_DIR": str(home / ".claude"),
        "XDG_CONFIG_HOME": str(home / ".config"),
        "XDG_STATE_HOME": str(home / ".local/state"),
    }


def build(folder: Path, now: float | None = None) -> Path:
    """Returns the project's root. Its last commit is from `now`."""
    root = folder / "bookshop"
    root.mkdir(parents=True)
    scenes, last = list(story.scenes()), int(now or time.time())
    commits = [(last - (len(scenes) - n) ** 2 * _GAP, scene) for n, scene in enumerate(scenes, 1)]
    kept_in = f".claude/projects/{folder_name(root)}"
    transcripts = {f"{kept_in}/{name}": text for name, text in sessions.transcripts(root, commits)}
    for name, text in (garden.HOME | transcripts).items():
        path = folder / "home" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(encode(text))
    git = Git(root)
    git.run("init", "--quiet")
    git.run("symbolic-ref", "HEAD", "refs/heads/main")
    git.run("config", "user.name", "Demo")
    git.run("config", "user.email", "demo@example.com")
    git.run("fast-import", "--quiet", stdin=b"".join(_stream(commits)))
    git.run("read-tree", "--reset", "-u", "HEAD")
    return root


def _stream(commits: list[tuple[int, story.Scene]]) -> Iterator[bytes]:
    """The story in git's fast-import format, which takes one process for all the commits."""
    texts: dict[str, str] = {}
    for when, scene in commits:
        yield f"commit refs/heads/main\ncommitter Demo <demo@example.com> {when} +0000\n".encode()
        yield _data(scene.message)
        for old, new in scene.moves.items():
            texts[new] = texts.pop(old)
            yield f"R {old} {new}\n".encode()
        longer = {path: texts.get(path, "") + more for path, more in scene.appends.items()}
        for path, text in (longer | scene.rewrites).items():
            texts[path] = text
            yield f"M 100644 inline {path}\n".encode() + _data(texts[path])


def _data(text: str) -> bytes:
    return b"data %d\n%s\n" % (len(encode(text)), encode(text))
