"""A project's technologies, from its manifests. A new technology is a row in `_MARKERS`."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from garden_tui.errors import BadFile, BadText
from garden_tui.findings import Finding
from garden_tui.git import roles
from garden_tui.git.checkout import working_files
from garden_tui.library import manifests
from garden_tui.project import Project
from garden_tui.store import files
from garden_tui.text.lines import encode

_MAX_MANIFESTS = 400

# By a manifest's language: each technology, and the packages that prove it.
_MARKERS: dict[str, dict[str, str]] = {
    "ruby": {"rails": "rails railties", "hotwire": "turbo-rails stimulus-rails"},
    "node": {
        "typescript": "typescript",
        "react": "react react-dom next",
        "nextjs": "next",
        "vue": "vue nuxt",
        "svelte": "svelte",
        "angular": "@angular/core",
        "express": "express",
        "hotwire": "@hotwired/turbo @hotwired/turbo-rails @hotwired/stimulus",
    },
    "python": {"django": "django", "fastapi": "fastapi", "flask": "flask"},
    "go": {"gin": "github.com/gin-gonic/gin"},
    "rust": {"tokio": "tokio"},
    "java": {"spring": "org.springframework"},
    "php": {"laravel": "laravel/framework"},
}
_KNOWN = {*_MARKERS, *(tech for markers in _MARKERS.values() for tech in markers)}
_OTHER_NAMES = {"golang": "go", "javascript": "node", "js": "node", "nodejs": "node"}


@dataclass(frozen=True)
class Detected:
    tech: str
    file: str
    """From the project's root. Of several manifests, the one nearest to it."""


@dataclass(frozen=True)
class Stack:
    results: tuple[Detected, ...] = ()
    warnings: tuple[Finding, ...] = ()

    @property
    def techs(self) -> set[str]:
        return {result.tech for result in self.results}

    def matches(self, techs: Iterable[str]) -> list[Detected]:
        wanted = techs_in(techs)
        return [result for result in self.results if result.tech in wanted]

    def rules_out(self, techs: Iterable[str]) -> bool:
        """Whether none of them is used here. False if any could have gone undetected."""
        names = {_OTHER_NAMES.get(tech, tech) for tech in techs}
        is_certain = bool(self.results) and not self.warnings and names <= _KNOWN
        return is_certain and bool(names) and names.isdisjoint(self.techs)


def of_project(project: Project) -> Stack:
    return detect(project.places.root, working_files(project.git))


def detect(root: Path, paths: Iterable[str]) -> Stack:
    kinds = {path: kind for path in paths if (kind := manifests.kind_of(path)) and _is_own(path)}
    found: dict[str, str] = {}
    nearest, warnings = sorted(kinds, key=lambda path: (path.count("/"), path)), []
    if unread := nearest[_MAX_MANIFESTS:]:
        cause = f"not read, nor are those after it: past the limit of {_MAX_MANIFESTS} manifests"
        warnings.append(Finding("warning", "limit-reached", root / unread[0], None, cause))
    for path in nearest[:_MAX_MANIFESTS]:
        try:
            for tech in _techs(root / path, kinds[path]):
                found.setdefault(tech, path)
        except (BadFile, BadText) as error:
            warnings.append(
                Finding("warning", "broken-manifest", root / path, error.line, error.cause)
            )
    return Stack(tuple(Detected(*pair) for pair in found.items()), tuple(warnings))


def techs_in(words: Iterable[str]) -> tuple[str, ...]:
    """The technologies that can be detected, among lower-case words."""
    names = (_OTHER_NAMES.get(word, word) for word in words)
    return tuple(dict.fromkeys(name for name in names if name in _KNOWN))


def is_framework(tech: str) -> bool:
    return tech not in _MARKERS


def _is_own(path: str) -> bool:
    return not any(map(roles.is_foreign, path.split("/")[:-1]))


def _techs(path: Path, kind: manifests.ManifestKind) -> list[str]:
    if (text := files.read(path)) is None:
        return []
    packages = kind.packages(encode(text))
    markers = _MARKERS.get(kind.language, {})
    return [kind.language, *(t for t, names in markers.items() if packages & set(names.split()))]
