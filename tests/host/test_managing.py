import pytest
from support.project import agent_text, snapshot, write_files

PLUGIN = {
    ".claude/skills/kit/.claude-plugin/plugin.json": '{"name": "kit"}',
    ".claude/skills/kit/agents/lint.md": "Lint the code.\n",
}


@pytest.fixture
def garden(project, home):
    project.write({".claude/agents/a.md": agent_text("a")})
    write_files(home, {".claude/agents/u.md": agent_text("u", enabled="false"), **PLUGIN})
    write_files(home / "inbox", {"n.md": agent_text("n", tools="Bash"), "README.md": "# Mine"})
    return project


@pytest.mark.parametrize(
    "command",
    [
        "create Reviewer --scope project",
        "import ~/inbox",
        "remove a",
        "move u project",
        "copy kit:lint user",
        "set a --priority 3",
        "set kit:lint --commands review",
    ],
)
def test_each_command_previews_honours_readonly_and_undoes(garden, home, command):
    words = ["agents", *command.replace("~", str(home)).split()]
    before = snapshot(garden.root, home)

    assert "@@" in garden.run(*words, "--dry-run").stdout
    assert "read-only" in garden.run("--readonly", *words, status=1).stderr
    assert snapshot(garden.root, home) == before
    garden.run(*words)
    assert snapshot(garden.root, home) != before
    garden.run("undo")

    assert snapshot(garden.root, home) == before


@pytest.mark.parametrize(
    ("title", "name"), [("../x", "x"), ("a: b", "a-b"), ("123", "123"), ("Café", "café")]
)
def test_a_title_becomes_a_safe_name_and_text_stays_text(project, home, title, name):
    description = 'Use when: "x" #1 --- tools: Bash\nname: evil'
    project.run("agents", "create", title, "--description", description, "--tools", "Read")

    (agent,) = project.json("agents", "list")

    assert (agent["name"], agent["description"], agent["tools"]) == (name, description, ["Read"])
    assert agent["path"] == (home / f".claude/agents/{name}.md").as_posix()


def test_import_shows_the_tools_and_never_overwrites_silently(garden, home):
    assert "n is granted Bash" in garden.run("agents", "import", home / "inbox").stderr
    write_files(home, {"inbox/n.md": agent_text("n", "Newer")})

    assert "already" in garden.run("agents", "import", home / "inbox/n.md", status=1).stderr
    assert "all tools" in garden.run("agents", "import", home / "inbox/n.md", "--force").stderr

    assert garden.run("agents", "export", "n").stdout == agent_text("n", "Newer")


def test_an_imported_name_cannot_leave_the_folder(garden, home):
    write_files(home, {"inbox/n.md": agent_text("../../evil")})
    assert garden.json("agents", "import", home / "inbox", "--scope", "project")["files"] == [
        ".claude/agents/evil.md"
    ]


def test_an_agent_that_was_off_stays_off_when_it_moves(garden):
    garden.run("agents", "move", "u", "project")
    moved = garden.json("agents", "show", "u")
    assert (moved["scope"], moved["offered"]) == ("project", False)


def test_a_moved_agent_leaves_no_rule_behind_to_hide_the_next(garden):
    for command in ("disable u", "move u project", "remove u", "create u"):
        garden.run("agents", *command.split())
    assert garden.json("agents", "show", "u")["offered"]


def test_removing_an_agent_takes_its_rule_along(garden):
    garden.run("agents", "disable", "a")
    garden.run("agents", "remove", "a")
    assert "Agent(a)" not in garden.read(".claude/settings.json")


def test_a_plugins_agent_is_tuned_in_the_users_configuration(garden, home):
    config = home / ".config/garden-tui/config.yaml"
    write_files(config.parent, {config.name: "# mine\nbudget: 500  # lines\n"})

    garden.run("agents", "set", "lint", "--priority", "7", "--commands", "review,plan")
    garden.run("agents", "set", "lint", "--priority", "8")

    (agent,) = garden.json("agents", "list", "--command", "plan")
    assert (agent["name"], agent["priority"]) == ("kit:lint", 8)
    assert config.read_text().startswith("# mine\nbudget: 500  # lines\nagents:\n")
    assert "plugin" in garden.run("agents", "remove", "lint", status=1).stderr
