"""How dependencies are declared, where that is not what the package manager would write."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import tomli

from garden_tui.git import roles
from garden_tui.learning.material import Material
from garden_tui.learning.tree.siblings.habit import SharedHabit, nearly_all, own_files
from garden_tui.tasks.values import table

_MOST_MANIFESTS = 20
_TABLES = ("dependencies", "devDependencies", "dev-dependencies")
_SETTINGS = (".npmrc", ".yarnrc.yml", "bunfig.toml", "pnpm-workspace.yaml")
_SET_BY_TOOL = re.compile(r"(?i)exact|save-?prefix|SemverRangePrefix|catalogMode")


class Style(NamedTuple):
    manifest: str
    follows: re.Pattern[str]
    text: str
    why: str
    subject: str
    members_only: bool = False
    """The manifest at the root declares what the others refer to."""


_STYLES = (
    Style(
        "Cargo.toml",
        re.compile("inherited"),
        "Declare a new dependency under `[workspace.dependencies]` in the root `Cargo.toml`, "
        "and use it in a crate with `workspace = true`.",
        "`cargo add` would give the crate a version of its own.",
        "workspace",
        members_only=True,
    ),
    Style(
        "Cargo.toml",
        re.compile(r"\d++(\.\d++)?"),
        'In `Cargo.toml`, leave the patch number out of a dependency\'s version: `"1"` or `"0.4"`.',
        "`cargo add` writes all three numbers.",
        "cargo.toml",
    ),
    Style(
        "package.json",
        re.compile(r"catalog:.*"),
        "Put a new dependency's version in the workspace's catalog, "
        "and refer to it in `package.json` with `catalog:`.",
        "Adding it in the usual way gives the package a version of its own.",
        "catalog",
    ),
    Style(
        "package.json",
        re.compile(r"\d++\.\d++\.\d.*"),
        "Pin each dependency in `package.json` to an exact version, without `^` or `~`.",
        "The package manager writes a range unless it is told otherwise.",
        "exact",
    ),
)
_PARSERS: dict[str, Callable[[str], Any]] = {"Cargo.toml": tomli.loads, "package.json": json.loads}


def habits(material: Material) -> Iterator[SharedHabit]:
    declared = {manifest: list(_declared(manifest, material)) for manifest in _PARSERS}
    if any(map(_SET_BY_TOOL.search, material.snapshot.read(_SETTINGS).values())):
        declared["package.json"] = []
    for style in _STYLES:
        cases = [
            case for case in declared[style.manifest] if "/" in case[0] or not style.members_only
        ]
        following = [path for path, version in cases if style.follows.fullmatch(version)]
        others = [path for path, version in cases if not style.follows.fullmatch(version)]
        if nearly_all(following, others):
            yield SharedHabit(
                f"dependencies {style.subject}",
                style.text,
                style.why,
                list(dict.fromkeys(following)),
                f"{len(following)} of the {len(cases)} dependencies that were read are",
                (f"**/{style.manifest}",),
                style.subject,
            )


def _declared(manifest: str, material: Material) -> Iterator[tuple[str, str]]:
    """Each manifest's path with each version in it, but for the project's own packages."""
    paths = [p for p in own_files(material, (manifest,)) if not roles.is_test(p)]
    paths = sorted(paths, key=lambda path: path.count("/"))[:_MOST_MANIFESTS]
    for path, text in material.snapshot.read(paths).items():
        with suppress(ValueError, RecursionError):
            values = table(_PARSERS[manifest](text))
            for value in (v for name in _TABLES for v in table(values.get(name)).values()):
                keys = value if isinstance(value, dict) else {"version": value}
                version = "inherited" if keys.get("workspace") else str(keys.get("version", "*"))
                if "path" not in keys and not version.startswith(("workspace:", "file:", "*")):
                    yield path, version
