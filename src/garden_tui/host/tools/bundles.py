"""Plugins as parts: each is switched whole, and costs what its own parts cost."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from garden_tui.errors import Refusal
from garden_tui.host import plugins, settings_edit
from garden_tui.host.part import Part
from garden_tui.host.tools.sources import Sources, never
from garden_tui.project import Project
from garden_tui.store.change import Draft
from garden_tui.text.wording import count

_KEY = "enabledPlugins"


def find(project: Project) -> Iterator[Part]:
    """Without their cost, which `totalled` adds."""
    sources = Sources.read(project.places)
    for plugin in sources.plugins:
        file = plugin.switched_in or project.places.host / "settings.json"
        path = plugin.folder / plugins.MANIFEST if plugin.folder and plugin.manifest else file
        reason = f"on in {project.places.short(file)}" if plugin.switched_in else "on by default"
        about = str(plugin.manifest.get("description") or plugin.entry.get("description") or "")
        part = Part("plugin", plugin.id, sources.scope_of(file), path, "start", reason)
        part = replace(part, body=about, alias=plugin.prefix)
        if plugin.off:
            yield never(part, "off", plugin.off)
        else:
            yield never(part, "broken", plugin.fault) if plugin.fault else part


def totalled(plugin: Part, parts: Sequence[Part]) -> Part:
    """With the cost of what it sends at start; if it is off, of the listings that it would send."""
    own = [part for part in parts if part.plugin == plugin.name]
    paid = [
        part
        for part in own
        if part.loads == "start" or (plugin.state == "off" and part.kind in ("agent", "skill"))
    ]
    known = [part.sent for part in paid if part.sent is not None]
    brings = ", ".join(count(n, kind) for kind, n in Counter(p.kind for p in own).items())
    unknown = len(paid) - len(known)
    remarks = [brings, f"{count(unknown, 'part')} of unknown cost" if unknown else ""]
    return replace(
        plugin,
        sent=None if unknown and not known else "".join(known),
        reason="; ".join(filter(None, [plugin.reason, *remarks])),
        members=tuple(paid),
    )


def switch_off(project: Project, draft: Draft, part: Part, local: bool) -> None:
    if part.state != "off":
        settings_edit.override(draft, project.places, (_KEY, part.name), False, local)
        draft.notes += _consequences(project, draft)


def switch_on(project: Project, draft: Draft, part: Part) -> None:
    if part.state == "broken":
        raise Refusal(f"{part.name} is on, but does not load: {part.reason}")
    if part.state == "off":
        settings_edit.reinstate(project, draft, (_KEY, part.name), True)
        draft.notes += _consequences(project, draft)


def _consequences(project: Project, draft: Draft) -> list[str]:
    """The plugins that the draft leaves on but unable to load, such as for a dependency."""
    sources = Sources.read(project.places)
    failing = {plugin.id for plugin in sources.plugins if plugin.fault and not plugin.off}
    return [
        f"{plugin.id} will not load: {plugin.fault}"
        for plugin in sources.after(draft).plugins
        if plugin.fault and not plugin.off and plugin.id not in failing
    ]
