"""Reading a sentence that prefers one thing to another: "use `uv sync`, not `pip install`"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

_LONGEST = 1000
_VERB = r"(?:use|using|run|call|import|prefer|reach for)"
_NOT_A_NAME = (
    r"(?:an?|the|and|or|but|not|never|instead|rather|over|in|on|for|to|with|without|when|if|as|at"
    r"|because|since|so|which|that|it|is|are|from|by|under|inside|within|unless|except|before|after"
    r"|until|while|here|anymore|again|directly|always|only|use|prefer|no)(?![\w/-]|\.\w)"
)
_WORD = rf"(?!{_NOT_A_NAME})-{{0,2}}[\w@](?:[\w@/=+-]|[.:]{{1,2}}(?=\w)){{0,80}}+(?:\(\))?"
_QUOTED = r"""`[^`]{1,120}+`|"[^"]{1,120}+"|'[^']{1,120}+'|“[^”]{1,120}+”"""
_TERM = rf"(?:the )?(?:{_QUOTED}|{_WORD}(?: {_WORD}){{0,4}}+)"
_NEW, _OLD = f"(?P<new>{_TERM})", f"(?P<old>{_TERM})"
_NEVER = r"(?:never|do not|don['’]t|avoid|stop)"
_RATHER = r"(?:instead of|rather than|in place of)"
_PAUSE = r"(?:[,;:.]| [-—–]{1,2})? "
_AIM = r"(?P<aim> (?:for|in|to) [^,;.]{1,40}?)?"
_FORMS = [
    re.compile(form, re.I)
    for form in (
        rf"\b(?:{_RATHER}|when you would) (?:{_VERB} )?{_OLD}{_PAUSE}{_VERB} {_NEW}",
        rf"\b(?:{_VERB}|with) {_NEW}{_AIM}(?:{_PAUSE}| \()(?:(?:and )?not|{_RATHER}) {_OLD}",
        rf"(?:\b(?:{_VERB}|with) |(?=`)|^(?!{_VERB} )){_NEW}{_AIM}"
        rf"(?:(?:,| [-—–]) (?:not|never)|,? {_RATHER}) (?:using )?(?!{_VERB} ){_OLD}",
        rf"\b(?:prefer|favou?r|use|choose) {_NEW} over {_OLD}",
        rf"\breplace {_OLD} (?:with|by) {_NEW}",
        rf"\b(?:switch|migrate)(?:e?d)? from {_OLD} to {_NEW}",
        rf"\b{_NEVER} (?:(?P<one>{_VERB}) )?{_OLD}{_PAUSE}(?:always )?(?P<two>{_VERB}) {_NEW}",
        rf"\b(?P<one>{_VERB}) {_NEW}{_PAUSE}(?:and )?{_NEVER} (?P<two>{_VERB}) {_OLD}",
        rf"\b{_NEVER} (?:{_VERB} |(?=`)){_OLD}",
        rf"^never {_OLD}",
    )
]
_SENTENCE_END = re.compile(r"(?<=[.!?]) (?=[A-Z])")
_REASON = re.compile(r"\b(?:because|since|so that|which|why:)| [-—–]{1,2} |[;:] ", re.I)
_EXCEPTION = re.compile(
    r"\b(?:without|unless|except|before|after|until|outside|whose"
    r"|that (?:need|use|import|touch|call|require|depend)s?)\b",
    re.I,
)
_LIMIT = re.compile(r"\b(?:in|inside|within|under|on|for|when|while|if) ([^,]{1,200}+)", re.I)
_NEGATED = re.compile(rf"(?:\b{_NEVER}|\bnot) $", re.I)


@dataclass(frozen=True)
class Preference:
    old: str
    new: str = ""
    """Empty where the sentence only forbids."""
    limit: str = ""
    """Where it holds, in the sentence's words: "tests", or "you change `web/`"."""


def preferences(text: str) -> list[Preference]:
    """One that has an exception is left out, since no program can tell where it applies."""
    text = " ".join(re.sub(r"(?<![/*])\*\*(?![/*])", "", text[:_LONGEST]).split())
    return list(dict.fromkeys(_read(text)))


def _read(text: str) -> Iterator[Preference]:
    taken: set[int] = set()
    for found in (found for form in _FORMS for found in form.finditer(text)):
        if taken.intersection(span := range(*found.span())):
            continue
        taken.update(span)
        before = _SENTENCE_END.split(text[: found.start() + 1])[-1][:-1]
        after = _REASON.split(_SENTENCE_END.split(text[found.end() :])[0])[0]
        around = f"{before},{found.groupdict().get('aim') or ''},{after}"
        old, new = _bare(found["old"]), _bare(found.groupdict().get("new") or "")
        if "two" in found.groupdict() and not _is_one_thought(found, old, new, after):
            new = ""
        if old != new and not (_EXCEPTION.search(around) or _NEGATED.search(before)):
            yield Preference(old, new, " ".join(_LIMIT.findall(around)).strip(" ."))


def _is_one_thought(found: re.Match[str], old: str, new: str, after: str) -> bool:
    """In "Never use `eval`. Run `make lint`", the second does not replace the first."""
    is_parallel = (found["one"] or "").lower() == found["two"].lower() and ". " not in found[0]
    return is_parallel or after.startswith(" instead") or bool({*old.split()} & {*new.split()})


def _bare(term: str) -> str:
    return term.removeprefix("the ").strip("`\"'“”").removesuffix("()").strip()
