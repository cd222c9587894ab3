"""What scripts and fingers depend on, one line for each part."""

import json

import click

from support.project import agent_text, write_files

EMBEDDED = ".claude/commands/experts/security-expert/security_expert_plan.md"
MORE_FILES = {
    EMBEDDED: "# Plan\n\n## Expertise\n\n- Escape all output\n\n## Workflow\n\n1. Plan.\n",
    ".claude/agents/experts/ops/expertise.yaml": "best_practices:\n  - Always pin the images\n",
    ".claude/agents/experts/ops/ops-improve-agent.md": agent_text(
        "ops-improve-agent", body="Update expertise.yaml.", tools="Read, Edit"
    ),
    "new.md": agent_text("new"),
}
OLD_PLUGIN = {
    ".claude/skills/old/.claude-plugin/plugin.json": '{"name": "compound-engineering"}',
    ".claude/skills/old/agents/lint.md": agent_text("lint"),
}
PROPOSAL = {
    "kind": "add",
    "domain": "ops",
    "section": "best_practices",
    "text": "Never pin the images",
    "evidence": [{"commit": "HEAD", "path": "go.mod", "note": "seen"}],
}
READING = """
agents list --usage; agents show finder; agents export finder; experts list; experts show api
ask schema; insights; backtest; domains; queue list; queue show {item}; stack; stats
route add a route to the api; library list; library show go-reviewer; library sources; log
experts show billing; doctor; guard early; report
"""
WRITING = """
agents add python-reviewer; agents copy finder user; agents create helper; agents disable finder
agents enable flagged; agents import {root}/new.md; agents move finder user; agents remove finder
agents set finder --priority 1; experts absorb finder; experts adopt ops; experts convert security
experts create web; experts pick ops {rival}; experts split api --into routes --entry {entry}
experts team api; reflect; hook install; hook remove; queue accept {item}; queue add -
queue decline {item}; queue never {item}; suggest; library add team --name again
library remove team; library update; seed export market; seed install; seed migrate; undo
"""
_FINDS_ERRORS = ("doctor", "guard")
_KEYED_BY_DATA = ("types", "activity")


def commands():
    """Each command, with its arguments, flags and choices."""
    from garden_tui.cli import main

    for name, command in _walk(main, "garden-tui"):
        yield name
        parameters = command.get_params(click.Context(command, **main.context_settings))
        arguments = [p for p in parameters if isinstance(p, click.Argument)]
        for parameter in parameters:
            if parameter in arguments:
                labels = [f"argument {arguments.index(parameter) + 1}"]
            else:
                value = "" if parameter.is_flag else " VALUE"
                labels = [flag + value for flag in (*parameter.opts, *parameter.secondary_opts)]
            yield from (f"{name} {label}{t}" for label in labels for t in _traits(parameter))


def _walk(command, name):
    yield name, command
    if isinstance(command, click.Group):
        context = click.Context(command)
        for child in command.list_commands(context):
            yield from _walk(command.get_command(context, child), f"{name} {child}")


def _traits(parameter):
    yield ""
    yield from (f": may be {choice}" for choice in getattr(parameter.type, "choices", ()))
    if isinstance(parameter, click.Argument) and not parameter.required:
        yield ": may be left out"
    if parameter.multiple or parameter.nargs == -1:
        yield ": may be repeated"


def keys():
    """Each action, and each of its default keys."""
    from garden_tui.tui.keys import ACTIONS

    for action in ACTIONS:
        yield action.id
        yield from (f"{action.id} {key}" for key in action.keys.split())


def fields(project):
    """What each command prints with `--json`, in the project of `support.release`."""
    for item in project.json("queue", "list"):  # leave those that cite a commit or a path
        if item["kind"] == "agent" and item["origin"] not in ("generated", "library", "custom"):
            project.run("queue", "accept", item["id"])
    project.write(MORE_FILES)
    write_files(project.root.parent / "home", OLD_PLUGIN)
    (opposite,) = project.json("queue", "add", "-", stdin=json.dumps(PROPOSAL))
    project.run("queue", "accept", opposite["id"])
    proposal = json.dumps(PROPOSAL | {"text": "Tag each release"})
    names = {
        "root": project.root,
        "item": project.json("queue", "add", "-", stdin=proposal)[0]["id"],
        "rival": project.json("experts", "show", "ops")["entries"][0]["id"],
        "entry": project.json("ask", "handlers", "--domain", "api")[0]["id"],
    }
    project.write({".claude/agents/experts/billing/expertise.yaml": "notes: [\n"})
    for lines, flags in ((READING, []), (WRITING, ["--dry-run"])):
        for line in lines.strip().replace("\n", ";").split(";"):
            words = [word.format(**names) for word in line.split()]
            status = int(words[0] in _FINDS_ERRORS)
            printed = project.json(*words, *flags, status=status, stdin=proposal)
            yield from _fields(printed, f"{_command_in(words)}: ")


def _command_in(words):
    from garden_tui.cli import main

    is_group = isinstance(main.get_command(click.Context(main), words[0]), click.Group)
    return " ".join(words[: 1 + is_group])


def _fields(value, path):
    if isinstance(value, list):
        yield f"{path}[]"
        for part in value:
            yield from _fields(part, f"{path}[]")
    elif isinstance(value, dict):
        for name, part in value.items():
            yield f"{path}.{name}"
            if name not in _KEYED_BY_DATA:
                yield from _fields(part, f"{path}.{name}")
