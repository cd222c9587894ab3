"""Names of agents, skills and slash commands."""

import pytest

from garden_tui.doctor.stale.scan import false_claims
from tests.support.project import agent_text, write_files

PARTS = {
    ".claude/agents/finder.md": agent_text("ticket-finder"),
    ".claude/skills/release-train/SKILL.md": "---\ndescription: Ship it\n---\nTag and push.\n",
    ".claude/commands/ship.md": "Ship $ARGUMENTS\n",
    ".claude/commands/review.md": "Review the change\n",
}


def flagged(project):
    return [(c.subject, c.now) for c in false_claims(project.open()) if c.code == "stale-name"]


def remove_all(project, text, message="Tidy"):
    project.commit("Start", PARTS | {"CLAUDE.md": f"{text}\n"})
    assert flagged(project) == []
    project.git("rm", "-r", ".claude")
    project.commit(message)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Ask the ticket-finder agent.", "ticket-finder"),
        ("- **ticket-finder** - finds tickets", "ticket-finder"),
        ("Ask @agent-ticket-finder first.", "ticket-finder"),
        ('Task(subagent_type="ticket-finder")', "ticket-finder"),
        ("Load the `release-train` skill.", "release-train"),
        ("Then type /ship.", "ship"),
    ],
)
def test_a_deleted_definition(project, text, name):
    remove_all(project, text)
    assert flagged(project) == [(name, "")]


@pytest.mark.parametrize(
    "text",
    [
        "Then type /review.",
        "We ship on Fridays.",
        "Call POST /ship, or read /ship/log and docs/ship.",
        "Run `release-train` in a shell.",
        "Ask the `other-finder` agent, or subagent_type: Explore.",
        "Never type /ship.",
        "Follow the bundled `release-train` skill.",
    ],
)
def test_what_is_left_alone(project, text):
    remove_all(project, text)
    assert flagged(project) == []


def test_what_the_user_a_plugin_or_the_product_supplies(project, home):
    remove_all(project, "Type /ship, ask the ticket-finder agent, load the release-train skill.")
    assert len(flagged(project)) == 3
    write_files(home, {".claude/agents/mine.md": agent_text("ticket-finder")})
    plugin = "plugins/team/skills/release-train/SKILL.md"
    project.commit("Add", {"bot.py": 'on("/ship")\n', plugin: "Tag and push.\n"})
    assert flagged(project) == []


def test_what_was_handed_over_to_a_plugin(project):
    remove_all(project, "Then type /ship.", "Use the team's plugin instead")
    assert flagged(project) == []


def test_a_command_that_moved_into_a_folder(project):
    project.commit("Start", PARTS | {"CLAUDE.md": "Then type `/ship`.\n"})
    (project.root / ".claude/commands/git").mkdir()
    project.git("mv", ".claude/commands/ship.md", ".claude/commands/git/ship.md")
    assert flagged(project) == [("ship", "git:ship")]


def test_near_misses_where_the_host_looks_a_name_up(project):
    body = "Call with subagent_type: ticket_finder"
    lead = f"---\nname: lead\ndescription: L\nskills:\n  - release-trains\n  - pdf\n---\n{body}\n"
    project.commit("Start", PARTS | {".claude/agents/lead.md": lead})
    expected = [("release-trains", "release-train"), ("ticket_finder", "ticket-finder")]
    assert flagged(project) == expected
