"""The files and folders that a text names: in prose, globs, links, imports and a rule's `paths`."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from garden_tui.doctor.stale.drawings import drawings
from garden_tui.doctor.stale.sources import Source
from garden_tui.host.instructions import content
from garden_tui.text import frontmatter

_LONGEST_LINE = 4000
_MAY_CITE = re.compile(r"[/\]]|\.\S|file")
"""Spares most sentences the slower patterns."""
_URL = re.compile(r"(?<!\w)\w++://\S++")
_LINK = re.compile(r"\]\(<?+([^\s()<>]++)>?(?: \"[^\"]*+\")?\)|^ {0,3}\[[^\]^]++\]: ++(\S++)$")
_ROOT = r"\$?\{?\w{0,30}(?:PROJECT|SKILL|REPO)_(?:DIR|ROOT)\}?\"?/|\{baseDir\}/"
_WORD = re.compile(
    r"`(?P<spaced>(?:[\w.-]++/)++[\w-]++(?: [\w/-]++)++\.\w++)`"
    r"|(?<![\w$])(?!\w++(?<!file)[\s,:;`)])"  # most words are plain, and are passed over here
    rf"(?:{_ROOT})?+"
    r"(?P<word>(?:[\w.@+*~$%\\/-]|\[[\w.-]{1,40}\](?!\()|(?<=/)\(\w{1,40}\)(?=/)"
    r"|\{[^{}\s]{0,200}\}|(?<=[/_.-])<[\w -]{1,40}>|<[\w-]{1,40}>(?=[/.]))++)"
)
_PLAIN = re.compile(r"[\w./-]+")
_FILE = re.compile(r"[\w.-]*\.[A-Za-z]\w*+|[A-Z][a-z]++file")
_PLACEHOLDER = re.compile(
    r"[<>$%~\\]|\{[^{},]*+\}|\.\.\.(?!\w)|//|(?<![a-z])(?:path/to|foo|xxx+|yyyy|your|my)(?![a-z])",
    re.I,
)
_TREE = re.compile(r"[├└│]|[|`+]-- ")
_RUNS = re.compile(
    r"\b(?:(?:ba|z)?sh|node|python3?|ruby|tsx|bun|deno|uv|source)(?: run)?(?: -[\w=-]{1,40}){0,4} $"
)


@dataclass(frozen=True)
class CitedPath:
    written: str
    line: int
    start: int
    use: Literal["prose", "link", "import", "rule"]
    """The host acts on an import, and on a glob in a rule's `paths`."""
    pattern: str = ""
    """What follows `written` in a glob, from the first name with a wildcard."""
    anchor: str = ""

    @property
    def stop(self) -> int:
        return self.start + len(self.written)


@lru_cache(maxsize=512)
def cited_paths(source: Source) -> tuple[CitedPath, ...]:
    """Without placeholders, the lines of drawn trees, and scripts that a command runs."""
    found = [*_imports(source), *_rule_globs(source)] if source.kind == "instructions" else []
    taken = {(cited.line, cited.start) for cited in found}
    settings = {cited.line for cited in found if cited.use == "rule"}
    for number, line in enumerate(source.lines, 1):
        if ("/" in line or "." in line or "file`" in line) and number not in settings:
            has_links = source.is_markdown and ("](" in line or "]: " in line)
            has_links = has_links and number - 1 not in source.fenced
            on_line = _on_line(line[:_LONGEST_LINE], number, has_links)
            found += (cited for cited in on_line if (number, cited.start) not in taken)
    trees = drawings(source) if found else ()
    drawn = {(twig.line, twig.start) for drawing in trees for twig in drawing}
    return tuple(c for c in found if c.use != "prose" or (c.line, c.start) not in drawn)


def _on_line(line: str, number: int, has_links: bool) -> Iterator[CitedPath]:
    if not _MAY_CITE.search(line) or _TREE.search(line):
        return
    if "://" in line:
        line = _URL.sub(lambda url: " " * len(url[0]), line)
    for link in _LINK.finditer(line) if "]" in line else ():
        start, stop = link.span(link.lastindex or 0)
        target, _, anchor = line[start:stop].partition("#")
        is_link = has_links and line.count("`", 0, start) % 2 == 0
        if is_link and not re.search(r"[:?*{\[]", target) and not _is_placeholder(target):
            yield CitedPath(target, number, start, "link", anchor=anchor)
        line = f"{line[:start]}{' ' * (stop - start)}{line[stop:]}"
    for found in _WORD.finditer(line):
        group = found.lastgroup or "word"
        word, start = found[group], found.start(group)
        may_be_path = "/" in word or "." in word[:-1] or word.endswith("file")
        if may_be_path and not is_run(line, start) and (cited := _word(word, number, start)):
            yield cited


def is_run(line: str, start: int) -> bool:
    """Whether the word in this column is what an interpreter is given to run."""
    return bool(_RUNS.search(line, max(start - 80, 0), start))


def _word(word: str, number: int, start: int) -> CitedPath | None:
    bare = re.sub(r"^(?:@|\*{1,2}(?=\w|\.\w++/))", "", word)
    start, is_bold = start + len(word) - len(bare), word.startswith("*") and bare != word
    bare = bare.rstrip(".")
    if is_bold or not bare.endswith(("/*", "/**", ".*", "-*", "_*")):
        bare = bare.rstrip("*").rstrip(".")
    fixed, pattern = _split_glob(bare, r"[*{]")
    is_path = "/" in fixed or _FILE.fullmatch(fixed)
    is_package = word[0] == "@" and not _FILE.fullmatch(fixed.rpartition("/")[2])
    if (
        is_package
        or not is_path
        or not fixed.strip("./")
        or fixed[0] in "/-"
        or _is_placeholder(bare)
    ):
        return None
    return CitedPath(fixed, number, start, "prose", pattern)


def _is_placeholder(path: str) -> bool:
    return bool(_PLACEHOLDER.search(path.replace("%20", " ")))


def _split_glob(glob: str, wildcard: str) -> tuple[str, str]:
    first = re.search(wildcard, glob)
    end = glob.rfind("/", 0, first.start()) + 1 if first else len(glob)
    return glob[:end], glob[end:]


def _imports(source: Source) -> Iterator[CitedPath]:
    for text in content.parse(source.text).imports if "@" in source.text else ():
        if source.lines[text.line - 1].startswith(text.written, text.column):
            yield CitedPath(text.written, text.line, text.column, "import")


def _rule_globs(source: Source) -> Iterator[CitedPath]:
    if "/.claude/rules/" not in source.path.as_posix() or not content.parse(source.text).paths:
        return
    value = frontmatter.parse(source.text).keys["paths"]
    texts = value if isinstance(value, list) else [value]
    numbers = [n for place in frontmatter.key_lines(source.text, "paths") for n in place]
    for glob in dict.fromkeys(part for text in texts for part in content.split_paths(str(text))):
        fixed, pattern = _split_glob(glob, r"[*?\[{\\]")
        name = fixed.lstrip("/")
        if _PLAIN.fullmatch(name) and posixpath.normpath(name) == name.rstrip("/"):
            whole = re.compile(rf"""(?<![^\s"',\[]){re.escape(glob)}(?![^\s"',\]])""")
            for number in numbers:
                for found in whole.finditer(source.lines[number]):
                    yield CitedPath(fixed, number + 1, found.start(), "rule", pattern)
