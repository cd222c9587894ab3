import pytest

from garden_tui.text.shell import simple_commands


def ran(script):
    return [" ".join(word.text for word in command.words) for command in simple_commands(script)]


@pytest.mark.parametrize(
    ("script", "commands"),
    [
        ("cd x && A=1 make lint | tail", ["cd x", "make lint", "tail"]),
        ('echo "a; make lint" # make test', ["echo a; make lint"]),
        ("N=$(make count 2>&1)", ["make count"]),
        ("env A=1 timeout 5 make \\\n 'lint'", ["make lint"]),
        ("cat <<EOF\nmake lint\nEOF", ["cat"]),
        ("if make a; then make b; fi", ["make a", "make b"]),
        ("", []),
    ],
)
def test_only_what_runs_is_a_command(script, commands):
    assert ran(script) == commands


def test_a_subshell_keeps_its_folder_to_itself():
    commands = simple_commands("cd a; (cd b && make x); make y")
    moves = [[move.text for move in c.moves] for c in commands if c.program == "make"]
    assert moves == [["a", "b"], ["a"]]


def test_places_count_characters():
    script = "echo 'é→\udcff' && make \"lint\""
    word = simple_commands(script)[1].words[1]
    assert script[word.start : word.stop] == "lint"
