"""The libraries that agents come from: the built-in two, and the folders and clones added."""

import hashlib
import json
import re
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from garden_tui import seed
from garden_tui.errors import BadFile, BadText, Refusal
from garden_tui.growth import library
from garden_tui.store import files
from garden_tui.store.change import Change, Draft
from garden_tui.text import json_edit
from garden_tui.text.secrets import mask
from garden_tui.text.wording import count, slug
from garden_tui.workbench.bench import Workbench

_FILE_NAME = "libraries.json"
_BUILT_IN = (seed.LIBRARY, seed.CORE)
_URL = re.compile(r"(https?|ssh|git|file)://.+|\w[\w.-]*@\w[\w.-]*:.+")


@dataclass(frozen=True)
class Library:
    name: str
    source: str
    """A folder or a git URL, with any password masked. Empty for a built-in one."""
    folder: Path


def every(bench: Workbench) -> list[Library]:
    added = _added(bench).items()
    return [
        *(Library(name, mask(source), _folder(bench, source)) for name, source in added),
        *(Library(name, "", seed.MARKETPLACE / "plugins" / name) for name in _BUILT_IN),
    ]


def plan_add(bench: Workbench, source: str, name: str = "", fetch: bool = True) -> Change:
    """A URL is cloned into the state folder first, unless `fetch` is off, as for a preview."""
    is_url = bool(_URL.fullmatch(source))
    source = source if is_url else str((bench.places.cwd / Path(source).expanduser()).resolve())
    last_part = re.split(r"[/\\:]", source.rstrip("/").removesuffix(".git"))[-1]
    name, added = slug(name or last_part), _added(bench)
    if not name or name in (*added, *_BUILT_IN):
        raise Refusal(f"a library cannot be called “{name}”: it is taken, or empty. Use --name")
    if not is_url and not Path(source).is_dir():
        raise Refusal(f"{mask(source)} is neither a folder nor a git URL")
    draft = _listing(bench, {**added, name: source})
    if is_url and fetch:
        _clone(bench, source)
    if fetch or not is_url:
        draft.notes.append(f"{name} has {count(_size(_folder(bench, source), source), 'agent')}")
    return draft.change(f"Add the library {name}")


def plan_remove(bench: Workbench, name: str) -> Change:
    """The agents that were installed from it stay."""
    added = _added(bench)
    if added.pop(name, None) is None:
        raise Refusal(f"no added library is named {name} (there are: {', '.join(added) or 'none'})")
    return _listing(bench, added).change(f"Remove the library {name}")


def refresh(bench: Workbench, fetch: bool = True) -> list[str]:
    """Clone each URL anew, and return their names. A folder is always read as it is now."""
    urls = {name: source for name, source in _added(bench).items() if _URL.fullmatch(source)}
    for url in urls.values() if fetch else ():
        _clone(bench, url)
    return list(urls)


def _added(bench: Workbench) -> dict[str, str]:
    path = bench.places.config / _FILE_NAME
    try:
        added = json_edit.load(files.read(path) or "{}")
    except BadText as error:
        raise BadFile(path, error.cause, error.line) from error
    if not isinstance(added, dict) or not all(isinstance(v, str) for v in added.values()):
        raise BadFile(path, "must be an object from each library's name to its folder or URL")
    return added


def _listing(bench: Workbench, added: dict[str, str]) -> Draft:
    draft = Draft()
    draft.write(bench.places.config / _FILE_NAME, json.dumps(added, indent=2) + "\n", mode=0o600)
    return draft


def _folder(bench: Workbench, source: str) -> Path:
    if not _URL.fullmatch(source):
        return Path(source)
    return bench.places.state / "libraries" / hashlib.sha256(files.encode(source)).hexdigest()[:16]


def _size(folder: Path, source: str) -> int:
    found = (library.read("", path) for path in library.agent_paths(folder))
    if names := {agent.name for agent in found if agent}:
        return len(names)
    raise Refusal(f"{mask(source)} holds no agent that Claude Code would load")


def _clone(bench: Workbench, url: str) -> None:
    """The earlier copy is replaced only by a whole one."""
    from garden_tui.history.git import Git

    bench.ensure_writable()
    folder = _folder(bench, url)
    try:
        folder.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            # Away from the project, whose git settings could name a program to run.
            Git(Path(scratch)).run_as_user("clone", "--quiet", "--depth=1", "--", url, "new")
            if folder.exists():
                folder.rename(Path(scratch, "old"))
            shutil.move(Path(scratch, "new"), folder)
    except OSError as error:
        raise BadFile(folder, error.strerror or str(error)) from error
    except Refusal as error:
        raise Refusal(mask(f"cannot clone {url}: {error}")) from error
