"""Suggestions: what is offered, what each answer does, and the metrics that follow."""

import json
from datetime import UTC, datetime, timedelta

import pytest
from support.endpoint import Endpoint
from support.host import Host
from support.models import completion, configure
from support.project import Repository, agent_text, snapshot, write_files

from garden_tui.host.transcripts.sessions import folder_name
from garden_tui.library.metrics import measure
from garden_tui.queue import items as queue_items

RAILS = {"Gemfile": "gem 'rails'\n"}
REVIEWER = "rails-strict-reviewer"


def offers(project, *options):
    """Each suggested item, by the name of the agent that it concerns."""
    items = {item["id"]: item for item in project.json("suggest", *options)}
    pending = queue_items.pending(project.open())
    return {delta.details.name: items[delta.id] for delta in pending if delta.id in items}


def reviewers(project):
    return [agent["name"] for agent in project.json("agents", "list", "--command", "review")]


@pytest.fixture
def rails(project):
    project.commit("Start", RAILS)
    return project


@pytest.fixture
def busy(project):
    """A project whose background jobs keep changing."""
    return [project.touch(f"Retry {n} mails", f"app/jobs/mail{n}_job.rb") for n in range(3)]


def test_yes_installs_a_rails_reviewer_that_the_host_offers(rails, home):
    before = snapshot(rails.root, home)
    item = offers(rails)[REVIEWER]
    assert snapshot(rails.root, home) == before
    assert item["evidence"][0]["path"] == "Gemfile"
    rails.run("queue", "accept", item["id"])
    assert reviewers(rails) == [REVIEWER]
    assert REVIEWER not in offers(rails)
    assert rails.json("doctor") == []
    assert list(Host(home).offered(rails.root)) == [REVIEWER]


@pytest.mark.parametrize(("answer", "elsewhere"), [("decline", True), ("never", False)])
def test_a_refusal_lasts_until_it_is_taken_back(rails, tmp_path, answer, elsewhere):
    rails.run("queue", answer, offers(rails)[REVIEWER]["id"], "--reason", "we have RuboCop")
    rails.commit("More", {"app/models/order.rb": "class Order; end\n"})
    assert REVIEWER not in offers(rails)
    other = Repository(tmp_path / "other")
    other.write(RAILS)
    assert (REVIEWER in offers(other)) == elsewhere
    rails.run("undo")
    assert REVIEWER in offers(rails)


def test_three_at_most_and_fewer_after_each_refusal(project):
    web = json.dumps({"dependencies": {"react": "1", "typescript": "1"}})
    project.write({**RAILS, "package.json": web, "requirements.txt": "flask"})
    sizes = []
    for answer in ("decline", "decline", "accept", "accept"):
        sizes.append(len(items := project.json("suggest")))
        project.run("queue", answer, items[0]["id"])
    assert sizes == [3, 2, 1, 2]  # only two are left at the end


def test_what_the_garden_covers_is_left_out_or_withdrawn(rails, home):
    assert REVIEWER in offers(rails)
    write_files(home, {".claude/agents/mine.md": agent_text("my-rails-reviewer")})
    [item] = offers(rails).values()
    assert [pending["id"] for pending in rails.json("queue", "list")] == [item["id"]]
    rails.run("queue", "accept", item["id"])
    assert reviewers(rails) == ["my-rails-reviewer"]


def test_an_uncommitted_migration_calls_for_the_data_guardian(rails):
    assert "data-integrity-guardian" not in offers(rails)
    rails.write({"db/migrate/1_add_orders.rb": "create_table :orders\n"})
    assert "data-integrity-guardian" in offers(rails)


def test_a_recurring_pattern_gives_an_agent_filled_with_its_evidence(project, busy, home):
    item = offers(project)["shop-jobs-reviewer"]
    assert [cited["commit"] for cited in item["evidence"]] == busy[::-1]
    project.run("queue", "accept", item["id"])
    text = project.read(".claude/agents/shop-jobs-reviewer.md")
    assert not (home / ".claude/agents").exists()
    assert f"{busy[0][:7]}: Retry 0 mails" in text
    assert "`app/jobs/mail2_job.rb`" in text
    assert reviewers(project) == ["shop-jobs-reviewer"]
    assert project.json("doctor") == []


