"""Dropping one name from a run of names, with its comma."""

import re
from dataclasses import dataclass

from garden_tui.text.mending.mentions import Mention

_MEMBER = re.compile(
    r"(?P<link>\[[^\[\]]++\]\([^()\s]++\))|(?P<code>(?:\*\*)?`[^`]++`(?:\*\*)?)"
    r"""|(?P<string>"[^"\s]++"|'[^'\s]++')|(?P<bare>(?:[\w@/*-]|\.(?=[\w/]))++(?:\(\))?)"""
)
_GLOSS = r"(?: \([^()]*+\))?"
_JOINT = re.compile(rf"(?P<gloss>{_GLOSS})(?P<joint>,? (?:and|or) |, ?)")
_OPENS = re.compile(r"(?:[:(\[|]|:\*\*|^\s*+[-*+]|[─—–]|\s[#-]|^)\s?$")
_CLOSES = re.compile(r"\s*+(?:$|[)\]|:;]|\.(?:\s|$)|[-—–#(]|, etc\b)")


@dataclass(frozen=True)
class _Enumerated:
    start: int
    stop: int
    kind: str | None
    gloss: str = ""
    joint: str = ""
    """What joins it to the next."""


def names(line: str, mention: Mention) -> list[str]:
    """The names of the enumeration that holds the mention, without their quotes."""
    return [line[m.start : m.stop].strip("`*\"'") for m in _run(line, mention)]


def without(line: str, mention: Mention) -> str | None:
    """None if the name is in no enumeration, or the sentence would not survive its loss."""
    if len(run := _run(line, mention)) < 2:
        return None
    head, tail = line[: run[0].start], line[run[-1].stop :]
    texts = [line[member.start : member.stop] + member.gloss for member in run]
    if any(member.gloss for member in run) and (gloss := re.match(_GLOSS, tail)):
        texts[-1], tail = texts[-1] + gloss[0], tail[gloss.end() :]
    joints = [member.joint for member in run[:-1]]
    stands_apart = _OPENS.search(head.rstrip()[-40:]) and _CLOSES.match(tail)
    is_plain_series = len(run) > 2 and run[0].kind != "bare"
    is_series = is_plain_series and (joints[-1].strip(", ") or _CLOSES.match(tail))
    if not (stands_apart or is_series) or any(joint.strip(", ") for joint in joints[:-1]):
        return None
    del texts[next(n for n, member in enumerate(run) if member.stop >= mention.stop)]
    joints = joints[1:]
    if len(joints) == 1 and joints[0].strip(", "):  # "a, b, and c" becomes "a and b"
        joints = [joints[0].lstrip(",")]
    return head + "".join(t + joint for t, joint in zip(texts, [*joints, ""], strict=True)) + tail


def _run(line: str, mention: Mention) -> list[_Enumerated]:
    run: list[_Enumerated] = []
    at = 0
    while found := _MEMBER.search(line, at):
        joint = _JOINT.match(line, found.end())
        following = _MEMBER.match(line, joint.end()) if joint else None
        is_alike = following and following.lastgroup == found.lastgroup and following[0] != "etc"
        if joint and is_alike:
            run.append(_Enumerated(*found.span(), found.lastgroup, joint["gloss"], joint["joint"]))
            at = joint.end()
        elif found.end() < mention.stop:
            run, at = [], found.end()
        else:
            run.append(_Enumerated(*found.span(), found.lastgroup))
            return run if any(_is_just(line, member, mention) for member in run) else []
    return []


def _is_just(line: str, member: _Enumerated, mention: Mention) -> bool:
    """Whether the member is the name or a command that runs it, and not a list of its own."""
    holds = member.start <= mention.start and mention.stop <= member.stop
    return holds and not re.search(r"[,|;&]", line[member.start : member.stop])
