"""Drawn folder trees."""

import pytest

from garden_tui.doctor.stale.checkout import UNCOMMITTED
from garden_tui.doctor.stale.scan import false_claims

FILES = ("src/cart/total.py", "src/cart/tax.py", "src/pay/card.py", "src/pay/tax.py")
BOXES = """src/
├── cart/          # what is bought
│   │                and how much
│   ├── total.py
│   └── tax.py     # rates
│
└── pay/
    ├── card.py
    └── tax.py
"""
ASCII = (
    "src\n|-- cart\n|   |-- total.py\n|   `-- tax.py\n`-- pay\n    |-- card.py\n    `-- tax.py\n"
)
PLAIN = "src/\n  cart/\n    total.py\n    tax.py - rates\n  pay/\n    card.py\n    tax.py\n"
ROOTLESS = BOXES.removeprefix("src/\n")


def draw(project, tree, top="", introduction="The layout:"):
    files = {top + name: f"# {name}\n" for name in FILES}
    project.commit("Start", files | {"CLAUDE.md": f"{introduction}\n\n```\n{tree}```\n"})


def flagged(project):
    lines = project.read("CLAUDE.md").splitlines()
    claims = false_claims(project.open())
    return [(lines[c.line - 1][c.start : c.stop], c.subject, c.now) for c in claims]


@pytest.mark.parametrize("top", ["", "packages/till/"])
@pytest.mark.parametrize("tree", [BOXES, ASCII, PLAIN, ROOTLESS, f".\n{ROOTLESS}"])
def test_a_namesake_in_another_branch_does_not_hide_a_deleted_file(project, tree, top):
    draw(project, tree, top)
    assert flagged(project) == []
    project.git("rm", f"{top}src/cart/tax.py")
    assert flagged(project) == [("tax.py", f"{top}src/cart/tax.py", "")]
    assert false_claims(project.open())[0].commit.sha == UNCOMMITTED


def test_the_top_may_be_the_name_of_the_repository(project):
    draw(project, "shop/\n" + "".join(f"    {line}\n" for line in PLAIN.splitlines()))
    project.git("mv", "src/cart/total.py", "src/cart/sum.py")
    project.commit("Rename")
    assert flagged(project) == [("total.py", "src/cart/total.py", "sum.py")]


def test_a_moved_folder_is_one_claim_with_the_cause_of_the_prose(project):
    draw(project, BOXES, introduction="Cards are in `src/pay/card.py`.")
    project.git("mv", "src/pay", "src/billing")
    project.commit("Rename")
    assert ("pay/", "src/pay/", "billing/") in flagged(project)
    in_prose, in_tree = false_claims(project.open())
    assert in_prose.cause == in_tree.cause


def test_a_file_drawn_one_level_too_high_is_a_near_miss(project):
    draw(project, "src/\n  total.py\n  pay/\n    card.py\n    tax.py\n")
    assert flagged(project) == [("total.py", "src/total.py", "cart/total.py")]


@pytest.mark.parametrize(
    ("introduction", "tree"),
    [
        ("For example:", BOXES),
        ("The layout:", f"my-app/\n{ROOTLESS}"),
        ("The layout:", f"~/.shop/\n{ROOTLESS}"),
        ("The layout:", f"src/<name>/\n{ROOTLESS}"),
        ("The layout:", "src/cart/\n  tax.py\n  a.py\n  b.py\n  c.py\n"),
    ],
)
def test_examples_and_plans_are_left_alone(project, introduction, tree):
    draw(project, tree, introduction=introduction)
    project.git("rm", "src/cart/tax.py")
    project.commit("Remove")
    assert flagged(project) == []


def test_a_file_that_is_now_ignored_may_be_there(project):
    draw(project, BOXES)
    project.git("rm", "src/pay/card.py")
    project.commit("Keep it local", {".gitignore": "card.py\n"})
    assert flagged(project) == []
