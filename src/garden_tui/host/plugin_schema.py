"""What the host checks in a plugin's manifest, in a marketplace's catalogue, and in its entries."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from garden_tui.host import hook_schema
from garden_tui.host.shapes import (
    FILLED,
    FLAG,
    LIST,
    NUMBER,
    OBJECT,
    TEXT,
    TEXTS,
    URL,
    Misfit,
    Shape,
    as_list,
    each,
    either,
    list_of,
    map_of,
    matching,
    one_of,
    record,
    tagged,
)


def _one_or_more(*shapes: Shape) -> Shape:
    return either(*shapes, list_of(either(*shapes)))


def _path(ending: str = "") -> Shape:
    return matching(f"a path such as ./name{ending}", rf"\./.*{re.escape(ending)}")


def _where(shape: Shape, expected: str, holds: Callable[[Any], bool]) -> Shape:
    return replace(shape, expected=expected, accepts=lambda v: shape.accepts(v) and holds(v))


def _is_visible(name: str) -> bool:
    return " " not in name and {"Cc", "Cf", "Zl", "Zp"}.isdisjoint(map(unicodedata.category, name))


def _is_folder_name(name: str) -> bool:
    return name != "." and not any(mark in name for mark in ("/", "\\", ".."))


_NAME = _where(FILLED, "a name without spaces", _is_visible)
_PERSON = record("name", name=FILLED, email=TEXT, url=TEXT)
_COMMAND = _where(
    record(
        **each("description argumentHint model", TEXT),
        source=_path(),
        content=TEXT,
        allowedTools=TEXTS,
    ),
    "an object with either `source` or `content`",
    lambda command: bool(command.get("source")) != bool(command.get("content")),
)
_REMOTE_SERVER = record("url", url=TEXT, headers=map_of(TEXT))
SERVER = tagged(
    "type",
    "stdio",
    stdio=record("command", command=FILLED, args=TEXTS, env=map_of(TEXT)),
    **each("http streamable-http sse ws", _REMOTE_SERVER),
    **each("sdk sse-ide ws-ide claudeai-proxy", OBJECT),
)
_BUNDLE = matching("a bundle", r"(\./|https?://).*\.(mcpb|dxt)")
_LANGUAGE_SERVER = record(
    "command extensionToLanguage",
    command=FILLED,
    args=TEXTS,
    env=map_of(TEXT),
    extensionToLanguage=_where(map_of(FILLED), "an object that is not empty", bool),
)
_OPTION = record(
    "type title description",
    type=one_of("string", "number", "boolean", "directory", "file"),
    **each("title description", TEXT),
    **each("required sensitive multiple", FLAG),
    **each("min max", NUMBER),
    default=either(TEXT, NUMBER, FLAG, TEXTS),
)
_OPTIONS = _where(
    map_of(_OPTION),
    "an object whose keys are letters, digits and `_`",
    lambda options: all(key.isascii() and key.isidentifier() for key in options),
)
_MONITOR = record("name command description", **each("name command description", FILLED))
_EXPERIMENTAL = record(
    themes=_one_or_more(_path()), monitors=either(_path(".json"), list_of(_MONITOR))
)
_PARTS = {
    **_EXPERIMENTAL.keys,
    **each("outputStyles workflows", _one_or_more(_path())),
    "name": _NAME,
    "version": TEXT,
    "defaultEnabled": FLAG,
    "dependencies": list_of(either(FILLED, record("name", name=FILLED, marketplace=FILLED))),
    "agents": _one_or_more(_path(".md")),
    "commands": either(_path(), list_of(_path()), map_of(_COMMAND)),
    "skills": _one_or_more(_path(), one_of(".")),
    "mcpServers": _one_or_more(_path(".json"), _BUNDLE, map_of(SERVER)),
    "lspServers": _one_or_more(_path(".json"), map_of(_LANGUAGE_SERVER)),
    "channels": list_of(record("server", server=FILLED)),
    "userConfig": _OPTIONS,
    "settings": OBJECT,
    "experimental": either(_EXPERIMENTAL, Shape("anything", lambda _: True)),
}
MANIFEST = record("name", **_PARTS, hooks=_one_or_more(_path(".json"), OBJECT))
ENTRY = record(
    "name source",
    **_PARTS,
    **each("$schema displayName description repository license category", TEXT),
    **each("keywords tags", TEXTS),
    author=_PERSON,
    homepage=URL,
    hooks=_one_or_more(_path(".json"), hook_schema.WELL_FORMED),
    source=either(_path(), one_of("."), record("source")),
    strict=FLAG,
)
CATALOGUE = record(
    "name owner plugins",
    name=_where(_NAME, "a name without spaces or slashes", _is_folder_name),
    owner=_PERSON,
    plugins=LIST,
    **each("description version", TEXT),
    metadata=record(**each("pluginRoot description version", TEXT)),
    forceRemoveDeletedPlugins=FLAG,
    allowCrossMarketplaceDependenciesOn=TEXTS,
)


def manifest_misfit(manifest: Any) -> Misfit | None:
    return (
        MANIFEST.misfit(manifest)
        or next(filter(None, map(hook_schema.malformed, as_list(manifest.get("hooks")))), None)
        or hook_schema.misplaced(manifest)
    )
