"""Line numbers and test ids."""

import pytest

from garden_tui.doctor.stale.checkout import UNCOMMITTED
from garden_tui.doctor.stale.scan import false_claims
from tests.support.project import Repository

CODE = "".join(f"step_{n}()\n" for n in range(1, 31))
IMPORTS = "import os\n" * 5


def cite(project, text):
    project.commit("Start", {"src/cart.py": CODE})
    project.commit("Describe", {"CLAUDE.md": f"# Shop\n\n{text}\n"})


def flagged(project):
    return [(claim.now, claim.commit.sha) for claim in false_claims(project.open())]


@pytest.mark.parametrize(
    ("text", "now"),
    [
        ("See `src/cart.py:12`.", "src/cart.py:17"),
        ("See cart.py:12-14.", "cart.py:17-19"),
        ("See [the total](src/cart.py#L12-L14).", "src/cart.py#L17-L19"),
    ],
)
def test_the_new_number_and_the_commit_that_moved_it(project, text, now):
    cite(project, text)
    project.commit("Add below", {"src/cart.py": CODE + IMPORTS})
    assert flagged(project) == []
    sha = project.commit("Add above", {"src/cart.py": IMPORTS + CODE})
    project.commit("Add below", {"src/cart.py": IMPORTS + CODE + IMPORTS})
    assert flagged(project) == [(now, sha)]


def test_rewording_or_moving_the_sentence_does_not_make_it_right(project):
    cite(project, "See `src/cart.py:12`.")
    sha = project.commit("Add above", {"src/cart.py": IMPORTS + CODE})
    project.commit("Reword", {"CLAUDE.md": "Read `src/cart.py:12`.\n"})
    moved = {"CLAUDE.md": "# Shop\n", ".claude/rules/cart.md": "Totals: `src/cart.py:12`.\n"}
    project.commit("Split", moved)
    assert flagged(project) == [("src/cart.py:17", sha)]
    project.commit("Mend", {".claude/rules/cart.md": "Totals: `src/cart.py:17`.\n"})
    assert flagged(project) == []


def test_a_file_cut_short_in_the_working_tree(project):
    cite(project, "See `src/cart.py:12`.")
    project.write({"src/cart.py": IMPORTS})
    assert flagged(project) == [("", UNCOMMITTED)]


@pytest.mark.parametrize(
    "text",
    [
        "Run `pytest src/cart.py:12`.",
        "```\nsrc/cart.py:12: unused name\n```",
        "Cite lines, e.g. `src/cart.py:12`.",
        "See https://example.com/blob/v1/src/cart.py#L12",
        "See `src/cart.py:2-28`.",
        "See `src/cart.py:123`.",
    ],
)
def test_what_is_left_alone(project, text):
    cite(project, text)
    project.commit("Add above", {"src/cart.py": IMPORTS + CODE})
    assert flagged(project) == []


def test_a_shallow_clone_cannot_know_what_was_meant(project, tmp_path):
    cite(project, "See `src/cart.py:12`.")
    project.commit("Add above", {"src/cart.py": IMPORTS + CODE})
    project.commit("Add more", {"src/cart.py": IMPORTS * 2 + CODE})
    project.git("clone", "-q", "--depth=2", project.root.as_uri(), str(tmp_path / "clone"))
    assert flagged(Repository(tmp_path / "clone", git=False)) == []


def test_a_test_id_needs_a_test_that_once_was_there(project):
    text = "Run `pytest tests/test_cart.py::test_tax` or `pytest tests/test_cart.py::test_name`.\n"
    project.commit("Start", {"CLAUDE.md": text, "tests/test_cart.py": "def test_tax(): ...\n"})
    assert flagged(project) == []
    sha = project.commit("Rename", {"tests/test_cart.py": "def test_taxes(): ...\n"})
    assert flagged(project) == [("", sha)]


def test_a_copy_of_the_instructions_and_a_renamed_file_keep_their_past(project):
    project.commit("Start", {"src/basket.py": CODE, "CLAUDE.md": "See `src/cart.py:12`.\n"})
    project.git("mv", "src/basket.py", "src/cart.py")
    project.commit("Rename")
    sha = project.commit("Add above", {"src/cart.py": IMPORTS + CODE})
    project.commit("Copy", {"AGENTS.md": project.read("CLAUDE.md")})
    project.commit("Import", {"CLAUDE.md": "@AGENTS.md\n"})
    assert flagged(project) == [("src/cart.py:17", sha)]


@pytest.mark.parametrize(("quote", "numbers"), [("step_12()", ["cart.py:17"]), ("step_25()", [])])
def test_a_number_that_was_off_from_the_start_gets_no_new_one(project, quote, numbers):
    cite(project, f"`cart.py:12` calls `{quote}`.")
    project.commit("Add above", {"src/cart.py": IMPORTS + CODE})
    assert [now for now, _ in flagged(project)] == numbers
