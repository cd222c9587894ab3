"""The promises that hold for every command."""

import subprocess
import sys

import click
import pytest
from click.testing import CliRunner
from support.experts import EXPERT, TEMPLATE, accept, propose
from support.project import agent_text, snapshot, write_files

from garden_tui.cli import main

LOOKING = [
    *("agents list --all --usage", "agents show a", "experts list", "experts show db", "ask bind"),
    *("insights", "reflect", "backtest", "stack", "suggest", "queue list", "log", "doctor"),
    *("guard", "report", "stats", "route fix", "domains"),
]
HOSTILE = "[/x] [bold]\x1b]0;owned\x07\x1b[31m $(touch owned) `touch owned`"


def commands(group=main, path=()):
    for name in group.list_commands(click.Context(group)):
        command = group.get_command(click.Context(group), name)
        yield (*path, name), command
        if isinstance(command, click.Group):
            yield from commands(command, (*path, name))


@pytest.fixture
def garden(project):
    project.commit(
        "start", {EXPERT: TEMPLATE, ".claude/agents/a.md": agent_text("a"), "db/pool.py": "x"}
    )
    project.commit("remove", {"db/pool.py": None})
    return project


def test_looking_changes_nothing_and_json_is_one_document(garden, home):
    before = snapshot(garden.root, home), (garden.root / ".git/index").read_bytes()
    for command in LOOKING:
        garden.json(*command.split())
        assert garden.run(*command.split()).stdout.strip()
    assert (snapshot(garden.root, home), (garden.root / ".git/index").read_bytes()) == before


def test_readonly_writes_nothing_at_all(garden, tmp_path):
    accept(garden, "Sort rows")
    id = propose(garden, "Lock rows")["id"]
    before = snapshot(tmp_path)
    writing = [f"queue {verb} {id}" for verb in ("accept", "decline", "never", "accept --commit")]
    writing += ["undo", "agents disable a", "doctor --fix", "hook install", "experts create web"]
    writing += ["agents add python-reviewer", f"seed export {tmp_path / 'out'}", "seed install"]

    for command in writing:
        assert "read-only" in garden.run("--readonly", *command.split(), status=1).stderr
    for command in LOOKING:
        garden.run("--readonly", *command.split())

    assert snapshot(tmp_path) == before


def test_every_command_has_an_example():
    assert [path for path, command in commands() if "Example: " not in command.help] == []


def test_listing_agents_imports_neither_the_screen_nor_git(garden):
    command = [sys.executable, "-X", "importtime", "-m", "garden_tui", "agents", "list", "--json"]
    imports = subprocess.run(command, cwd=garden.root, capture_output=True, text=True).stderr
    modules = {line.rpartition("|")[2].strip().partition(".")[0] for line in imports.splitlines()}
    assert "click" in modules and not modules & {"textual", "git", "rich", "sqlite3"}


def test_the_shell_completes_commands(garden, monkeypatch):
    variables = {"_GARDEN_TUI_COMPLETE": "bash_complete", "COMP_WORDS": "garden-tui queue ac"}
    for name, value in {**variables, "COMP_CWORD": "2"}.items():
        monkeypatch.setenv(name, value)
    assert garden.run().stdout.strip() == "plain,accept"


def test_repository_text_never_reaches_the_terminal_as_escapes(project):
    files = {".claude/agents/a.md": agent_text("a", '"\\e[31m [/x]"', body=HOSTILE)}
    project.git("checkout", "-qb", "$(touch${IFS}owned)")
    for _ in range(4):
        project.touch(f"fix: {HOSTILE}", "\x1b[31m.py", "--output=owned")
    project.commit(HOSTILE, {**files, EXPERT: TEMPLATE, "CLAUDE.md": f"- bind {HOSTILE}\n"})

    for command in LOOKING:
        result = CliRunner().invoke(main, ["-C", project.root, *command.split()], color=True)
        assert result.exit_code == 0, result.output
        assert "\x07" not in result.output and "\x1b[31m" not in result.output

    assert not list(project.root.rglob("owned"))


