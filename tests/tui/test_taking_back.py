"""Undoing and cancelling leave the queue and the last run as they were."""

from support.screen import opened

from garden_tui.learning import runs
from garden_tui.progress import Cancelled


def waiting(shop):
    return {item["id"] for item in shop.json("queue", "list")}


def test_a_lesson_that_is_undone_during_a_reflection_stays_in_the_queue(shop):
    id = next(d["id"] for d in shop.json("reflect")["deltas"] if d["origin"] == "recipes")
    shop.run("queue", "accept", id)
    runs.reflect(shop.open(), on_iteration=lambda step: step.number == 1 and shop.run("undo"))
    assert id in waiting(shop)


def test_a_change_that_the_files_have_lost_can_be_forgotten(shop):
    shop.run("reflect")
    before = waiting(shop)
    with opened(shop.open()) as screen:
        screen.press("4", "y")
        shop.git("reset", "--hard"), shop.git("clean", "-fdq")
        screen.press("z")
        assert "Forget this change?" in screen.text
        screen.press("y")
    assert waiting(shop) == before


def test_another_target_is_marked_as_not_kept_yet(shop):
    shop.run("reflect")
    with opened(shop.open()) as screen:
        screen.press("4")
        screen.go_to("money")
        screen.press("t")
        screen.type("CLAUDE")
        screen.press("enter")
        assert "kept only if y accepts" in screen.text
        screen.press("y", "z")
        assert "kept only if" not in screen.text


def test_a_cancelled_reflection_leaves_the_last_whole_one(shop, monkeypatch):
    def cancelled(*arguments, **named):
        raise Cancelled

    with opened(shop.open()) as screen:
        screen.press("r")
        whole = screen.cursor
        monkeypatch.setattr(runs, "reflect", cancelled)
        screen.press("r")
        assert (screen.message, screen.cursor) == ("Cancelled.", whole) and "converged" in whole
