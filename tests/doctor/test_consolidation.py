"""What an expert over its budget is offered, and what it is not."""

import pytest
from support.endpoint import Endpoint, Raw
from support.experts import EXPERT
from support.models import completion, configure
from support.project import snapshot
from support.screen import opened
from support.shared import needs_shared, unpack

RESOLVED = """best_practices:
  - Pass every term through escapeTerm()
known_issues:
  - issue: Hyphens break the search
    resolution: Always call escapeTerm()
    status: resolved (2025-01-02)
  - issue: Dates are off by a day
    resolution: Store them in UTC
    status: resolved
  - issue: The pool leaks
    status: fixed, but only on Linux
  - issue: A route was missing
    resolution: Added the route
    status: Fixed in 1.2
"""
CASES = """best_practices:
  failures:
    - Never let a failed comment stop the run (2025-01-02; commit abc1234)
    - Never let a failed metric stop the run
    - Never let a failed upload stop the run
    - Keep tables narrow
safety_protocols:
  - Leave production alone
"""
PRINCIPLE = "Never let a failed comment, metric or upload stop the run"


def proposed(project, text):
    project.commit("Write it down", {EXPERT: text})
    return project.json("experts", "consolidate", "db")["deltas"]


def listed(*entries):
    return "best_practices:\n" + "".join(f"  - {entry}\n" for entry in entries)


def test_a_near_duplicate_merges_into_the_fuller_entry(project):
    fuller = "Update the sitemap when adding/removing pages"
    [item] = proposed(project, listed("Update the sitemap when adding new pages", fuller))
    project.run("queue", "accept", item["id"])
    assert (item["lines_saved"], project.read(EXPERT)) == (1, listed(fuller))


@pytest.mark.parametrize(
    "pair",
    [
        ("Close the shared pool on shutdown", "Never close the shared pool on shutdown"),
        ("Run the linter before the unit tests", "Run the unit tests before the linter"),
        ("Run the linter before the unit tests", "Run the linter after the unit tests"),
        ("Delete merged branches with git branch -d", "Delete merged branches with git branch -D"),
        ("Give each slow hook query a budget of 5 s", "Give each slow hook query a budget of 9 s"),
        ("Close the shared write pool early", "Close the shared write pool early in tests"),
        ("Close the pool early. Why: locks", "Close the pool early. Why: memory runs out"),
    ],
)
def test_entries_that_differ_in_a_fact_are_not_merged(project, pair):
    assert proposed(project, listed(*pair)) == []


def test_a_fragment_belongs_to_its_heading(project):
    rule = "    - Run the unit tests\n"
    assert proposed(project, f"best_practices:\n  web:\n{rule}  api:\n{rule}") == []


@pytest.mark.parametrize(("field", "count"), [("steps", 1), ("pitfalls", 0)])
def test_an_operation_may_say_it_already(project, field, count):
    operation = f"key_operations:\n  write:\n    {field}:\n      - Share one connection\n"
    assert len(proposed(project, operation + listed("Share one connection", "Vacuum"))) == count


def test_a_resolved_issue_goes_unless_it_alone_gives_the_remedy(project):
    assert [item["text"] for item in proposed(project, RESOLVED)] == [
        "Drop “Hyphens break the search” (resolved issue; saves 3 lines)",
        "Drop “A route was missing” (resolved issue; saves 3 lines)",
    ]


def test_a_log_of_changes_keeps_its_latest_note(project):
    notes = (f"  - change: Step {n}\n    timestamp: 2025-01-0{n}\n" for n in (2, 1))
    [item] = proposed(project, "recent_changes:\n" + "".join(notes))
    assert "Step 1" in item["text"]


def test_only_an_entry_about_what_is_gone_is_retired(project, home):
    files = "core_implementation:\n  key_files:\n    - path: src/pool.py\n      purpose: Pools\n"
    shim = "    - path: src/shim.py\n      purpose: Wraps the driver\n"
    rule = "Never share a connection between threads, as `src/shim.py` does"
    text = files + shim + listed('"`src/shim.py` holds the wrapper"', rule)
    project.commit("Start", {"src/shim.py": "a = 1\n", "src/pool.py": "b = 2\n", EXPERT: text})
    project.git("rm", "-q", "src/shim.py")
    project.git("commit", "-qm", "Drop the shim")

    assert project.json("experts", "consolidate", "db")["lines_saved"] == 3
    project.run("queue", "accept", "--all")
    assert project.read(EXPERT) == files + listed(rule)


def test_the_doctor_offers_them_only_over_budget_and_a_refusal_holds(project, home):
    project.commit("Start", {EXPERT: RESOLVED})
    project.run("doctor", "--fix")
    project.run("experts", "consolidate", "db", "--dry-run")
    assert project.json("queue", "list") == []
    configure(home, budget=5)
    project.run("doctor", "--fix")
    first, second = project.json("queue", "list")
    project.run("queue", "never", first["id"])
    assert project.json("experts", "consolidate", "db")["deltas"] == [second]


