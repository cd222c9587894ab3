"""Switching a skill off and on, with the host's `skillOverrides`."""

from pathlib import Path

from garden_tui.errors import Refusal
from garden_tui.host import settings, settings_edit
from garden_tui.host.part import Part
from garden_tui.host.skills import options, parts
from garden_tui.host.skills.options import OVERRIDES, SkillOptions
from garden_tui.places import Places
from garden_tui.project import Project
from garden_tui.store.change import Draft
from garden_tui.text import json_edit


def switch_off(project: Project, draft: Draft, part: Part, local: bool) -> None:
    if part.state == "broken":
        raise Refusal(f"{part.name} does not load anyway: {part.reason}")
    if part.plugin:
        raise Refusal(
            f"Claude Code has no switch for one skill of a plugin. Switch the whole plugin off with"
            f" `context disable plugin {part.plugin}`, or add the deny rule Skill({part.name}),"
            " which stops Claude from using it but saves no tokens"
        )
    places = project.places
    for path in (
        [settings.local_path(places)]
        if local
        else settings_edit.files_for(places, part.path, part.scope != "user")
    ):
        settings_edit.put(draft, places, path, (OVERRIDES, part.name), "off")
    _overrule(draft, places, part.name, "off")
    for other in parts.find(project):
        if other.name == part.name and other.path != part.path and other.state != "broken":
            where = places.short(other.path)
            draft.notes.append(f"The switch goes by name, so it also hides {where}")


def switch_on(project: Project, draft: Draft, part: Part) -> None:
    places = project.places
    if part.state == "broken":
        raise Refusal(f"{part.name} does not load: {part.reason}")
    if denier := _options(draft, places).denied.get("*"):
        raise Refusal(f"{part.name} is still off: {places.short(denier)} denies every skill")
    if part.plugin:
        if part.state == "off":
            raise Refusal(f"{part.reason}; switch it on with `context enable plugin {part.plugin}`")
        return
    # The user's file speaks for every project, so one project's skill only overrules it here.
    users = [places.host / "settings.json"] if part.scope != "user" else []
    for path in dict.fromkeys(
        [*settings.paths(places), *settings_edit.files_for(places, part.path, part.scope != "user")]
    ):
        if path not in users and not settings.is_managed(path):
            _take_back(project, draft, path, part.name)
    if _options(draft, places).overrides.get(part.name, ("on",))[0] != "name-only":
        _overrule(draft, places, part.name, "on")
    settings_edit.restore_spelling(project, draft)
    if denier := _options(draft, places).denied.get(part.name):
        draft.notes.append(f"{places.short(denier)} still denies Skill({part.name})")
    if part.state == "shadowed":
        draft.notes.append(f"{part.name} is still not listed: {part.reason}")


def _overrule(draft: Draft, places: Places, name: str, wanted: str) -> None:
    """Where another file still has the last word, say it again in the personal one."""
    value, file = _options(draft, places).overrides.get(name, ("on", places.root))
    if value != wanted:
        if settings.is_managed(file):
            raise Refusal(f"{name} is set to {value} by an administrator, in {file}")
        settings_edit.put(draft, places, settings.local_path(places), (OVERRIDES, name), wanted)


def _take_back(project: Project, draft: Draft, path: Path, name: str) -> None:
    """Remove an override. One that our own switch replaced, such as `name-only`, returns."""
    keys, text = (OVERRIDES, name), draft.read(path) or ""
    if settings_edit.drafted(draft, path).values.get(OVERRIDES, {}).get(name, "on") == "on":
        return
    for step in project.journal.past(path):
        before = settings_edit.NO_SETTINGS if settings.is_blank(step.before) else str(step.before)
        if step.after == text == json_edit.put(before, keys, "off"):
            draft.write(path, step.before)
            return
    draft.write(path, json_edit.drop(text, keys))


def _options(draft: Draft, places: Places) -> SkillOptions:
    return options.read([settings_edit.drafted(draft, path) for path in settings.paths(places)])
