"""A document as sentences, each with the headings and lead-ins that it stands under."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from garden_tui.text import bullets, comments, markdown
from garden_tui.text.lines import BOM, indent_of, lines_of

_LONGEST = 2000

_NAME = re.compile(
    r"`(?P<quoted>[^`]{1,300}+)`"
    r"|(?<![^\s(])(?:[\w.*-]{1,80}+/){1,12}+(?:[\w*-]{0,80}+(?:\.\w{1,12}+){1,3}+|(?![\w*<{]))"
    r"|(?<![^\s(*/])(?:p?npm|yarn|bun|pip|uv|poetry)(?![\w'-]|\.\w)"
)
_LINK = re.compile(r"\[([^\[\]\n]*+)\]\([^()\n]*+\)")
_END = re.compile(r"(?<=[.!]) (?=[A-Z§])")
_ITEM = re.compile(r"(?:[-*+]|\d{1,3}[.)]) ++(?:\[[ xX]\] ++)?")
_KEY = re.compile(r"[\w-]++:(?: |$)")
_FENCE = re.compile(r"(`{3,}+|~{3,}+) *+([^`\s]*+)[^`]*+")
_CHOICE = re.compile(r"# (?:or|alternativ\w++)\b", re.I)
_TIMED = re.compile(r"\b(?:before|after|pre)\b")
_SHELLS = ("", "bash", "sh", "shell", "zsh", "console")


class CodeSpan(NamedTuple):
    """A code span, or a path or package manager without backticks."""

    text: str
    line: int


@dataclass(frozen=True)
class Sentence:
    shape: str
    """In lower case and without emphasis. A `§` stands for each name."""
    names: tuple[CodeSpan, ...]
    leads: tuple["Sentence", ...] = ()
    """What introduces it, nearest first."""
    after: "Sentence | None" = None
    """The next in its paragraph."""
    group: int = 0
    """The same for the items of one list."""
    is_script: bool = False
    line: int = 1
    """Where its paragraph starts."""

    def names_in(self, start: int, stop: int) -> tuple[CodeSpan, ...]:
        return self.names[self.shape.count("§", 0, start) : self.shape.count("§", 0, stop)]

    def without(self, start: int, stop: int) -> "Sentence":
        left, right = self.shape[:start].rstrip(" ,"), self.shape[stop:]
        names = self.names_in(0, start) + self.names_in(stop, len(self.shape))
        return replace(self, shape=(left + right).lstrip(" ,:-—→"), names=names)


def sentences_of(text: str, line: int = 1) -> list[Sentence]:
    """Those of one paragraph, which starts on this line."""
    text = _LINK.sub(r"\1", bullets.without_stamp(text[:_LONGEST]).replace("§", " "))
    names = [
        CodeSpan(
            " ".join((found["quoted"] or found[0]).split()),
            line + text.count("\n", 0, found.start()),
        )
        for found in _NAME.finditer(text)
    ]
    shape = _NAME.sub("§", text).replace("’", "'").replace("_", " ")
    shape = re.sub("[❌🚫⛔✗✘]", "never ", shape).replace("–", "—").replace("->", "→")
    shape = " ".join(re.sub(r'[*"]|[^\x00-\u2013§—→]', "", shape).split())
    shapes = [part.lower() for part in _END.split(re.sub(r"\b(e\.g|i\.e)\.", r"\1", shape))]
    found: list[Sentence] = []
    for part in reversed(shapes):
        own = [names.pop() for _ in range(part.count("§"))]
        after = found[0] if found else None
        found.insert(0, Sentence(part, tuple(reversed(own)), after=after, line=line))
    return found


def read(text: str, is_yaml: bool) -> list[Sentence]:
    text = text.removeprefix(BOM)
    if is_yaml:
        return list(_Reader(is_yaml).read(lines_of(text)))
    page = markdown.parse(text)
    lines = comments.blanked(page.lines, page.comments, "")
    lines = [""] * page.body_start + lines[page.body_start :]
    return list(_Reader(is_yaml, {h.start: h for h in page.headings}).read(lines))


@dataclass
class _Reader:
    """Goes by indentation, which serves for Markdown, for YAML and for the one inside the other."""

    is_yaml: bool
    headings: dict[int, markdown.Heading] = field(default_factory=dict)
    above: list[tuple[int, Sentence]] = field(default_factory=list)
    """Outermost first, each with its depth. Those of headings are negative."""
    group: int = 0
    has_steps: bool = False

    def read(self, lines: list[str]) -> Iterator[Sentence]:
        at = 0
        while at < len(lines):
            text, depth, stop = _bare(lines[at]), 2 * indent_of(lines[at]), at + 1
            if heading := self.headings.get(at):
                self._close(heading.level - 10)
                self.above.append((heading.level - 10, sentences_of(heading.name, stop)[-1]))
                self.group, self.has_steps, stop = at, False, heading.body_start
            elif fence := _FENCE.fullmatch(text):
                ends = (n for n in range(stop, len(lines)) if _bare(lines[n]).startswith(fence[1]))
                stop = next(ends, len(lines)) + 1
                self._close(depth + 1)
                if fence[2].lower() in _SHELLS:
                    yield from self._script(lines[at + 1 : stop - 1], at + 2)
                self.has_steps = True
            elif text and not text.startswith(("#", "|", "---")):
                while stop < len(lines) and self._continues(lines[stop - 1], lines[stop]):
                    stop += 1
                yield from self._passage("\n".join(map(_bare, lines[at:stop])), depth, at + 1)
            at = stop

    def _continues(self, last: str, line: str) -> bool:
        text = _bare(line)
        starts = text.startswith(("#", "|", "```", "~~~", "**", "---", "===")) or _ITEM.match(text)
        if not text or starts or (self.is_yaml and (_KEY.match(text) or last.endswith(("|", ">")))):
            return False
        return not (text[0].isupper() or last.rstrip("* ").endswith(":"))

    def _passage(self, text: str, depth: int, line: int) -> Iterator[Sentence]:
        if item := _ITEM.match(text):
            text, depth, self.has_steps = text[item.end() :], depth + 1, True
        elif not depth and self.has_steps and not (text.startswith("**") and text.endswith("**")):
            # A heading such as "Before you commit" speaks only for the steps that come first.
            self.above = [
                (d, lead) for d, lead in self.above if d < 0 and not _TIMED.search(lead.shape)
            ]
            self.group = line
        self._close(depth)
        found = sentences_of(text.rstrip("|> "), line)
        yield from map(self._placed, found)
        last = found[-1]
        if item or last.shape.endswith(":") or text.endswith("**") or "following" in last.shape:
            self.above.append((depth, last))

    def _script(self, lines: list[str], first: int) -> Iterator[Sentence]:
        """A comment introduces the commands under it. After a `cd`, their folder is in doubt."""
        remarks: list[Sentence] = []
        was_remark = is_continued = False
        if any(map(_CHOICE.search, lines)):
            return
        for line, text in enumerate(map(str.strip, lines), first):
            if text.startswith(("cd ", "pushd ")):
                return
            if text.startswith("#"):
                remarks = [sentences_of(text.lstrip("# "), line)[-1], *remarks[: 3 * was_remark]]
            elif not text:
                remarks = []
            elif not (is_continued or text.endswith("\\") or "`" in text):
                command, _, remark = text.removeprefix("$ ").partition(" #")
                sentence = self._placed(sentences_of(f"`{command}` - {remark}", line)[0])
                yield replace(sentence, leads=(*remarks, *sentence.leads), is_script=True)
            was_remark, is_continued = text.startswith("#"), text.endswith("\\")

    def _placed(self, sentence: Sentence) -> Sentence:
        leads = tuple(lead for _, lead in reversed(self.above))
        return replace(sentence, leads=leads, group=self.group)

    def _close(self, depth: int) -> None:
        while self.above and self.above[-1][0] >= depth:
            self.above.pop()


def _bare(line: str) -> str:
    return line.strip().lstrip("> ")