def test_two_changes_are_no_pattern(project):
    for n in range(2):
        project.touch("Retry mails", f"app/jobs/mail{n}_job.rb")
    assert offers(project) == {}


def test_fixes_that_keep_landing_in_one_folder_give_an_agent(project):
    for n in range(4):
        project.touch(f"fix: rounding of line {n}", "src/cart/total.ex")
    assert "rounding of line 3" in offers(project)["shop-cart-reviewer"]["diff"]


def test_a_recurring_tag_starts_a_custom_agent(project):
    write_up = "---\ntitle: 'Label {0}: it breaks'\ntags: [printing]\n---\n"
    project.write({f"docs/solutions/{n}.md": write_up.format(n) for n in "ab"})
    item = offers(project)["shop-printing-reviewer"]
    assert item["origin"] == "custom"
    assert "Label a: it breaks" in item["diff"]


def test_a_chosen_model_words_the_agent_once(project, busy, home):
    answer = {"description": "Checks jobs: all --- of them #1", "checks": ["A lost\n## mail"]}
    with Endpoint(lambda request: completion(answer)) as endpoint:
        configure(home, model="openai:local", model_url=endpoint.url)
        offers(project)
        item = offers(project)["shop-jobs-reviewer"]
    assert len(endpoint.requests) == 1
    project.run("queue", "accept", item["id"])
    agent = project.json("agents", "show", "shop-jobs-reviewer")
    assert agent["description"] == "Checks jobs: all --- of them #1"
    assert "- A lost ## mail" in agent["body"]
    assert busy[0][:7] in agent["body"]


def test_a_model_that_fails_leaves_the_draft(project, busy, home):
    with Endpoint(lambda request: completion("no JSON")) as endpoint:
        configure(home, model="openai:local", model_url=endpoint.url)
        result = project.run("suggest")
    assert "shop-jobs-reviewer" in result.stdout
    assert "Worded without the model" in result.stderr


def test_an_agent_for_another_stack_goes_off_only_here(project, home):
    files = {
        ".claude/agents/a.md": agent_text("views", tech_stack="[django]"),
        ".claude/agents/b.md": agent_text("beam", tech_stack="[elixir]"),  # not detectable
    }
    write_files(home, files)
    project.write({"go.mod": "module x\n"})
    found = offers(project)
    assert "beam" not in found
    project.run("queue", "accept", found["views"]["id"])
    assert "Agent(views)" in project.read(".claude/settings.local.json")
    assert (home / ".claude/agents/a.md").read_text() == files[".claude/agents/a.md"]


@pytest.mark.parametrize(("sessions", "expected"), [(9, []), (10, ["idle"])])
def test_an_agent_is_unused_only_after_many_sessions(project, home, sessions, expected):
    write_files(home, {f".claude/agents/{name}.md": agent_text(name) for name in ("idle", "used")})
    call = {"type": "tool_use", "id": "1", "name": "Agent", "input": {"subagent_type": "used"}}
    row = {"type": "assistant", "cwd": str(project.root), "message": {"content": [call]}}
    folder = home / ".claude/projects" / folder_name(project.root)
    write_files(folder, {f"{n}.jsonl": json.dumps(row) + "\n" for n in range(sessions)})
    assert list(offers(project)) == expected


def test_the_four_metrics(rails):
    assert [metric["met"] for metric in rails.json("stats").values()] == [None, False, None, None]
    first, second = offers(rails).values()
    rails.run("queue", "accept", first["id"])
    rails.run("queue", "decline", second["id"])
    for name in ("python-reviewer", "style-editor", "typescript-reviewer"):
        rails.run("agents", "add", name)
    rails.run("agents", "disable", "style-editor")
    rails.run("seed", "export", "market")  # files, but no agents of the garden
    later = measure(rails.open(), datetime.now(UTC) + timedelta(days=31))
    assert [(metric.name, metric.value, metric.met) for metric in later] == [
        ("adoption", 0, True),
        ("engagement", 3, True),
        ("retention", 0.75, False),
        ("acceptance", 0.5, True),
    ]
