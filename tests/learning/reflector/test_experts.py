"""How proposals meet the experts: targets, what is known, decisions and track records."""

from dataclasses import replace

import pytest
from support.histories import (
    CAUSE,
    FIX,
    PAIR,
    RECIPE,
    add_columns,
    add_command,
    columns,
    run,
    shop,
    texts,
    why_dropped,
)
from support.project import Repository

from garden_tui.errors import Refusal
from garden_tui.experts.discovery import find_expert
from garden_tui.learning import runs
from garden_tui.review import decisions


def expert(name, text, top=""):
    return {f"{top}.claude/agents/experts/{name}/expertise.yaml": text}


def decide(project, verb, text, *options):
    delta = next(delta for delta in run(project).deltas if delta.text == text)
    project.run("queue", verb, delta.id, *options)
    return delta


def domains(project):
    return {delta.text: delta.domain for delta in run(project).deltas}


def test_without_experts_a_delta_goes_to_a_rule_for_its_area(project):
    rules = {RECIPE: "rules/commands.md", PAIR: "rules/db.md", FIX: "rules/src.md"}
    assert domains(shop(project)) == rules
    assert texts(run(project, domain="db")) == [PAIR]


def test_a_delta_goes_to_the_expert_that_cites_its_files_or_whose_team_does(project):
    shop(project).write(
        {
            **expert("storage", "overview:\n  scope: db/schema.sql\n"),
            **expert("money", "overview:\n  scope: prices\n"),
            ".claude/agents/experts/money/plan.md": "---\nname: plan\n---\nRead `src/cart.py`.\n",
        }
    )
    assert domains(project) == {RECIPE: "rules/commands.md", PAIR: "storage", FIX: "money"}
    assert texts(run(project, domain="money")) == [FIX]


def test_an_expert_that_cites_a_neighbouring_file_is_preferred_to_a_new_one(project):
    shop(project).write(expert("storage", "overview:\n  scope: db/seed.py\n"))
    assert domains(project)[PAIR] == "storage"


def test_a_cited_folder_claims_its_files_unless_it_is_as_general_as_src(project):
    shop(project).write(expert("storage", "overview:\n  scope: db/ and src/\n"))
    assert domains(project) == {RECIPE: "rules/commands.md", PAIR: "storage", FIX: "rules/src.md"}


def test_an_unknown_domain_is_refused_with_the_known_ones(project):
    with pytest.raises(Refusal, match=r"named mony \(there are: .*db"):
        run(shop(project), domain="mony")


@pytest.mark.parametrize(
    ("files", "text"),
    [
        ({"CLAUDE.md": "# Notes\n- Keep models.py in sync with schema.sql\n"}, PAIR),
        (expert("cli", "tips:\n  - Register each file of src/commands/ in registry.py\n"), RECIPE),
        (
            {"AGENTS.md": f"# Cart\nsrc/cart.py: round the total only once. {CAUSE}\n"},
            FIX,
        ),
    ],
)
def test_what_is_already_said_is_not_proposed(project, files, text):
    shop(project).write(files)
    reflection = run(project)
    assert set(texts(reflection)) == {RECIPE, PAIR, FIX} - {text}
    assert "already says so" in why_dropped(reflection, text)


def test_a_list_of_files_says_nothing_about_them(project):
    shop(project).write({"CLAUDE.md": "# Layout\n- Storage: db/schema.sql, src/models.py\n"})
    assert PAIR in texts(run(project))


def test_accepted_rules_are_known_even_to_a_fresh_state(project, monkeypatch, tmp_path):
    run(shop(project))
    project.run("queue", "accept", "--all")
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "a colleague"))
    assert not run(project).deltas


def test_a_declined_rule_returns_with_new_evidence_and_a_refused_one_in_no_form(project):
    decide(shop(project), "decline", RECIPE)
    decide(project, "never", PAIR)
    assert texts(run(project)) == [FIX]
    add_command(project, "audit")
    add_columns(project, columns(6, "more"), ("db/schema.sql", "src/models.py", "api.json"))
    assert RECIPE in texts(run(project))
    assert not [text for text in texts(run(project)) if "change `db/schema.sql`" in text]


