"""Making experts from the repository, and giving them teams."""

import json

import pytest
from support.host import Host
from support.project import snapshot

from garden_tui.text import yaml

FOLDER = ".claude/agents/experts/billing"
TEAM = [f"billing-{role}-agent" for role in ("build", "improve", "plan", "question")]


@pytest.fixture
def shop(project):
    code = {
        "src/billing/invoice.py": '"""Totals: one invoice #1."""\n',
        "src/billing/tax.py": "def vat():\n    pass\n",
        "src/cart.py": "",
    }
    project.commit("Start", code)
    for n in range(3):
        project.touch(f"fix: total {n}", "src/billing/invoice.py", "schema.sql", "tests/test_it.py")
    return project


def test_a_yaml_expert_is_filled_from_the_repository(shop, home):
    before = snapshot(shop.root)
    shop.run("experts", "create", "billing")
    knowledge = yaml.load(shop.read(f"{FOLDER}/expertise.yaml"))
    assert knowledge["overview"]["scope"] == "src/billing/"
    assert knowledge["core_implementation"]["primary_files"] == [
        {"path": "src/billing/invoice.py", "purpose": "Totals: one invoice #1."},
        {"path": "src/billing/tax.py", "purpose": "Defines vat"},
    ]
    assert "3 of 4 commits also changed schema.sql" in str(knowledge["core_implementation"])
    assert "4 of 4 commits" in str(knowledge["decision_trees"])
    assert "| `billing` | Work on billing, in src/billing/ |" in shop.read("CLAUDE.md")
    assert shop.json("doctor") == []
    assert shop.json("route", "How is vat rounded?")["agents"] == ["billing-question-agent"]
    assert list(Host(home).offered(shop.root)) == TEAM
    shop.run("undo")
    assert snapshot(shop.root) == before


def test_a_domain_has_the_files_and_folders_of_its_name(shop):
    shop.commit("More", {"carts/total.py": "", "tests/test_cart.py": "", "src/cartoon.py": ""})
    shop.run("experts", "create", "cart")
    knowledge = yaml.load(shop.read(".claude/agents/experts/cart/expertise.yaml"))
    assert knowledge["overview"]["scope"] == "carts/, src/cart.py, tests/test_cart.py"


def test_an_embedded_expert_has_dated_entries_and_its_commands_load(shop, home):
    shop.run("experts", "create", "money", "--embedded", "--path", "src/billing/**/*.py")
    expert = shop.json("experts", "show", "money")
    learned = [entry for entry in expert["entries"] if entry["mutability"] == "mutable"]
    assert expert["kind"] == "embedded"
    assert any("Defines vat" in entry["text"] for entry in learned)
    assert all(entry["date"] for entry in learned)
    assert shop.json("doctor") == []
    command = shop.json("route", "Round the vat down")["agents"][0]
    sent = Host(home).run("claude", "-p", f"{command} seven apples", cwd=shop.root).sent
    assert "(false by default): seven apples" in sent


def test_converting_keeps_the_table_and_the_routing_current(shop):
    shop.run("experts", "create", "billing", "--embedded")
    shop.run("experts", "convert", "billing")
    assert "commands" not in shop.read("CLAUDE.md")
    assert 'agent_pattern: "billing-{role}-agent"' in shop.read(".claude/routing.yaml")
    assert shop.json("route", "Why is billing slow?")["agents"] == ["billing-question-agent"]
    assert shop.json("doctor") == []


def test_a_domain_of_prose_is_built_without_bash(shop):
    shop.commit("Docs", {"guide/start.md": "# Start\n"})
    for domain, has_bash in (("guide", False), ("billing", True)):
        shop.run("experts", "create", domain)
        assert ("Bash" in shop.json("agents", "show", f"{domain}-build-agent")["tools"]) == has_bash


def test_a_planted_expert_gets_its_team_once(shop):
    lesson = {"kind": "add", "domain": "billing", "text": "Round each line"}
    proposal = json.dumps({**lesson, "evidence": [{"path": "src/billing/tax.py"}]})
    shop.run("queue", "accept", shop.json("queue", "add", "-", stdin=proposal)[0]["id"])
    shop.run("experts", "team", "billing")
    assert [agent["name"] for agent in shop.json("agents", "list")] == TEAM
    assert shop.json("experts", "team", "billing")["files"] == []
    assert shop.json("doctor") == []


def test_an_existing_table_gains_a_row_in_its_own_shape(shop):
    table = "## Our experts\r\n\r\n| Domain | Folder | Owner | Focus |\r\n|-|-|-|-|\r\n"
    rows, end = "| api | `x/` | Ops | HTTP |\r\n", "\r\nThe end."
    shop.write({"CLAUDE.md": f"\ufeff{table}{rows}{end}"})
    shop.run("experts", "create", "billing")
    new = f"| billing | `{FOLDER}/` |  | Work on billing, in src/billing/ |\r\n"
    assert shop.read("CLAUDE.md") == f"\ufeff{table}{rows}{new}{end}"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["../x"], "cannot name an expert"),
        (["a---b"], "cannot name an expert"),
        (["Billing"], "already"),
        (["mail", "--path", "src/mail"], "no file matches"),
    ],
)
def test_a_refusal_changes_nothing(shop, arguments, cause):
    shop.run("experts", "create", "billing")
    before = snapshot(shop.root)
    assert cause in shop.run("experts", "create", *arguments, status=1).stderr
    assert snapshot(shop.root) == before
