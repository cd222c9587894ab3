"""Names of agents, skills and slash commands that this project no longer defines."""

import os
import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from garden_tui.doctor.stale.checkout import Checkout, named
from garden_tui.doctor.stale.claim import FalseClaim
from garden_tui.doctor.stale.cues import stance
from garden_tui.doctor.stale.sources import Source
from garden_tui.doctor.stale.versions import texts, versions
from garden_tui.git import roles
from garden_tui.git.commits import Commit
from garden_tui.host import built_ins
from garden_tui.host.garden import load_garden
from garden_tui.text import frontmatter

_NAME = re.compile(
    r"(?<![\w./:~$})\]*<>-])(?:(?P<slash>/)|(?P<at>@agent-))?(?P<name>[A-Za-z]\w*+(?:[:-]\w++)*+)"
)
_LONGER = re.compile(r"[/({<*-]|[.:][\w*<{\[]")
_CALLS = ("subagent_type", "Task(", "Agent(", "Skill(", "@agent-")
_AGENT_FIELD = re.compile(r"(?:subagent_type\W{1,5}|\b(?:Task|Agent)\([\"']?)$")
_SKILL_FIELD = re.compile(r"\bSkill\((?:skill\W{1,3})?[\"']?$")
_NOUN_AFTER = re.compile(r"[`*\"']{0,3} (?:sub-?)?(agent|skill)\b", re.I)
_NOUN_BEFORE = re.compile(r"(agent|skill)s?:? [`*\"']{1,3}$", re.I)
_REQUEST = re.compile(r"\b(?:GET|POST|PUT|PATCH|DELETE|cd|ls) `?$")
_FOREIGN = re.compile(r"\b(?:bundled|built-in|upstream|external|third-party) `{0,3}$", re.I)
_HANDED_OVER = re.compile(r"plugin|marketplace|global|user.(?:level|scope)|~/\.claude", re.I)
"""In the subject of a commit that took a definition away: it may be installed from elsewhere."""


class _Definition(NamedTuple):
    kind: str
    """An agent, or a skill, which is what a command is to the host."""
    name: str


class _Departure(NamedTuple):
    commit: Commit
    path: str
    new_name: str
    first_step: Commit
    """Earlier than `commit` if it was moved before it was removed."""


class _PartMention(NamedTuple):
    line: int
    start: int
    name: str
    kind: str
    is_vague: bool = False
    """It has only the look of such a name, and may be something else."""


def check(sources: Sequence[Source], checkout: Checkout) -> list[FalseClaim]:
    own, supplied = _defined(checkout)
    departures = {d: left for d, left in _departures(checkout).items() if d.name not in supplied}
    departed = {definition.name for definition in departures}
    claims = [
        (mention, claim)
        for source in sources
        for mention in _mentions(source, departed)
        if mention.name not in supplied and (claim := _claim(source, mention, own, departures))
    ]
    in_code = _used_in_code({mention.name for mention, _ in claims if mention.is_vague}, checkout)
    return [
        claim for mention, claim in claims if not (mention.is_vague and mention.name in in_code)
    ]


def _claim(
    source: Source,
    mention: _PartMention,
    own: set[_Definition],
    departures: dict[_Definition, _Departure],
) -> FalseClaim | None:
    line, start, name, kind, _ = mention
    names = sorted(definition.name for definition in own if definition.kind == kind)
    if left := departures.get(_Definition(kind, name)):
        in_folders = [other for other in names if other.endswith(f":{name}")]
        now = left.new_name or (in_folders[0] if len(in_folders) == 1 else "")
        cause, commit = f"{left.commit.sha} {left.path}", left.commit
        truth = f"the {kind} {name} {f'became {now}' if now else 'was removed'} in {named(commit)}"
        added = (_definition(change.path) for change in commit.changes if change.status == "A")
        if now and not left.new_name and _Definition(kind, now) not in added:
            commit = left.first_step
            truth = f"there is no {kind} {name} since {named(commit)}, but there is {now}"
    elif now := _near_miss(name, names):
        truth, cause, commit = f"there is no {kind} {name}, but there is {now}", name, None
    else:
        return None
    is_own_title = source.path.stem == name and source.lines[line - 1].startswith("#")
    if is_own_title or stance(source, line, start) != "current":
        return None
    place = (source.path, line, start, start + len(name))
    return FalseClaim("stale-name", *place, name, truth, cause, commit, now)


def _used_in_code(names: set[str], checkout: Checkout) -> set[str]:
    """Those that may be the product's own routes, chat commands or programs."""
    if not names:
        return set()
    strings = (f"-e{quote}{slash}{n}" for n in names for quote in "\"'`" for slash in ("/", ""))
    wanted = [s for s in strings if "/" in s or _is_compound(s[3:])]
    outside = (":!*.md", ":!*.mdx", ":!.claude", ":!.agents")
    found = checkout.project.git.run("grep", "-IohwF", *wanted, "--", *outside, ok=(0, 1))
    return {match.lstrip("\"'`/") for match in found.split()}


def _is_compound(name: str) -> bool:
    return any(sign in name for sign in "-_:")


