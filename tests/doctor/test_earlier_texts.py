from garden_tui.git.process import Git


def test_reading_goes_on_past_texts_that_are_too_large_or_absent(project):
    project.commit("start", {"a": "one\n", "large": "x" * 100_000, "b": "two\n"})
    names = ["HEAD:large", "HEAD:a", "HEAD:none", "HEAD:a\nb", "HEAD:large", "HEAD:b"]
    assert list(Git(project.root).read_each(names, limit=10)) == [
        ("HEAD:a", b"one\n"),
        ("HEAD:none", b""),
        ("HEAD:b", b"two\n"),
    ]


def test_more_names_than_a_pipe_holds_can_be_read_or_left_unread(project):
    project.commit("start", {"a": "one\n"})
    git, names = Git(project.root), ["HEAD:a"] * 30_000
    assert list(git.read_each(names, limit=10)) == [("HEAD:a", b"one\n")] * len(names)
    assert next(git.read_each(names, limit=10)) == ("HEAD:a", b"one\n")
