"""Where an `@` import leads, and how to write one that leads to a given file."""

import os
from pathlib import Path

MOST_HOPS = 4
_ENDINGS = """
    md txt text rst adoc asciidoc org tex latex json yaml yml toml xml csv ini cfg conf config env
    properties lock log diff patch html htm css scss sass less js jsx mjs cjs ts tsx mts cts vue
    svelte astro ejs hbs pug jade py pyi pyw rb erb rake go rs java kt kts scala c cc cpp cxx h hpp
    hxx cs swift php pl pm lua r dart ex exs erl hrl clj cljs cljc edn hs lhs elm ml mli f f90 f95
    for sh bash zsh fish ps1 bat cmd sql graphql gql proto cmake make makefile gradle sbt
"""
TEXT_ENDINGS = frozenset(["", *(f".{ending}" for ending in _ENDINGS.split())])


def real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def target(written: str, importer: Path, home: Path) -> Path:
    """A relative path starts from the importing file's real folder."""
    name = written.replace("\\ ", " ")
    path = home / name[2:] if name.startswith("~/") else real(importer).parent / name
    return Path(os.path.normpath(path))


def spelling(path: Path, importer: Path) -> str:
    """What to write after `@` in `importer`, so that it leads to `path`."""
    ways = (os.path.relpath(end, real(importer).parent) for end in (path, real(path)))
    shortest = min(map(Path, ways), key=lambda way: (way.parts.count(".."), way.name != path.name))
    return shortest.as_posix().replace(" ", "\\ ")
