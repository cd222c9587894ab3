"""Puts the hook into the project's settings, and takes it out again."""

from pathlib import Path
from typing import Any

from garden_tui.host import settings, settings_edit, shapes
from garden_tui.host.tools import hooks
from garden_tui.project import Project
from garden_tui.rules.hook.steps import EDITING_TOOLS
from garden_tui.store.change import Change, Draft

_CALL = "garden-tui rules hook"
COMMAND = f"{_CALL} 2>/dev/null || true"
"""Silent for a teammate who lacks garden-tui, or has a release without the hook."""
INSTALL, REMOVE = "Install the hook", "Remove the hook"

_TOOLS = "|".join(("Bash", *EDITING_TOOLS))
_MATCHERS = {"PreToolUse": _TOOLS, "PostToolUse": _TOOLS, "PostToolUseFailure": "Bash", "Stop": ""}
_SECONDS = 10


def groups() -> dict[str, dict[str, Any]]:
    """For each event, what goes into its list. The seed plugin ships the same."""
    handlers = [{"type": "command", "command": COMMAND, "timeout": _SECONDS}]
    return {
        event: {**({"matcher": matcher} if matcher else {}), "hooks": handlers}
        for event, matcher in _MATCHERS.items()
    }


def is_installed(project: Project) -> bool:
    """In any settings file, or by a plugin."""
    return any(_CALL in command for command in hooks.commands(project, "PreToolUse"))


def plan_install(project: Project, local: bool = False) -> Change:
    draft, path = Draft(), _files(project)[local]
    for event, group in groups().items():
        if _CALL not in str(_listed(draft, path, event)):
            settings_edit.add(draft, project.places, path, ("hooks", event), group)
    settings_edit.restore_spelling(project, draft)
    if not local and any(draft.written()):
        draft.notes.append("Commit it with .claude/garden/, and your teammates get the same")
    if reason := hooks.all_off(project):
        draft.notes.append(f"It will not run: {reason}")
    return draft.change(INSTALL)


def plan_remove(project: Project) -> Change:
    """From both files. Other hooks stay, even those that someone put in the same group."""
    draft = Draft()
    for path in _files(project):
        for event in _MATCHERS:
            listed = _listed(draft, path, event)
            shared = [g for g in listed if _handlers(g) and len(_handlers(g)) < len(g["hooks"])]
            settings_edit.remove(draft, path, ("hooks", event), lambda g: bool(_handlers(g)))
            for group in shared:
                rest = {**group, "hooks": [h for h in group["hooks"] if h not in _handlers(group)]}
                settings_edit.add(draft, project.places, path, ("hooks", event), rest)
            if _CALL in str(_listed(draft, path, event)):
                place = f"{event} in {project.places.short(path)}"
                draft.notes.append(f"A command of your own still calls it, and stays: {place}")
    settings_edit.restore_spelling(project, draft)
    return draft.change(REMOVE)


def _files(project: Project) -> tuple[Path, Path]:
    return project.places.root / ".claude/settings.json", settings.local_path(project.places)


def _listed(draft: Draft, path: Path, event: str) -> list[Any]:
    listed = shapes.part(settings_edit.drafted(draft, path).values, "hooks", event)
    return listed if isinstance(listed, list) else []


def _handlers(group: Any) -> list[Any]:
    """Ours, in one group of an event's list."""
    listed = shapes.part(group, "hooks")
    handlers = listed if isinstance(listed, list) else []
    return [h for h in handlers if shapes.part(h, "command") in (COMMAND, _CALL)]
