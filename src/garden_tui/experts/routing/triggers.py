"""A project's `domain_routing` table, in a YAML, JSON or Markdown file of its choosing."""

import re
import textwrap
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from garden_tui.errors import BadFile, BadText
from garden_tui.experts.discovery import claude_files
from garden_tui.host.agents.agent import words
from garden_tui.project import Project
from garden_tui.store import files
from garden_tui.text import json_edit, yaml
from garden_tui.text.lines import Splice, indent_of, indented, lines_of, splice

KEY = "domain_routing"
_OPENING = re.compile(rf"\s*{KEY}:\s*(\{{.*|#.*)?")


@dataclass(frozen=True)
class Triggers:
    triggers: tuple[str, ...]
    agent_pattern: str = ""

    def agent(self, role: str) -> str:
        """The pattern leaves the role open as `{role}`, `{type}`, `<role>` or `*`."""
        return re.sub(r"\{[^}]{0,80}\}|<[^>]{0,80}>|\*", role, self.agent_pattern)


def read(path: Path, text: str) -> dict[str, Triggers] | None:
    """By domain. None for a file that has no such table. Raises `BadFile`."""
    lines, offset = lines_of(text), 0
    try:
        if path.suffix == ".json":
            data = json_edit.load(text)
        elif block := _block(lines):
            offset = block.start
            data = yaml.load(textwrap.dedent("\n".join(lines[block.start : block.stop])))
        else:
            return None
    except BadText as error:
        raise BadFile(path, f"`{KEY}` is invalid: {error.cause}", error.line + offset) from error
    if not isinstance(data, dict) or KEY not in data:
        return None
    table = data[KEY] if isinstance(data[KEY], dict) else {}
    return {domain: _rule(value) for domain, value in table.items()}


def with_rule(path: Path, text: str, domain: str, rule: Triggers) -> str:
    """The file with one more domain, and all else as it was."""
    before = read(path, text) or {}
    if old := before.get(domain):  # the triggers stay; only commands are replaced, by agents
        gains_agents = old.agent_pattern.startswith("/") and not rule.agent_pattern.startswith("/")
        return text.replace(old.agent_pattern, rule.agent_pattern) if gains_agents else text
    if path.suffix == ".json":
        value = {"triggers": list(rule.triggers), "agent_pattern": rule.agent_pattern}
        return json_edit.put(text, (KEY, domain), value)
    lines = lines_of(text)
    if (block := _block(lines)) is None:
        return with_rule(
            path, splice(text, Splice(len(lines), len(lines), [f"{KEY}:"])), domain, rule
        )
    margin = indent_of(lines[block.start])
    inside = (indent_of(line) for line in lines[block.start + 1 : block.stop] if line.strip())
    step = next(inside, margin + 2) - margin
    fields = [
        f"triggers: [{', '.join(map(yaml.quoted, rule.triggers))}]",
        f"agent_pattern: {yaml.quoted(rule.agent_pattern)}",
    ]
    new = indented([f"{yaml.scalar(domain)}:", *indented(fields, step)], margin + step)
    changed = splice(text, Splice(block.stop, block.stop, new))
    if read(path, changed) != {**before, domain: rule}:
        raise BadFile(
            path, f"cannot add {domain} to `{KEY}` without disturbing it", block.start + 1
        )
    return changed


def _block(lines: list[str]) -> range | None:
    start = next((n for n, line in enumerate(lines) if _OPENING.fullmatch(line)), None)
    if start is None:
        return None
    stop = start + 1
    for number in range(stop, len(lines)):
        line = lines[number]
        if line.strip() and indent_of(line) > indent_of(lines[start]):
            stop = number + 1
        elif line.strip() and not line.lstrip().startswith("#"):
            break
    return range(start, stop)


def _rule(value: Any) -> Triggers:
    fields = value if isinstance(value, dict) else {"triggers": value}
    listed = fields.get("triggers")
    triggers = tuple(map(str, listed)) if isinstance(listed, list) else words(listed)
    return Triggers(triggers, str(fields.get("agent_pattern") or ""))


def table(project: Project) -> tuple[Path, dict[str, Triggers]]:
    """The project's `domain_routing`, with its file; or else where a new one goes."""
    root = project.places.root
    paths = [root / "CLAUDE.md", root / "AGENTS.md"]
    inside = claude_files(root, project.places)
    paths += (path for path in inside if path.suffix in (".md", ".yaml", ".yml", ".json"))
    for path in paths:
        text = files.read_if_possible(path)
        if KEY in text and (rules := read(path, text)) is not None:
            return path, rules
    return root / ".claude/routing.yaml", {}
