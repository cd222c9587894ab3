"""Auto memory: the notes that Claude Code keeps for itself, of which it loads `MEMORY.md`."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from garden_tui.errors import BadFile, Refusal
from garden_tui.findings import Finding
from garden_tui.host import settings, settings_edit
from garden_tui.host.instructions import content
from garden_tui.host.part import Part
from garden_tui.host.transcripts.sessions import folder_name
from garden_tui.places import Places
from garden_tui.project import Project
from garden_tui.store import files
from garden_tui.store.change import Draft
from garden_tui.text import json_edit
from garden_tui.text.lines import BOM, lines_of
from garden_tui.text.wording import count

_MOST_LINES, _MOST_CHARACTERS = 200, 25_000
_SETTING, _VARIABLE = "autoMemoryEnabled", "CLAUDE_CODE_DISABLE_AUTO_MEMORY"


def find(project: Project) -> Iterator[Part]:
    places = project.places
    path = memory_file(places)
    name = places.relative(path)
    try:
        text = files.read(path)
    except BadFile as error:
        yield Part("memory", name, "local", path, "never", error.cause, "broken")
        return
    if text is None:
        return
    whole = content.parse(text).sent
    kept = _cut(whole)
    sent = _quoted(kept) if kept else ""
    if off := why_off(places):
        yield Part("memory", name, "local", path, "never", off, "off", sent)
    elif not sent:
        yield Part("memory", name, "local", path, "never", "it has no text to send")
    else:
        faults = () if kept == whole else (_cut_fault(path, whole, kept),)
        reason = "it loads in every session" + ", cut short" * bool(faults)
        yield Part("memory", name, "local", path, "start", reason, sent=sent, faults=faults)


def switch_off(project: Project, draft: Draft, part: Part, local: bool) -> None:
    """Memory is personal, so its switch always is."""
    _switch(project, draft, False)
    draft.notes.append("Claude Code also stops writing memory here. What it wrote stays")


def switch_on(project: Project, draft: Draft, part: Part) -> None:
    if _is_off_by_variable():
        raise Refusal(f"memory is still off: {_VARIABLE} is set")
    _switch(project, draft, True)


def _switch(project: Project, draft: Draft, wanted: bool) -> None:
    places, local = project.places, settings.local_path(project.places)
    decider, value = _setting(places, _SETTING)
    if (value is not False) == wanted:
        return
    _, beneath = _setting(places, _SETTING, without=local)
    if decider == local and (beneath is not False) == wanted:
        draft.write(local, json_edit.drop(settings_edit.text_of(draft, local), [_SETTING]))
    else:
        settings_edit.override(draft, places, [_SETTING], wanted, local=True)
    settings_edit.restore_spelling(project, draft)


def memory_file(places: Places) -> Path:
    """It need not exist. All folders and worktrees of a project share it."""
    _, chosen = _setting(places, "autoMemoryDirectory")
    if chosen and chosen.startswith("~/"):
        return Path(places.home, chosen[2:], "MEMORY.md")
    if chosen and os.path.isabs(chosen):
        return Path(chosen, "MEMORY.md")
    root = places.main_checkout if places.git_dir else places.cwd
    projects, name = places.host / "projects", folder_name(root)
    hashed = sorted(projects.glob(f"{name}-*")) if len(name) < len(str(root)) else []
    return (hashed[0] if len(hashed) == 1 else projects / name) / "memory/MEMORY.md"


def _setting(places: Places, key: str, without: Path | None = None) -> tuple[Path | None, Any]:
    """The file that decides, and its value."""
    for file in map(settings.read, reversed(settings.paths(places))):
        if key in file.values and file.path != without:
            return file.path, file.values[key]
    return None, None


def _is_off_by_variable() -> bool:
    return os.environ.get(_VARIABLE, "").lower() in ("1", "true", "yes", "on")


def why_off(places: Places) -> str:
    if _is_off_by_variable():
        return f"{_VARIABLE} is set"
    file, value = _setting(places, _SETTING)
    return f"`{_SETTING}` is false in {places.short(file)}" if file and value is False else ""


def _cut(text: str) -> str:
    """At the end of a line, if there is one."""
    text = "\n".join(text.split("\n")[:_MOST_LINES])
    if len(text) <= _MOST_CHARACTERS:
        return text
    return text[: _MOST_CHARACTERS + 1].rpartition("\n")[0] or text[:_MOST_CHARACTERS]


def _quoted(text: str) -> str:
    """As the host sends it: each line quoted once, with LF line ends and no stray BOM."""
    return re.sub("(?m)^(?:> )*", "> ", "\n".join(lines_of(text.replace(BOM, ""))))


def _cut_fault(path: Path, whole: str, kept: str) -> Finding:
    lost = count(len(whole[len(kept) :].strip().split("\n")), "line")
    message = (
        f"Claude Code cuts its memory at {_MOST_LINES} lines or {_MOST_CHARACTERS:,} characters, "
        f"which loses the last {lost}. Move details into files beside it"
    )
    return Finding("warning", "cut-memory", path, None, message, path.name)
