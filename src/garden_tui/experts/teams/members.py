"""The four roles of an expert's team, and the agent or command that plays each."""

import json
from dataclasses import dataclass
from pathlib import Path

from garden_tui import seed
from garden_tui.experts.model import Expert
from garden_tui.experts.teams import submitting_tools
from garden_tui.host.agents import writer
from garden_tui.text.lines import indented
from garden_tui.text.wording import slug

_READING = ("Read", "Glob", "Grep")


@dataclass(frozen=True)
class TeamRole:
    colour: str
    model: str
    tools: tuple[str, ...]
    job: str
    inputs: str


ROLES = {
    "plan": TeamRole(
        "yellow",
        "sonnet",
        (*_READING, "Write"),
        "Plans a change to {} as a spec file",
        "USER_PROMPT and, optionally, HUMAN_IN_LOOP (false by default)",
    ),
    "build": TeamRole(
        "green", "sonnet", (*_READING, "Write", "Edit"), "Builds and verifies a {} spec", "SPEC"
    ),
    "improve": TeamRole(
        "purple",
        "sonnet",
        (*_READING, "Bash"),
        "Queues what recent changes teach about {}",
        "FOCUS_AREA, optionally",
    ),
    "question": TeamRole("cyan", "haiku", _READING, "Answers questions about {}", "USER_PROMPT"),
}
_VERIFY = {
    True: "Run the tests and linters that cover the change. Never weaken a test to pass it.",
    False: "Read the result against the spec, and name the commands that the caller should run.",
}


def agent_name(domain: str, role: str) -> str:
    return f"{domain}-{role}-agent"


def member(expert: Expert, role: str) -> Path | None:
    """The team's file for a role: `api-plan-agent.md`, `api_expert_plan.md`, `self-improve.md`."""
    words = {path: slug(path.stem).removesuffix("-agent").split("-") for path in expert.team}
    fitting = [path for path in expert.team if words[path][-1] == role]
    # `plan_build_improve.md` runs several roles, and is none of them.
    return min(fitting, key=lambda path: len(ROLES.keys() & words[path]), default=None)


def command_name(path: Path | None) -> list[str]:
    """As the host calls the command in this file, if it is one."""
    if path is None or "commands" not in path.parts:
        return []
    inside = path.with_suffix("").parts[::-1]
    return ["/" + ":".join(reversed(inside[: inside.index("commands")]))]


def agent_text(domain: str, name: str, expertise: str, is_operational: bool, model: str) -> str:
    """`expertise` is the path of the YAML file. An operational domain has things to run."""
    role = ROLES[name]
    knowledge = f"Your expertise is in `{expertise}`."
    return writer.compose(
        _body(domain, name, f"You are given {role.inputs}.", knowledge, is_operational),
        name=agent_name(domain, name),
        description=f"{role.job.format(domain)}. Expects {role.inputs}",
        tools=", ".join([*role.tools, *(["Bash"] if name == "build" and is_operational else [])]),
        model=model or role.model,
        color=role.colour,
        source="dynamic",
    )


def command_text(domain: str, name: str, knowledge: str) -> str:
    role = ROLES[name]
    text = writer.compose(
        _body(domain, name, f"You are given {role.inputs}: $ARGUMENTS", knowledge, True),
        description=role.job.format(domain),
        argument_hint=role.inputs,
    )
    return submitting_tools.for_command(text) if name == "improve" else text


def submitting(domain: str, indent: int) -> list[str]:
    """The step in which an improve agent hands in its deltas."""
    return indented(
        seed.fill("submit", domain=json.dumps(domain).replace("'", r"\u0027")).splitlines(), indent
    )


def _body(domain: str, role: str, inputs: str, knowledge: str, is_operational: bool) -> str:
    return seed.fill(
        role,
        domain=domain,
        inputs=inputs,
        knowledge=knowledge,
        verify=_VERIFY[is_operational],
        submit="\n".join(submitting(domain, 3)),
    )