def test_a_repositorys_git_settings_run_nothing(garden, tmp_path):
    trap = tmp_path / "trap.sh"
    trap.write_text(f"#!/bin/sh\ntouch {tmp_path}/ran\n")
    trap.chmod(0o755)
    garden.commit(
        "cite", {"CLAUDE.md": "- Call `open_pool()`\n", ".gitattributes": "* diff=x filter=x\n"}
    )
    names = "core.fsmonitor core.pager diff.external diff.x.textconv diff.x.command filter.x.clean"
    for name in (*names.split(), "gpg.program"):
        garden.git("config", name, str(trap))
    garden.git("config", "log.showSignature", "true")
    garden.write({EXPERT: TEMPLATE + "# edited\n"})

    for command in LOOKING:
        garden.run(*command.split())

    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("link", "target", "command"),
    [
        ("CLAUDE.md", "victim/profile", "accept"),
        (EXPERT, "victim/other.yaml", "accept"),
        (".claude/agents/experts", "victim", "accept"),
        (".claude/settings.json", "victim/settings.json", "disable"),
        ("CLAUDE.md", "shop/.git/description", "accept"),
    ],
)
def test_a_symlink_cannot_steer_a_write_to_another_file(project, tmp_path, link, target, command):
    project.write({".claude/agents/a.md": agent_text("a")})
    write_files(
        tmp_path / "victim", {"profile": "x\n", "other.yaml": "a: [b]\n", "settings.json": "{}"}
    )
    (project.root / link).parent.mkdir(parents=True, exist_ok=True)
    (project.root / link).symlink_to(tmp_path / target)
    before = snapshot(tmp_path / "victim"), project.read(".git/description")

    if command == "accept":
        domain = link if link == "CLAUDE.md" else "db"
        assert "symlink" in propose(project, "Lock rows", status=1, domain=domain)
    else:
        assert "symlink" in project.run("agents", "disable", "a", status=1).stderr

    assert (snapshot(tmp_path / "victim"), project.read(".git/description")) == before


def test_a_link_to_a_real_expert_or_agent_stays_a_link(project, tmp_path):
    write_files(tmp_path / "team", {"expertise.yaml": TEMPLATE, "a.md": agent_text("a")})
    links = {EXPERT: "expertise.yaml", ".claude/agents/a.md": "a.md"}
    for link, target in links.items():
        (project.root / link).parent.mkdir(parents=True, exist_ok=True)
        (project.root / link).symlink_to(tmp_path / "team" / target)

    accept(project, "Lock rows")
    project.run("agents", "disable", "a")

    assert all((project.root / link).is_symlink() for link in links)
    assert "Lock rows" in project.read(EXPERT) and "enabled: false" in project.read(
        ".claude/agents/a.md"
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("them: dusk\n", "config.yaml:1: unknown setting `them`"),
        ("\nbudget: lots\n", "config.yaml:2: Expected `int`"),
        ("a: b: c\n", "config.yaml:1: invalid YAML"),
    ],
)
def test_a_mistake_in_the_configuration_is_named_and_stops_nothing(garden, home, text, message):
    write_files(home, {".config/garden-tui/config.yaml": text})
    result = garden.run("agents", "list")
    assert message in result.stderr and "Does a" in result.stdout


def test_a_claude_folder_that_is_a_link_inside_the_project_works(project):
    project.write(
        {"config/claude/agents/a.md": agent_text("a"), "config/claude/settings.json": "{}"}
    )
    (project.root / ".claude").symlink_to("config/claude")
    before = snapshot(project.root)

    project.run("agents", "disable", "a")
    accept(project, "Lock rows")
    project.run("undo")
    project.run("undo")

    assert snapshot(project.root) == before