def test_a_decision_and_its_reason_lower_the_rank_of_like_proposals(project):
    add_columns(shop(project), columns(6), ("web/form.js", "web/form.php"))
    other = "When you change `web/form.js` or `web/form.php`, also update the other."

    def rank():
        return next(delta.rank for delta in run(project).deltas if delta.text == PAIR)

    decide(project, "decline", other)
    without_reason = rank()
    project.run("undo")
    decide(project, "decline", other, "--reason", "the schema is generated")
    assert rank() < 0.8 * without_reason


def test_an_accepted_rule_is_scored_against_later_commits_only(project):
    decide(shop(project), "accept", RECIPE)
    decide(project, "accept", FIX)
    (entry,) = find_expert(project.open(), "rules/commands.md").sections[-1].entries
    assert {id: str(r) for id, r in runs.track_records(project.open()).items()} == {
        entry.id: "never triggered"
    }
    for name, registered in (("audit", True), ("prune", False), ("merge", True)):
        add_command(project, name, registered)
    assert str(runs.track_records(project.open())[entry.id]) == "held 2, broken 1"
    assert not texts(run(project), "track-record")


@pytest.mark.parametrize("target", [".claude/rules/mine.md", "CLAUDE.md", "storage"])
def test_a_rule_keeps_its_record_under_any_name_for_its_target(project, target):
    shop(project).write({"AGENTS.md": "Hello\n"})
    decide(project, "accept", RECIPE, "--target", target)
    assert list(map(str, runs.track_records(project.open()).values())) == ["never triggered"]


def test_a_lesson_in_a_rule_is_known_to_a_fresh_clone(project, tmp_path):
    decide(shop(project), "accept", RECIPE, "--commit")
    project.git("clone", "-q", ".", str(tmp_path / "other"))
    assert RECIPE not in texts(run(Repository(tmp_path / "other", git=False)))


def test_a_rule_that_keeps_being_broken_comes_back_to_be_retired(project):
    decide(shop(project), "accept", RECIPE)
    broken = [add_command(project, name, registered=False) for name in ("a", "b", "c")]
    retirement = decide(project, "accept", f"Retire: {RECIPE}")
    assert [evidence.commit for evidence in retirement.evidence] == broken[::-1]
    assert "registry" not in project.read(".claude/rules/commands.md")
    assert runs.track_records(project.open()) == {}


@pytest.mark.parametrize("answer", ["accept", "decline"])
def test_a_forgotten_rule_is_offered_a_check_before_retirement(project, answer):
    unchecked = replace(next(d for d in run(shop(project)).deltas if d.text == RECIPE), check=None)
    decisions.accept(opened := project.open(), decisions.plan(opened, [unchecked]))
    for name in "abc":
        add_command(project, name, registered=False)
    (offer,) = texts(run(project), "track-record")
    assert offer.startswith("Add a check: adding")
    decide(project, answer, offer)
    project.commit("Decide")
    if answer == "accept":
        assert not texts(run(project), "track-record")
        assert project.json("rules", "list")[0]["record"]["before"]["broken"] >= 3
        for name in "def":
            add_command(project, name, registered=False)
    assert texts(run(project), "track-record") == [f"Retire: {RECIPE}"]


def test_a_rule_of_which_a_part_still_holds_comes_back_narrowed(project):
    decide(shop(project), "accept", PAIR)
    add_columns(project, ["late_column"])
    for _ in range(3):
        project.touch("Tidy", "src/models.py")
    narrowed = "When you change `db/schema.sql`, also update `src/models.py`."
    assert decide(project, "accept", narrowed).kind == "update"
    assert narrowed in project.read(".claude/rules/db.md")
    add_columns(project, ["last_column"])
    assert [str(r) for r in runs.track_records(project.open()).values()] == ["held 1, broken 0"]


def test_domains_are_the_busy_areas_that_no_expert_looks_after(project):
    found = shop(project).json("domains")
    assert [(d["name"], d["paths"], d["commits"]) for d in found] == [
        ("db", ["db/"], 6),
        ("commands", ["src/commands/"], 4),
    ]
    assert found[0]["evidence"][0]["commit"] == project.git("log", "-1", "--format=%H", "db")
    project.write(expert("storage", "overview:\n  scope: db/schema.sql\n"))
    assert [domain["name"] for domain in project.json("domains")] == ["commands"]
