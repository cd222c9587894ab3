"""Making experts from the repository, and giving them teams."""

import json

import pytest
from support.host import Host
from support.project import agent_text, snapshot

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
    for n in range(5):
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
    assert "5 of 6 commits also changed schema.sql" in str(knowledge["core_implementation"])
    assert knowledge["decision_trees"]["where_a_change_goes"]["branches"] == [
        {
            "condition": "It concerns src/billing/invoice.py",
            "action": "Expect to change tests/test_it.py too",
            "observed_usage": "5 of 6 commits",
        }
    ]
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


def test_few_commits_sweeps_and_chance_words_state_nothing(project):
    code = {"src/mail.py": "def send(): ...\n", "src/mail_keys.py": "", "src/secure_id.py": ""}
    project.commit("Start", {**code, "examples/mail/app.py": "", "docs/security-scan.md": ""})
    for n in range(6):
        project.touch(f"Format for security {n}", "src/mail.py", *(f"f{i}.py" for i in range(15)))
        project.touch(f"Better security {n}", "src/auth.py")
        project.touch(f"fix(money): round {n}", "src/total.py")
    for n in range(2):
        project.touch(f"Send {n}", "src/mail.py", "schema.sql", "tests/test_it.py")

    def created(domain):
        project.run("experts", "create", domain)
        return yaml.load(project.read(f".claude/agents/experts/{domain}/expertise.yaml"))

    mail = created("mail")
    assert list(mail) == ["overview", "core_implementation"]
    assert mail["overview"]["scope"] == "src/mail.py, src/mail_keys.py"
    primary = [{"path": "src/mail.py", "purpose": "Defines send"}]
    assert mail["core_implementation"] == {"primary_files": primary}
    assert created("security") == {"overview": {"description": "Work on security"}}
    assert created("money")["overview"]["scope"] == "src/total.py"


def test_the_lists_that_were_not_updated_are_named(shop):
    names = ("finder", "fixer", "writer")
    table = "| Agent | Job |\n|-|-|\n" + "".join(f"| `{name}` | Works |\n" for name in names)
    shop.commit(
        "Agents",
        {
            **{f".claude/agents/{name}.md": agent_text(name) for name in names},
            **{
                f".claude/agents/experts/{d}/expertise.yaml": "overview: x\n" for d in ("api", "db")
            },
            "CLAUDE.md": table,
            "CHANGELOG.md": table,
            "ops/crew.json": json.dumps({name: {} for name in names}),
            "hook.py": "EXPERTS = ['api', 'db']\n",
            "compose.yaml": "api:\ndb:\n",
            "story.md": "The finder calls the fixer, and the writer reports.\n",
        },
    )

    def outdated(*command):
        notes = shop.json("experts", *command, "--dry-run")["notes"]
        return [note.removeprefix("Not updated: ") for note in notes if "Not updated" in note]

    assert outdated("create", "billing") == [
        "CLAUDE.md lists your agents, but not those of billing",
        "hook.py lists your experts, but not billing",
        "ops/crew.json lists your agents, but not those of billing",
    ]
    assert outdated("absorb", "finder", "--domain", "db") == [
        "CLAUDE.md still lists finder",
        "ops/crew.json still lists finder",
    ]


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
