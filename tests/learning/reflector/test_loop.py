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
from support.project import snapshot

from garden_tui.learning import runs
from garden_tui.learning.reflector import reflect
from garden_tui.progress import Cancelled
from garden_tui.queue import items
from garden_tui.queue.delta import Delta
from garden_tui.queue.details import Convention, Evidence


@pytest.fixture
def material(project):
    return runs.material(shop(project).open())


def lesson(key, commit=None, path=None, **fields):
    return Delta(
        "add", "other", key, f"Lesson {key}", evidence=(Evidence("seen", commit, path),), **fields
    )


def test_a_small_history_yields_its_recipe_pair_and_fix_and_nothing_else(project):
    shop(project)
    for number in range(28):
        project.touch(f"Tidy {number}", f"src/part{number % 9}.py")
    reflection = run(project)
    assert sorted(texts(reflection)) == sorted([RECIPE, PAIR, FIX])
    why = {delta.text: delta.why for delta in reflection.deltas}
    assert why[FIX] == CAUSE
    assert "such as `register('invoice')` in `src/registry.py`" in why[RECIPE]
    assert "`column_5`" in why[PAIR]


def test_the_run_ends_with_an_iteration_that_changes_nothing(material):
    heard = []
    reflection = reflect(material, on_iteration=heard.append)
    first, *middle, last = reflection.iterations
    assert reflection.converged and heard == list(reflection.iterations)
    assert len(first.added) == first.insights > last.insights == 3
    assert last.is_still and not any(iteration.is_still for iteration in middle)
    merged = [(i.number, n.why) for i in middle for n in i.changed if n.text == PAIR]
    assert merged == [(2, "2 related rules said as one")]


@pytest.mark.parametrize("limit", [1, 2])
def test_a_run_that_is_cut_short_says_so_and_still_checks_evidence(material, limit):
    reflection = reflect(replace(material, ready_made=[lesson("a", "f" * 40)]), limit)
    assert (reflection.converged, len(reflection.iterations)) == (False, limit)
    assert "Lesson a" not in texts(reflection) and RECIPE in texts(reflection)


def test_nothing_to_learn_gives_no_proposal(project):
    for name in "abcdef":
        project.touch(f"Add {name}", f"{name}.py")
    reflection = run(project)
    assert (reflection.converged, reflection.deltas) == (True, ())


def test_ready_made_deltas_keep_their_details_and_have_their_evidence_checked(material):
    head = material.history.head
    offered = [
        lesson("true", head, details=Convention("own")),
        lesson("commit", head[:7] + "0" * 33),
        lesson("path", path="src/nowhere.py"),
        replace(lesson("bare"), evidence=()),
    ]
    reflection = reflect(replace(material, ready_made=offered))
    (kept,) = [delta for delta in reflection.deltas if delta.origin == "other"]
    assert (kept.key, kept.details, type(kept)) == ("true", Convention("own"), Delta)
    assert "no commit of this history" in why_dropped(reflection, "Lesson commit")
    assert "src/nowhere.py" in why_dropped(reflection, "Lesson path")
    assert "no evidence" in why_dropped(reflection, "Lesson bare")


def test_a_run_offers_fifteen_at_most_varied_in_kind(material):
    many = [lesson(f"{n:02}", confidence=0.95) for n in range(40)]
    reflection = reflect(replace(material, ready_made=many))
    ranks = [delta.rank for delta in reflection.deltas]
    assert len(ranks) == 15 and ranks == sorted(ranks, reverse=True)
    assert {RECIPE, PAIR, FIX} <= set(texts(reflection))


def test_decided_items_do_not_use_up_the_cap(project):
    bench, many = shop(project).open(), [lesson(f"{n:02}", confidence=0.95) for n in range(40)]
    items.offer(bench, many[:12])
    for delta in many[:12]:
        project.run("queue", "decline", delta.id)
    reflection = reflect(replace(runs.material(bench), ready_made=many))
    assert len(reflection.deltas) == 15
    assert not {delta.key for delta in reflection.deltas} & {delta.key for delta in many[:12]}


def test_reflecting_fills_the_queue_survives_a_restart_and_writes_no_file(project, home):
    before = snapshot(shop(project).root, home)
    reflection = run(project)
    assert items.pending(project.open()) == list(reflection.deltas)
    assert runs.last_reflection(project.open()).iterations == reflection.iterations
    assert snapshot(project.root, home) == before


def test_a_cancelled_run_leaves_the_queue_alone(project):
    def progress(message):
        if message.startswith("iteration 2"):
            raise Cancelled

    with pytest.raises(Cancelled):
        run(shop(project), progress=progress)
    assert items.pending(project.open()) == []
    assert runs.last_reflection(project.open()) is None


def test_only_a_full_run_withdraws_and_only_what_the_reflector_queued(project):
    run(shop(project))
    items.offer(project.open(), [lesson("from elsewhere")])
    project.commit("Drop the cart", {"src/cart.py": None})
    run(project, since="HEAD~1")
    assert FIX in [delta.text for delta in items.pending(project.open())]
    run(project)
    pending = {delta.text for delta in items.pending(project.open())}
    assert pending == {RECIPE, PAIR, "Lesson from elsewhere"}


def test_keys_last_as_the_history_grows(project):
    before = {delta.text: delta.id for delta in run(shop(project)).deltas}
    add_command(project, "audit")
    add_columns(project, columns(2, "later"))
    assert {delta.text: delta.id for delta in run(project).deltas} == before


def test_an_open_bench_reads_only_new_commits_and_agrees_with_a_full_run(project):
    bench = shop(project).open()
    runs.reflect(bench)
    old = bench.history().commits
    project.git("checkout", "-q", "-b", "side", "HEAD~3")
    add_command(project, "audit")
    project.git("checkout", "-q", "main")
    project.git("merge", "-q", "--no-edit", "side")
    assert runs.reflect(bench) == run(project)
    assert bench.history() == project.open().history()
    assert all(bench.history().by_sha[commit.sha] is commit for commit in old)