@pytest.mark.parametrize("keys", ["2f", "Df"])
def test_a_key_queues_them_and_changes_no_file(project, home, keys):
    configure(home, budget=5)
    project.commit("Start", {EXPERT: RESOLVED})
    with opened(project.open()) as screen:
        screen.press(*keys)
        assert "Hyphens" in screen.cursor and "3 lines" in screen.cursor
        assert project.read(EXPERT) == RESOLVED
        screen.press("y")
    assert "Hyphens" not in project.read(EXPERT)


def rules(text=PRINCIPLE, cases=("E1", "E2", "E3")):
    return lambda _: completion({"rules": [{"cases": cases, "reason": "extras", "text": text}]})


def test_a_principle_replaces_its_cases_and_keeps_their_sources(project, home):
    project.commit("Start", {EXPERT: CASES})
    before = snapshot(project.root)
    with Endpoint(rules()) as server:
        configure(home, model="openai:small", model_url=server.url)
        preview = project.json("experts", "consolidate", "db", "--dry-run")["request"]
        [item] = project.json("experts", "consolidate", "db")["deltas"]
    [request] = server.requests
    assert preview["text"] == "\n\n".join(message["content"] for message in request["messages"])
    assert "production" not in preview["text"]

    project.run("queue", "accept", item["id"])
    text = project.read(EXPERT)
    assert all(words in text for words in (PRINCIPLE, "abc1234", "2025-01-02", "tables narrow"))
    assert item["lines_saved"] == CASES.count("\n") - text.count("\n") == 2
    assert project.json("guard") == []
    project.run("undo")
    assert snapshot(project.root) == before


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (rules(f"{PRINCIPLE}; see `src/retry.py`"), "it names `src/retry.py`"),
        (rules(f"{PRINCIPLE} for 30 seconds"), "the number 30"),
        (rules("Let anything that has failed halt the run"), "forbid"),
        (rules(cases=("E1", "E4")), "says nothing of “Keep tables narrow”"),
        (rules(cases=("E1", "E9")), "was not shown"),
        (rules(cases=("E1", "E1")), "fewer than two"),
        (lambda _: Raw(400, {"error": {"message": "no such model"}}), "no such model"),
    ],
)
def test_a_principle_that_fails_a_check_is_ignored(project, home, answer, cause):
    project.commit("Start", {EXPERT: CASES})
    with Endpoint(answer) as server:
        configure(home, model="openai:small", model_url=server.url)
        assert cause in project.run("experts", "consolidate", "db").stderr
    assert project.json("queue", "list") == []


def test_the_screen_asks_before_it_sends(project, home):
    project.commit("Start", {EXPERT: CASES})
    with Endpoint(rules()) as server:
        configure(home, model="openai:small", model_url=server.url)
        with opened(project.open()) as screen:
            screen.press("2", "f")
            assert "4 entries of db" in screen.text
            screen.press("escape")
            assert server.requests == []
            screen.press("f", "y")
            assert "Never let a failed comment, metric" in screen.cursor


def test_a_person_chooses_what_a_split_moves_and_its_name(project):
    project.commit("Start", {EXPERT: RESOLVED})
    moved = EXPERT.replace("/db/", "/bugs/")
    with opened(project.open(), (80, 24)) as screen:
        screen.press("2", "s")
        if "Mark what moves out" not in screen.text:
            screen.press("a")
        screen.press("j", "j", "space", "j", "space")
        assert "3 of 5 entries move out" in screen.text
        screen.press("enter")
        screen.type("bugs")
        screen.press("enter", "y")
    assert "Hyphens" in project.read(EXPERT) and "pool leaks" not in project.read(EXPERT)
    assert project.read(moved).count("- issue") == 3
    project.run("undo")
    project.run("experts", "split", "db", "--into", "bugs", "--section", "known_issues")
    assert project.read(moved).count("- issue") == 4
    refused = project.run("experts", "split", "db", "--section", "best_practices", status=1)
    assert "leave it at least one" in refused.stderr


@needs_shared
def test_each_real_expert_over_budget_can_accept_all_of_its_proposals(project):
    unpack("kotadb", project.root)
    project.commit("Start")
    large = [e for e in project.json("experts", "list") if e["lines"] > e["budget"]]
    for expert in large:
        saved = project.json("experts", "consolidate", expert["domain"])["lines_saved"]
        project.run("queue", "accept", "--all")
        assert project.json("experts", "show", expert["domain"])["lines"] == expert["lines"] - saved
        assert saved
    assert len(large) == 3


@pytest.mark.parametrize("status", ["closed as won't fix", "closed by design", "fixed (reopened)"])
def test_an_issue_that_was_closed_but_not_solved_stays(project, status):
    text = f"known_issues:\n  - issue: The cache grows\n    status: {status}\n"
    assert proposed(project, text) == []
    assert len(proposed(project, text.replace(status, "closed (2025-01-02)"))) == 1


def test_the_same_line_under_another_heading_is_no_duplicate(project):
    line = "- Always mock the network and the clock in each unit test\n"
    text = f"## Api\n### Testing\n{line}## Web\n### Testing\n{line}"
    project.commit("Two parts", {"CLAUDE.md": text})
    assert project.json("experts", "consolidate", "CLAUDE.md")["deltas"] == []
    project.commit("Twice in one", {"CLAUDE.md": text + line})
    assert len(project.json("experts", "consolidate", "CLAUDE.md")["deltas"]) == 1