def _definition(path: str, text: str = "") -> _Definition | None:
    """What a file below an `agents`, `commands` or `skills` folder defines."""
    folders = path.removesuffix(".md").split("/")
    if not path.endswith(".md") or folders[-1].upper() in ("README", "CLAUDE", "AGENTS"):
        return None
    if folders[-1] == "SKILL" and len(folders) > 1:
        return _Definition("skill", folders[-2])
    for index, folder in enumerate(folders[:-1]):
        if folder == "commands":
            return _Definition("skill", ":".join(folders[index + 1 :]))
        if folder == "agents":
            name = frontmatter.as_text(frontmatter.parse(text).keys.get("name")) if text else ""
            return _Definition("agent", name or folders[-1])
        if folder == "skills":
            break
    return None


def _defined(checkout: Checkout) -> tuple[set[_Definition], set[str]]:
    """The project's own, and every name that the host, the user or a plugin answers to."""
    parts = load_garden(checkout.project, ("agent", "skill")).parts
    own = {_Definition(part.kind, part.name) for part in parts if part.scope == "project"}
    names = {name for part in parts for name in (part.name, part.alias)}
    names |= {part.name.partition(":")[2] for part in parts if part.plugin}
    root = checkout.project.places.root
    read = {part.path for part in parts}
    others = (path for path in checkout.files if path.endswith(".md") and root / path not in read)
    names |= {found.name for path in others if (found := _definition(path))}
    return own, names | built_ins.NAMES


def _departures(checkout: Checkout) -> dict[_Definition, _Departure]:
    """The definitions that were deleted or renamed, each with the last commit that did so."""
    moves = checkout.moves
    gone = filter(None, map(moves.departure, filter(_is_loaded, moves.once.files)))
    left = sorted(gone, key=lambda departure: departure.commit.time)
    agents = [d.old for d in left if ".claude/agents/" in d.old]
    last = {path: version for path in agents for version in versions(checkout, path)[-1:]}
    last_texts = dict(zip(last, texts(checkout, list(last.values())), strict=True))
    found = {}
    for departure in left:
        old, new = departure.old, departure.new
        successor = _definition(new, checkout.read(new)) if _is_loaded(new) else None
        was = _definition(old, last_texts.get(old, ""))
        if was and not os.path.lexists(checkout.project.places.root / old):
            new_name = successor.name if successor else ""
            found[was] = _Departure(departure.commit, old, new_name, moves.first_step(old))
    return {
        was: end
        for was, end in found.items()
        if end.new_name or not _HANDED_OVER.search(end.commit.subject)
    }


def _is_loaded(path: str) -> bool:
    homes = ("/.claude/agents/", "/.claude/commands/", "/.claude/skills/", "/.agents/skills/")
    in_home = path.endswith(".md") and any(home in f"/{path}" for home in homes)
    return in_home and not roles.is_under(path.partition(".claude/")[0], roles.FIXTURES)


def _mentions(source: Source, departed: set[str]) -> Iterator[_PartMention]:
    """The names in calls, and other words that read as the name of something departed."""
    is_agent = source.kind == "agent"
    places = frontmatter.key_lines(source.text, "skills") if is_agent else []
    preloaded = {number for lines in places for number in lines}
    present = [word for word in (*_CALLS, *departed) if word in source.text]
    for number, text in enumerate(source.lines, 1) if present or preloaded else ():
        is_preload = number - 1 in preloaded
        if not is_preload and not any(map(text.__contains__, present)):
            continue
        for found in _NAME.finditer(text.replace("*", "`")):
            name, start = found["name"], found.start("name")
            before, after = text[max(found.start() - 24, 0) : found.start()], found.end()
            if _LONGER.match(found.string, after) or _FOREIGN.search(before):
                continue
            if is_preload or _SKILL_FIELD.search(before):
                yield _PartMention(number, start, name, "skill")
            elif found["at"] or _AGENT_FIELD.search(before):
                yield _PartMention(number, start, name, "agent")
            elif name in departed and (mention := _in_prose(number, found, before)):
                yield mention


def _in_prose(line: int, found: re.Match[str], before: str) -> _PartMention | None:
    """What the words around a name make it. None if it may be an ordinary word."""
    name, start = found["name"], found.start("name")
    is_compound = _is_compound(name)
    if found["slash"]:
        is_path = _REQUEST.search(before)
        return None if is_path else _PartMention(line, start, name, "skill", ":" not in name)
    is_marked = before.endswith(("`", "*")) and found.string.startswith("`", found.end())
    noun = _NOUN_AFTER.match(found.string, found.end()) or _NOUN_BEFORE.search(before)
    if noun and (is_compound or is_marked):
        return _PartMention(line, start, name, noun[1].lower())
    return _PartMention(line, start, name, "agent", True) if is_marked and is_compound else None


def _near_miss(name: str, names: list[str]) -> str:
    """The only one that is spelt almost alike. Names that differ in a number are siblings."""
    plain = {other.lower().replace("_", "-"): other for other in names}
    close = get_close_matches(name.lower().replace("_", "-"), plain, 2, cutoff=0.93)
    if len(close) != 1 or re.findall(r"\d", close[0]) != re.findall(r"\d", name):
        return ""
    return plain[close[0]]
