"""Hooks that guard tools. The host drops a whole file rather than lose one of them in silence."""

from collections.abc import Collection, Iterator
from typing import Any

from garden_tui.host.shapes import (
    ABSENT,
    FLAG,
    OBJECT,
    POSITIVE,
    TEXT,
    TEXTS,
    URL,
    Keys,
    Misfit,
    Shape,
    as_list,
    each,
    list_of,
    map_of,
    one_of,
    record,
    tagged,
)

GUARDS = ("PreToolUse", "PermissionRequest")
_OTHER_EVENTS = """
    PostToolUse PostToolUseFailure PostToolBatch Notification UserPromptSubmit UserPromptExpansion
    SessionStart SessionEnd Stop StopFailure Interrupt SubagentStart SubagentStop PreCompact
    PostCompact PreModelSwitch PostModelSwitch PermissionDenied Setup TeammateIdle TaskCreated
    TaskCompleted Elicitation ElicitationResult ConfigChange WorktreeCreate WorktreeRemove
    InstructionsLoaded CwdChanged FileChanged DirectoryAdded MessageDisplay PreSkillShellCommand
"""
EVENTS = (*GUARDS, *_OTHER_EVENTS.split())
_NEVER_HOOKS = ("mcpServers", "lspServers", "metadata")
_LEVELS = 4  # how far below a key the host looks for a misplaced hook


def _hook(required: str, **keys: Shape) -> Shape:
    return record(required, **each("if statusMessage", TEXT), timeout=POSITIVE, once=FLAG, **keys)


_ON_FAILURE = one_of("continue", "block")
HOOK = tagged(
    "type",
    command=_hook(
        "command",
        command=TEXT,
        args=TEXTS,
        shell=one_of("bash", "powershell"),
        onFailure=_ON_FAILURE,
        **each("async asyncRewake", FLAG),
    ),
    prompt=_hook("prompt", prompt=TEXT, model=TEXT, continueOnBlock=FLAG),
    agent=_hook("prompt", prompt=TEXT, model=TEXT),
    http=_hook("url", url=URL, headers=map_of(TEXT), allowedEnvVars=TEXTS, onFailure=_ON_FAILURE),
    mcp_tool=_hook("server tool", server=TEXT, tool=TEXT, input=OBJECT),
)
_GROUPS = list_of(record("hooks", matcher=TEXT, hooks=list_of(HOOK)))
WELL_FORMED = record("", ABSENT, **dict.fromkeys(EVENTS, _GROUPS))


def misplaced(keys: dict[str, Any], unchecked: Collection[str] = _NEVER_HOOKS) -> Misfit | None:
    """What looks like a guard outside `hooks`. The host does not look under `unchecked` keys."""
    outside = {key: value for key, value in keys.items() if key != "hooks"}
    return next(_strays(outside, (), _LEVELS + 1, unchecked), None)


def malformed(hooks: Any) -> Misfit | None:
    """A guard under `hooks` that cannot be loaded. Other events may hold anything."""
    if not isinstance(hooks, dict):
        holds_objects = any(isinstance(item, dict) for item in as_list(hooks))
        is_meant = holds_objects or any(_strays(hooks, (), _LEVELS, ()))
        return OBJECT.misfit(hooks, ("hooks",)) if is_meant else None
    if _is_group(hooks):
        return Misfit(("hooks", "hooks"), "belongs under an event")
    for event, groups in hooks.items():
        at = ("hooks", event)
        if event in GUARDS and groups is not None and (found := _GROUPS.misfit(groups, at)):
            return found
        is_event = event in EVENTS or isinstance(groups, list)
        if found := next(_strays(groups, at, _LEVELS, (), is_event), None):
            return found
    return None


def _strays(
    value: Any, at: Keys, levels: int, unchecked: Collection[str], in_event: bool = False
) -> Iterator[Misfit]:
    if not levels or not isinstance(value, dict | list):
        return
    if isinstance(value, dict) and not in_event and _is_group(value):
        yield Misfit((*at, "hooks"), "is taken for a misplaced hook; give the key another name")
    for key, part in value.items() if isinstance(value, dict) else enumerate(value):
        if key in GUARDS and part not in (None, []):
            yield Misfit((*at, key), "belongs directly under `hooks`")
        elif key not in unchecked:
            yield from _strays(part, (*at, key), levels - 1, unchecked, in_event or key in EVENTS)


def _is_group(value: dict[str, Any]) -> bool:
    hooks = value.get("hooks") if value.keys().isdisjoint(EVENTS) else None
    if isinstance(hooks, dict):
        return "matcher" in value or isinstance(hooks.get("type"), str)
    return isinstance(hooks, list) and bool(hooks)
