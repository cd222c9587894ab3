"""Whether a list item, a row or a command is about one name and nothing else."""

import re

from garden_tui.text.mending.mentions import Mention

NAME = "§"
_WRAPPED = re.compile(r"\[[^\[\]]*+\]\([^()\s§]*+§[^()\s]*+\)|\[`?§`?\]\([^()\s]*+\)")
_CALL = re.compile(r"[@/$]?§(?:\([^()]*+\)|[*/.\w]++|:\d[\d-]*+)?")
_RUNNER = r"(?:(?:npm|pnpm|yarn|bun|npx|bunx|uv|make|just|mise|task|rake|bash|sh|node|tsx|run"
_RUNNER += r"|python3?|pytest|cat|source|test|exec|--?[\w-]++(?:[ =][@\w./-]++(?= ))??) )"
_COMMAND = re.compile(rf"(?:[$!] ?)?(?:[A-Z_]++=\S*+ ){{0,9}}{_RUNNER}{{0,6}}§(?: [^&|;`]*+)?")
_VERB = (
    r"(?:(?:always )?(?:use|run|read|see|check|review|call|try|prefer|load|start with) (?:the )?)"
)
_PLAIN = r"(?:(?!\. |\b(?:and|or|but|then|instead)\b)[^`;§])*+"
_ONLY_ABOUT = re.compile(
    rf"(?:the )?§(?: agent| skill)?(?: \([^()]*+\))?(?:\.?|(?::| ++(?:[-—–→#]|->|--)) .*+)"
    rf"|{_VERB}?§(?: \([^()`]*+\))?\.?"
    rf"|{_VERB}§(?: agent| skill)? (?:to|for|[-—–]) {_PLAIN}"
    rf"|§ (?:- |is |holds |has |contains |defines |handles |provides |for |to ){_PLAIN}",
    re.I,
)
_MORE = re.compile(r"`|\]\(|[.!?] ++[A-Z]|\b(?i:never|must|do not|don't|instead)\b")


def marked(line: str, mention: Mention) -> str:
    """The line with `§` for the name, and for the link, quotes or command around it."""
    text = line[: mention.start].replace(NAME, "?") + NAME + line[mention.stop :].replace(NAME, "?")
    parts = _CALL.sub(NAME, _WRAPPED.sub(NAME, text)).split("`")
    for n in range(1, len(parts) - 1, 2):
        parts[n] = NAME if is_command(parts[n]) else f"`{parts[n]}`"
    return re.sub(r"""(["'])§\1""", NAME, "".join(parts).replace("**", ""))


def is_command(text: str) -> bool:
    """Whether marked text is one command that does nothing but run or show the name."""
    return bool(_COMMAND.fullmatch(text.strip()))


def is_only_about(text: str) -> bool:
    """Whether marked text says nothing that is still worth having once the name is gone.

    A label before the name, as in "Run benchmarks: §", states a need that outlives it.
    """
    words = re.sub(r"^\[[ x]\] ", "", text.strip())
    return bool(_ONLY_ABOUT.fullmatch(words)) and not says_more(words)


def says_more(text: str) -> bool:
    """Whether marked text has another name, a link, a second sentence or a rule."""
    return bool(_MORE.search(text))
