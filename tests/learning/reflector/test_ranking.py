"""What ranks above what. Each comparison differs in one respect, and fails without its weight."""

from dataclasses import replace
from itertools import count

import pytest
from support.histories import RECIPE, add_columns, add_command, columns, run, shop
from support.project import Repository
from support.transcripts import Transcript

from garden_tui.learning import runs
from garden_tui.learning.candidate import Candidate
from garden_tui.learning.miners import messages
from garden_tui.learning.ranking import ranked
from garden_tui.learning.transcripts import lessons
from garden_tui.queue.delta import Delta
from garden_tui.queue.items import Item

CAUSE = "Totals were off by a cent because `add_up` rounded each line."


@pytest.fixture
def rank(tmp_path):
    """Writes a history in a new repository, and gives the rank of what it teaches."""
    numbers = count()

    def rank(history, **options):
        project = Repository(tmp_path / f"project{next(numbers)}")
        about = history(project, **options)
        return next(delta.rank for delta in run(project).deltas if about in delta.text)

    return rank


def pair(project, files=("db/schema.sql", "src/models.py"), commits=6, others=0, later=0):
    for name in columns(commits):
        project.write({f"{name}/{n}.txt": "" for n in range(others)})
        add_columns(project, [name], files)
    for number in range(later):
        project.touch("Tidy", f"part{number}.py")
    return files[0]


def recipe(project, is_listed=True, others=0, later=0):
    for name in columns(7):
        project.write({f"{name}/{n}.txt": "" for n in range(others)})
        project.write({f"rules/{name}.py": "", "index.toml": "" if name == "column_0" else name})
        project.commit("Add a rule")
    project.commit("Sort", {"index.toml": "\n".join(columns(7)) if is_listed else "all"})
    for number in range(later):
        project.touch("Tidy", f"part{number}.py")
    return "When you add `rules/"


def fix(project, earlier_fixes=0, advice="round the total only once", tests=()):
    project.touch("Start", "cart.py", *tests)
    for number in range(earlier_fixes):
        project.touch(f"Fix crash {number}", "cart.py")
    project.commit(f"Fix: {advice}\n\n{CAUSE}", {"cart.py": "total = round(sum(lines))\n"})
    return advice


def revert(project):
    project.commit("Round each line", {"cart.py": "total = sum(rounded)\n"})
    project.commit(f'Revert "Round each line"\n\n{CAUSE}', {"cart.py": "total = sum(lines)\n"})
    return "do not retry"


def migration(project, subject="Use spawn instead of execSync", uses=1):
    project.commit("Start", {f"{name}.js": "execSync(command)\n" * uses for name in "abc"})
    for name in "abc":
        project.commit(subject, {f"{name}.js": "spawn(command)\n" * uses})
    return "execSync"


def typed_subjects(project):
    for number in range(20):
        project.touch("feat: add a part", f"part{number}.py")
    return "When you commit"


def stale_usage(project):
    usage = "decision_trees:\n  commit_type:\n    observed_usage: feat 50%\n"
    project.write({".claude/agents/experts/git/expertise.yaml": usage})
    typed_subjects(project)
    return "observed_usage"


def releases(project):
    for number in range(4):
        project.touch(f"Release 1.{number}.0", "CHANGES.md", "version.txt")
    return "cut a release"


def changelog(project):
    project.touch("Start", "CHANGES.md")
    for number in range(10):
        project.touch("Improve", f"part{number}.py", f"tests/test_part{number}.py", "CHANGES.md")
    return "users can see"


def broken_rule(project):
    accepted = next(delta for delta in run(shop(project)).deltas if delta.text == RECIPE)
    project.run("queue", "accept", accepted.id)
    for name in "abc":
        add_command(project, name, registered=False)
    return "Retire"


@pytest.mark.parametrize(
    ("history", "handicap"),
    [
        (pair, {"later": 3}),
        (pair, {"others": 1}),
        (pair, {"files": ("examples/schema.sql", "src/models.py")}),
        (pair, {"files": ("db/schema.json", "src/models.json")}),
        (recipe, {"is_listed": False}),
        (recipe, {"others": 2}),
        (fix, {"tests": ["tests/test_tax.py"]}),
    ],
    ids=["older", "crowded", "example", "one type", "unlisted", "crowded recipe", "testable"],
)
def test_a_weaker_lesson_ranks_lower(rank, history, handicap):
    assert rank(history, **handicap) < 0.999 * rank(history)


def test_a_general_rule_keeps_its_rank_in_code_that_has_tests(rank):
    assert rank(fix, advice="always round once", tests=["tests/test_tax.py"]) == rank(fix)


def test_a_recipe_that_its_registry_confirms_ages_more_slowly(rank):
    def kept(**options):
        return rank(recipe, later=12, **options) / rank(recipe, **options)

    assert kept(is_listed=True) > kept(is_listed=False) + 0.002


def test_twin_folders_outrank_one_pair_with_as_many_commits(rank):
    def twins(project):
        for page in ("intro", "install", "usage"):
            add_columns(project, columns(5), (f"en/{page}.md", f"ja/{page}.md"))
        return "<path>"

    assert rank(twins) > rank(pair, commits=15)


def test_a_fix_in_a_hot_spot_ranks_higher_up_to_a_limit(rank):
    quiet, hot, hotter = (rank(fix, earlier_fixes=number) for number in (0, 12, 16))
    assert quiet < hot == hotter


def test_a_wider_migration_ranks_higher(rank):
    assert rank(migration, uses=5) > rank(migration)


def test_each_sort_of_lesson_has_its_place(rank):
    proven = rank(pair, commits=30)
    announced = rank(migration)
    named = rank(migration, subject="Drop execSync, as spawn is safer")
    assert proven > rank(changelog) > announced > rank(revert) > named
    assert named > rank(migration, subject="Harden a script")
    assert proven > rank(broken_rule) > rank(releases) > rank(stale_usage) > rank(typed_subjects)
    assert rank(revert) > rank(fix)


@pytest.mark.parametrize(
    "worse",
    [
        "Totals were wrong by a cent after `add_up` rounded each line.",
        "Off because `add_up` rounded each line.",
        "Totals were off by a cent because the sum rounded each line.",
        "Totals are now right because `add_up` rounds only the sum.",
        "Totals were off by a cent because my `add_up` rounded each line.",
    ],
    ids=["implied", "terse", "no code name", "the cure", "a story"],
)
def test_a_plain_cause_is_quoted_rather_than_a_worse_one_before_it(worse):
    assert messages.cause(f"{worse} {CAUSE}").quote == CAUSE


def test_a_constraint_is_quoted_rather_than_a_plain_cause():
    constraint = "Totals were off because `add_up` must get amounts in whole cents."
    assert messages.cause(f"{CAUSE} {constraint}").quote == constraint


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
