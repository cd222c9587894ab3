"""Routing: the pattern, the domain, and the agents in order."""

import json

import pytest
from support.project import agent_text

from garden_tui.experts.routing.patterns import classify

EXPERTS = ".claude/agents/experts"
KNOWLEDGE = {
    "github": "Pull requests, each PR, branches and the release workflow in .github/",
    "database": "Schema, indexes and migrations in src/store/",
    "mail": "Templates, bounces and delivery in src/outbox/",
}


@pytest.fixture
def shop(project):
    for domain, text in KNOWLEDGE.items():
        project.write({f"{EXPERTS}/{domain}/expertise.yaml": f"overview:\n  scope: {text}\n"})
        for role in ("plan", "build", "improve", "question"):
            name = f"{domain}-{role}-agent"
            project.write({f"{EXPERTS}/{domain}/{name}.md": agent_text(name)})
    return project


@pytest.mark.parametrize(
    ("request_", "pattern"),
    [
        ("How do I structure a PR?", "A"),
        ("explain the retry logic", "A"),
        ("Any reason to keep the cache?", "A"),
        ("Fix typo in README.md line 42", "B"),
        ("Rename total to sum in cart.py", "B"),
        ("Could you fix the typo in the footer?", "B"),
        ("Add a section on context patterns", "C"),
        ("Fix all typos across the docs", "C"),
        ("When a mail bounces, send an alert", "C"),
        ("Add a test for the release workflow", "C"),
        ("Update the knowledge base page", "C"),
        ("Implement the release workflow", "D"),
        ("Please add OAuth support", "D"),
        ("Update the GitHub expertise from recent commits", "E"),
    ],
)
def test_the_wording_gives_the_pattern(request_, pattern):
    assert classify(request_) == pattern


@pytest.mark.parametrize(
    ("request_", "roles"),
    [
        ("How do I structure a PR?", "question"),
        ("Fix typo in the PR checklist", "build"),
        ("Require signed branches", "plan build"),
        ("Implement the release workflow", "plan build improve"),
        ("Update the GitHub expertise from recent commits", "improve"),
    ],
)
def test_the_agents_come_in_order_and_a_plan_has_a_spec(shop, request_, roles):
    found = shop.json("route", "-", stdin=request_)
    assert (found["domain"], found["sure"]) == ("github", True)
    assert found["agents"] == [f"github-{role}-agent" for role in roles.split()]
    assert (found["spec"] or "").startswith(".claude/.cache/specs/github/") == ("plan" in roles)


def test_it_says_when_it_is_unsure(shop):
    torn = shop.json("route", "Log bounces and indexes")
    assert (torn["sure"], sorted(torn["candidates"])) == (False, ["database", "mail"])
    assert [torn["domain"], *torn["see_also"]] == torn["candidates"]
    lost = shop.json("route", "Repaint the bicycle shed")
    assert (lost["domain"], lost["candidates"]) == (None, sorted(KNOWLEDGE))
    assert shop.json("route", "Repaint it", "--domain", "mail")["agents"][0] == "mail-plan-agent"


def test_the_history_teaches_words_that_no_expert_uses(shop):
    shop.commit("Start")
    assert shop.json("route", "Resend the newsletter")["domain"] is None
    for n in range(3):
        shop.touch(f"Trim the newsletter {n}", "src/outbox/weekly.py")
    assert shop.json("route", "Resend the newsletter")["domain"] == "mail"
    assert shop.json("route", "What is the newsletter?")["domain"] is None


RULE = {"mail": {"triggers": ["schema change"], "agent_pattern": "post-{type}"}}
AS_YAML = "domain_routing:\n  mail:\n    triggers: [schema change]\n    agent_pattern: post-*\n"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (".claude/commands/do.md", f"# Do\n\n```yaml\n{AS_YAML}```\n\nThe end.\n"),
        (".claude/routes.yaml", AS_YAML.replace("\n", "\r\n")),
        (".claude/agents/registry.json", json.dumps({"domain_routing": RULE}, indent=2)),
    ],
)
def test_a_projects_triggers_win_and_gain_new_experts(shop, name, text):
    shop.write({name: text, ".claude/agents/post.md": agent_text("post-question")})
    found = shop.json("route", "Who announces Schema changes?")
    assert (found["domain"], found["agents"]) == ("mail", ["post-question"])
    assert name in shop.json("experts", "create", "billing")["files"]
    assert shop.json("route", "Why does billing need indexes?")["domain"] == "billing"
    assert shop.json("route", "Who announces schema changes?")["domain"] == "mail"


def test_a_broken_table_is_named(shop):
    shop.write({".claude/routing.yaml": "# ours\ndomain_routing:\n  mail: a: b\n"})
    assert "routing.yaml:3:" in shop.run("route", "anything", status=1).stderr
