"""Lists that tools read and no compiler checks. Today's files show them, without any history."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from garden_tui.git import roles
from garden_tui.git.rules import Rule, stem_in
from garden_tui.learning import weights
from garden_tui.learning.material import Material
from garden_tui.learning.miners.links import place

_TEST_ROOT = re.compile(r"(^|/)tests/([^/]{1,80}/)?(lib|main|mod)\.rs$")
_NAVIGATIONS = {
    r"(mkdocs\.ya?ml|zensical\.toml|sidebars\.([cm]?js|ts|json))": "docs/",
    r"astro\.config\.m?[jt]s": "src/content/docs/",
    r"(SUMMARY\.md|(docs|mint)\.json|index\.rst|\.vitepress/config\.m?[jt]s)": "",
}
"""By the end of its path, where the pages lie from there."""
_NAVIGATION = re.compile(rf"(?:^|(?<=/))(?:{'|'.join(_NAVIGATIONS)})$")
_FINDS_PAGES = re.compile(r":glob:|autogenerate|awesome-(pages|nav)")
_WRITES_EXPORTS = re.compile(r'"([tz]shy|tsdown|@preconstruct/cli)"')
_PAGE = re.compile(r"[\w./-]+")
_NO_MEMBER = re.compile(r"(?i)(.*/)?(mod|lib|main|index|readme|summary|404|_[^/]*)")


class StandingList(NamedTuple):
    rule: Rule
    why: str
    listed: int
    files: int


def standing_lists(material: Material) -> Iterator[StandingList]:
    paths = [
        path
        for path in material.snapshot.blobs
        if path.endswith("package.json") or _TEST_ROOT.search(path) or _NAVIGATION.search(path)
        if not roles.is_under(path, (*roles.SAMPLES, *roles.FIXTURES, *roles.VENDORED))
    ]
    for path, text in material.snapshot.read(paths).items():
        if path.endswith(".rs"):
            yield from _test_modules(path, text, material)
        elif not roles.is_test(path):
            find = _exports if path.endswith("package.json") else _navigation
            yield from find(path, text, material)


def _test_modules(path: str, text: str, material: Material) -> Iterator[StandingList]:
    folder, read = roles.folder(path), material.snapshot.text
    manifest = f"{folder.removesuffix('tests/')}Cargo.toml"
    crate = read(manifest) if folder.endswith("tests/") else ""
    if "[package]" in crate and not re.search(r"autotests ?= ?false", crate):
        return  # Cargo finds each of these files by itself
    modules = re.findall(r"(?m)^(?:pub(?:\(\w+\))? )?mod (?:r#)?(\w+);", text)
    some = material.snapshot.read(f"{folder}{name}.rs" for name in modules[: weights.RECENT])
    if 2 * sum(bool(re.search(r"test[\](]", code)) for code in some.values()) > len(some):
        why = "A test file without its `mod` line there is never compiled, so its tests never run."
        yield from _complete([f"{folder}*.rs"], path, modules.__contains__, why, material)


def _navigation(path: str, text: str, material: Material) -> Iterator[StandingList]:
    if _FINDS_PAGES.search(text) or (path.endswith(".rst") and "toctree::" not in text):
        return
    ends = ((re.search(rf"{end}$", path), pages) for end, pages in _NAVIGATIONS.items())
    root = next(path[: end.start()] + pages for end, pages in ends if end)
    named = {re.sub(r"^\.?/|\.(mdx?|rst|html)$|/$", "", word) for word in _PAGE.findall(text)}
    why = "The navigation names each page, so a new one is left out of it until it is listed."
    for ending in (".rst",) if path.endswith(".rst") else (".md", ".mdx"):
        kinds = [f"{root}**{ending}", f"{root}*{ending}"] if root else []
        yield from _complete(kinds, path, named.__contains__, why, material)


def _exports(path: str, text: str, material: Material) -> Iterator[StandingList]:
    exported = re.findall(r'"\./([\w./*-]+)"\s*:', text.partition('"exports"')[2])
    is_by_hand = len(exported) <= weights.LISTED_SAMPLE and not _WRITES_EXPORTS.search(text)
    if is_by_hand and len(exported) >= weights.STANDING_LIST and "*" not in exported:
        why = "Its `exports` name each entry point, so users cannot import one that is not listed."
        ends = ("*/index.ts", "*/index.js", "*.ts", "*.js")
        kinds = [f"{roles.folder(path)}src/{end}" for end in ends]
        yield from _complete(kinds, path, exported.__contains__, why, material)


def _complete(
    kinds: list[str], target: str, lists: Callable[[str], bool], why: str, material: Material
) -> Iterator[StandingList]:
    """The first of these kinds of file that the target lists nearly all of."""
    for kind in kinds:
        rule = Rule(kind, target, "add")
        paths = filter(rule.target, material.traces.tracked_under(place(kind)))
        stems = [s for p in paths if not _NO_MEMBER.fullmatch(s := stem_in(kind, p) or "")]
        listed = sum(map(lists, stems))
        if listed >= max(weights.STANDING_LIST, weights.COMPLETE * len(stems)):
            is_flat = not any("/" in stem for stem in stems)
            rule = Rule(kind.replace("**", "*"), target, "add") if is_flat else rule
            yield StandingList(rule, why, listed, len(stems))
            return
