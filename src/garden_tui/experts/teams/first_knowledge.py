"""Writes a survey as a new expert's first text: an `expertise.yaml`, or embedded commands."""

import io
from collections.abc import Sequence
from typing import Any

from ruamel.yaml import YAML

from garden_tui.experts.teams import members
from garden_tui.experts.teams.survey import FileUse, Survey
from garden_tui.text import bullets
from garden_tui.text.wording import one_line


def describe(domain: str, survey: Survey) -> str:
    return f"Work on {domain}" + (f", in {', '.join(survey.scope[:3])}" if survey.scope else "")


def expertise_text(description: str, survey: Survey) -> str:
    """Only the sections for which the repository gave something. The curator adds the others."""
    branches = [
        {"condition": f"It concerns {u.file}", "action": _advice(u), "observed_usage": u.observed}
        for u in survey.usage
    ]
    tree = {"entry_point": "Which file does the change concern?", "branches": branches}
    sections: dict[str, dict[str, Any]] = {
        "overview": {
            "description": description,
            "scope": ", ".join(survey.scope),
        },
        "core_implementation": {
            "primary_files": [{"path": p, "purpose": why} for p, why in survey.primary_files],
            "key_conventions": [{"name": n, "summary": text} for n, text in survey.conventions],
        },
        "decision_trees": {"where_a_change_goes": branches and tree},
    }
    filled = {name: {k: v for k, v in keys.items() if v} for name, keys in sections.items()}
    return "\n".join(_dumped({name: section}) for name, section in filled.items() if section)


def command_texts(domain: str, survey: Survey, day: str) -> dict[str, str]:
    """By role. Plan gets the files, build gets the conventions, and improve points to both."""
    scope = [("Scope", describe(domain, survey))]
    usage = [(u.file, f"{_advice(u)}, as in {u.observed}") for u in survey.usage]
    categories: dict[str, dict[str, Sequence[tuple[str, str]]]] = {
        "plan": {"Overview": scope, "Primary Files": survey.primary_files},
        "build": {"Conventions": survey.conventions or scope, "Observed Usage": usage},
    }
    knowledge = {
        role: "## Expertise" + "".join(_category(*pair, day) for pair in found.items())
        for role, found in categories.items()
    }
    knowledge["improve"] = "The expertise is in the plan and build commands beside this one."
    return {role: members.command_text(domain, role, text) for role, text in knowledge.items()}


def _category(name: str, entries: Sequence[tuple[str, str]], day: str) -> str:
    written = (
        f"\n\n**{one_line(title).replace('*', '')}** (from the repository)\n"
        f"*[{day}]*: {bullets.escape(one_line(text))}"
        for title, text in entries
    )
    return f"\n\n### {name}{''.join(written)}" if entries else ""


def _advice(usage: FileUse) -> str:
    return f"Expect to change {usage.companion} too"


def _dumped(data: dict[str, Any]) -> str:
    writer, text = YAML(), io.StringIO()
    writer.indent(mapping=2, sequence=4, offset=2)
    writer.width = 100_000
    writer.dump(data, text)
    return text.getvalue()
