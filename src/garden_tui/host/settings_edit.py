"""Edits to the host's settings files. A file that the host ignores is left alone."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from garden_tui.errors import BadFile, Refusal
from garden_tui.host import personal, settings, shapes
from garden_tui.places import Places
from garden_tui.project import Project
from garden_tui.store import files
from garden_tui.store.change import Draft
from garden_tui.text import json_edit

NO_SETTINGS = "{}\n"


def text_of(draft: Draft, path: Path) -> str:
    """Text that is safe to splice into."""
    try:
        text = draft.read(path)
        settings.parse(path, text)
    except BadFile as error:
        cause = f"{error.cause}. Claude Code ignores this file, so it was left alone"
        raise BadFile(path, cause, error.line) from error
    return NO_SETTINGS if text is None or settings.is_blank(text) else text


def drafted(draft: Draft, path: Path) -> settings.Settings:
    """A settings file as the draft would leave it."""
    try:
        return settings.Settings(path, settings.parse(path, draft.read(path)))
    except BadFile as error:
        return settings.Settings(path, fault=error)


def files_for(places: Places, file: Path, is_projects: bool) -> list[Path]:
    """Where a switch reaches as far as the part in `file` does, and holds in the current folder.

    The host reads only the working folder's shared file, so a subfolder needs the local one too.
    """
    if not is_projects:
        return [places.host / "settings.json"]
    holders = (f for f in places.project_folders if file.is_relative_to(f / ".claude"))
    owner = next(holders, places.root)
    shared = owner / ".claude/settings.json"
    return [shared] if owner == places.cwd else [shared, settings.local_path(places)]


def put(draft: Draft, places: Places, path: Path, keys: Sequence[str], value: object) -> None:
    text = text_of(draft, path)
    holder = settings.parse(path, text)
    for depth, key in enumerate(keys[:-1], 1):
        if not isinstance(holder := holder.get(key, {}), dict):
            line = settings.line_of(text, tuple(keys[:depth]))
            raise BadFile(path, f"`{key}` must be an object", line)
    _write(draft, places, path, json_edit.put(text, keys, value))


def add(draft: Draft, places: Places, path: Path, keys: Sequence[str], item: object) -> None:
    """To the list at `keys`, unless it is there."""
    text = text_of(draft, path)
    listed = shapes.part(settings.parse(path, text), *keys)
    if not isinstance(listed, list | None):
        raise BadFile(path, f"`{keys[-1]}` must be a list", settings.line_of(text, tuple(keys)))
    if listed is None:
        put(draft, places, path, keys, [item])
    elif item not in listed:
        _write(draft, places, path, json_edit.append(text, keys, item))


def remove(draft: Draft, path: Path, keys: Sequence[str], unwanted: Callable[[Any], bool]) -> None:
    listed = _value(draft, path, keys)
    if isinstance(listed, list) and any(map(unwanted, listed)):
        draft.write(path, json_edit.remove(text_of(draft, path), keys, unwanted))


def override(draft: Draft, places: Places, keys: Sequence[str], value: object, local: bool) -> None:
    """Set a value in the file that decides it now, or else in the personal one."""
    holders = _holders(draft, places, keys)
    path = holders[-1] if holders and not local else settings.local_path(places)
    put(draft, places, path, keys, value)


def reinstate(project: Project, draft: Draft, keys: Sequence[str], value: object) -> None:
    """Like `override`, but an override that only hides this value is taken out."""
    holders = _holders(draft, project.places, keys)
    if len(holders) > 1 and _value(draft, holders[-2], keys) == value:
        draft.write(holders[-1], json_edit.drop(text_of(draft, holders[-1]), keys))
    else:
        override(draft, project.places, keys, value, local=False)
    restore_spelling(project, draft)


def restore_spelling(project: Project, draft: Draft) -> None:
    """Where the draft takes back our last changes to a file, use the bytes from before them."""
    shared = (folder / ".claude/settings.json" for folder in project.places.project_folders)
    known = [*settings.paths(project.places), *shared]
    for path in [path for path in draft.written() if path in known]:
        text = files.read(path)
        for step in project.journal.past(path):
            if step.after != text:  # edited by hand since, and that spelling stays
                break
            text = step.before
            with suppress(BadFile):
                old, new = (settings.parse(path, one) for one in (text, draft.read(path)))
                if _meaning(old) == _meaning(new):
                    draft.write(path, text)
                    break


def _meaning(value: Any) -> Any:
    """Without the empty lists and objects, which a removal drops."""
    if not isinstance(value, dict):
        return value
    return {k: inner for k, v in value.items() if (inner := _meaning(v)) not in ([], {})}


def _holders(draft: Draft, places: Places, keys: Sequence[str]) -> list[Path]:
    """The files that set a value, in rising priority."""
    found = [path for path in settings.paths(places) if _value(draft, path, keys) is not None]
    if found and settings.is_managed(found[-1]):
        raise Refusal(f"an administrator sets `{keys[0]}` in {found[-1]}")
    return found


def _value(draft: Draft, path: Path, keys: Sequence[str]) -> Any:
    return shapes.part(drafted(draft, path).values, *keys)


def _write(draft: Draft, places: Places, path: Path, text: str) -> None:
    if path == settings.local_path(places) and draft.read(path) is None:
        personal.keep_out_of_git(draft, places, path)
    draft.write(path, text)
