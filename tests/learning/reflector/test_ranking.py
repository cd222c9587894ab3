"""What ranks above what. Each comparison differs in one respect, and fails without its weight."""

from dataclasses import replace
from itertools import count

import pytest
from support.histories import RECIPE, add_columns, add_command, columns, mend, run, shop
from support.project import Repository
from support.transcripts import Transcript

from garden_tui.learning import runs
from garden_tui.learning.candidate import Candidate
from garden_tui.learning.ranking import ranked
from garden_tui.learning.transcripts import lessons
from garden_tui.queue.delta import Delta
from garden_tui.queue.items import Item


@pytest.fixture
def rank(tmp_path):
    """Writes a history in a new repository, and gives the rank of what it teaches."""
    numbers = count()

    def rank(history, **options):
        project = Repository(tmp_path / f"project{next(numbers)}")
        about = history(project, **options)
        return next(delta.rank for delta in run(project).deltas if about in delta.text)

    return rank


def pair(project, commits=6, later=0):
    add_columns(project, columns(commits))
    for number in range(later):
        project.touch("Tidy", f"part{number}.py")
    return "schema.sql"


def recipe(project, later=0):
    project.commit("Start", {"src/registry.py": ""})
    for name in columns(6):
        add_command(project, name)
    for number in range(later):
        project.touch("Tidy", f"part{number}.py")
    return RECIPE


def fix(project):
    for _ in range(3):
        mend(project)
    return "round the total"


def typed_subjects(project):
    project.write({"cliff.toml": ""})
    for number in range(20):
        project.touch("feat: add a part", f"part{number}.py")
    return "commit subjects"


def stale_usage(project):
    usage = "decision_trees:\n  commit_type:\n    observed_usage: feat 50%\n"
    project.write({".claude/agents/experts/git/expertise.yaml": usage})
    typed_subjects(project)
    return "observed_usage"


def changelog(project):
    project.touch("Start", "CHANGES.md")
    for number in range(20):
        project.touch("Improve", f"part{number}.py", f"tests/test_part{number}.py", "CHANGES.md")
    return "users can see"


def broken_rule(project):
    accepted = next(delta for delta in run(shop(project)).deltas if delta.text == RECIPE)
    project.run("queue", "accept", accepted.id)
    for name in "abc":
        add_command(project, name, registered=False)
    return "Retire"


def test_a_link_ages_and_a_recipe_that_its_registry_confirms_more_slowly(rank):
    assert 1 > rank(recipe, later=12) / rank(recipe) > rank(pair, later=12) / rank(pair) + 0.002


def test_each_sort_of_lesson_has_its_place(rank):
    assert rank(recipe) > rank(pair)
    assert rank(pair, commits=30) > rank(changelog) > rank(broken_rule) > rank(stale_usage)
    assert rank(stale_usage) > rank(typed_subjects) > rank(fix)


LESSON = Candidate("add", "fixes", "key", "Round the total once", paths=("cart.py",))


@pytest.fixture
def material(project):
    project.touch("Start", "cart.py")
    return runs.material(project.open())


@pytest.fixture
def rank_after(material):
    """The rank of `LESSON` after decisions on other proposals."""

    def rank_after(status, times=1, origin="recipes", paths=(), reason=""):
        verdict = Item(Delta("add", origin, "other", "Other", paths=paths), status, "", "", reason)
        return ranked([LESSON], replace(material, verdicts=[verdict] * times))[0].rank

    return rank_after


def test_a_second_source_comes_before_more_of_the_first(material):
    fixes = [replace(LESSON, key=key, confidence=0.52) for key in "ab"]
    order = ranked([*fixes, replace(LESSON, origin="reverts")], material)
    assert [candidate.origin for candidate in order] == ["fixes", "reverts", "fixes"]


@pytest.mark.parametrize(
    "likeness", [{"origin": "fixes"}, {"paths": ("cart.py",)}, {"reason": "totals are fine"}]
)
def test_a_decision_moves_only_similar_proposals(rank_after, likeness):
    never, declined, accepted = (
        rank_after(status, **likeness) for status in ("never", "declined", "accepted")
    )
    assert never < declined < rank_after("declined") == LESSON.merit < accepted


@pytest.mark.parametrize("status", ["accepted", "never"])
def test_many_decisions_move_a_rank_only_so_far(rank_after, status):
    assert rank_after(status, 20, "fixes") == rank_after(status, 40, "fixes")


def test_rules_from_transcripts_rank_by_how_clearly_they_were_given(project, home):
    for number in range(6):
        session = Transcript(home, project.root).says("always run the linter first")
        if number < 2:
            session.says("don't mock the database")
    session.says("never edit the schema by hand")
    session.says("never skip the commit hooks because they sign commits")
    project.commit("Start", {"cart.py": ""})
    found = lessons.candidates(project.open(), runs.material(project.open()))
    ranks = {lesson.text: lesson.merit for lesson in found}
    repeated, explained = (
        ranks.pop("Always run the linter first"),
        ranks.pop("Never skip the commit hooks"),
    )
    plain = ranks.pop("Never edit the schema by hand")
    assert 1 > repeated > explained > plain > max(ranks.values())
    assert len(ranks) == 1
