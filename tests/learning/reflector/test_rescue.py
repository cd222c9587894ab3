"""Searching the iterations, and rescuing what they dropped."""

from support.screen import opened

OBVIOUS = "goes without saying"


def history(project):
    for n in range(12):
        project.touch(f"Change {n}", "src/cart.py", "tests/test_cart.py")
        project.touch(f"Note {n}", f"notes/{n}.txt")
    return project


def test_a_rescued_candidate_stays_queued_and_can_be_accepted(project):
    assert history(project).json("reflect")["deltas"] == []
    note = project.json("iterations", "dropped", "test_cart", OBVIOUS)[0]
    assert project.json("iterations", "zebra") == []

    project.run("rescue", note["id"], "--dry-run")
    assert project.json("queue", "list") == []
    project.run("rescue", note["id"])
    project.run("reflect")

    (item,) = project.json("queue", "list")
    assert item["text"] == note["text"] and OBVIOUS in item["more"] and item["evidence"]
    project.run("queue", "accept", item["id"])
    assert "test_cart" in project.read(item["files"][0])


def test_what_is_unknown_or_no_longer_found_is_refused(project):
    assert "`iterations` lists" in history(project).run("rescue", "abc", status=1).stderr
    project.run("reflect")
    note = project.json("iterations", "dropped", "test_cart")[0]
    project.git("reset", "-q", "--hard", "HEAD~22")
    assert "do not find" in project.run("rescue", note["id"], status=1).stderr


def test_on_screen_the_filter_finds_it_and_one_key_queues_it(project):
    with opened(history(project).open()) as screen:
        screen.press("r", "y")
        assert "dropped candidate" in screen.message
        screen.go_to("dropped test_cart")
        assert OBVIOUS in screen.text
        screen.press("y")
        assert "Queued 1 lesson" in screen.message and "cart.py" in screen.cursor
