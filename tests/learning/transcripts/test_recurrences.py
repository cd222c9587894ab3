"""Paths that are not there, chores that are asked for, and lint rules."""

import pytest

from garden_tui.learning import runs
from garden_tui.queue.check import RunFirst
from garden_tui.review import decisions

GONE = "<tool_use_error>File does not exist.</tool_use_error>"


@pytest.fixture
def miss(project, session):
    def miss(path, sessions=1, tool="Read"):
        arguments = {"file_path" if tool == "Read" else "path": str(project.root / path)}
        for _ in range(sessions):
            session().uses(tool, arguments, GONE, is_error=True)

    return miss


def test_the_line_that_names_a_missing_path_is_corrected(project, miss):
    lines = "# Shop\n\n- See `.lint.{}` before writing code.\n- Read `.lint.yml` if it exists.\n"
    project.commit("Add", {"CLAUDE.md": lines.format("yml"), ".lint.yaml": ""})
    miss(".lint.yml", 2)
    opened = project.open()
    [delta] = runs.reflect(opened).deltas
    opened.apply(decisions.plan(opened, [delta]).change)
    assert (project.root / "CLAUDE.md").read_text() == lines.format("yaml")


def test_the_doctors_repair_is_not_repeated(project, miss):
    project.commit("Add", {"CLAUDE.md": "- See `shop/lint.yml`.\n", "shop/lint.yml": "a: 1\n" * 9})
    project.git("mv", "shop/lint.yml", "shop/lint.yaml")
    project.commit("Rename", {})
    miss("shop/lint.yml", 3)
    assert [delta.origin for delta in runs.reflect(project.open()).deltas] == ["upkeep"]


def test_a_folder_that_is_not_there_leads_to_where_its_files_are(miss, rules):
    miss("shop/models", 2, "Grep")
    assert rules() == []
    miss("shop/models/cart.py")
    assert rules() == ["There is no `shop/models`: look in `shop`"]


def test_a_path_with_no_sure_counterpart_is_only_a_lead(project, miss, learned):
    project.commit("Add", {".env.example": "", "shop/cart.sql": ""})
    miss(".env", 3), miss("shop/cart.ts", 3)
    assert [lesson.lead for lesson in learned()] == ["nothing shows what was meant"] * 2


def test_a_file_that_comes_and_goes_teaches_nothing(project, session, miss, learned):
    miss("cart.py", 3)
    session().uses("Write", {"file_path": str(project.root / "cart.py")})
    assert learned() == []


@pytest.fixture
def ask(project, session):
    files = {
        "Makefile": "verify:\n\tpytest\ndeploy:\n\tship\n",
        "ReleaseNotes.md": "",
        "README.md": "",
    }
    project.commit("Add", files)

    def ask(*turns):
        for words in turns:
            session().uses("Edit", {"file_path": str(project.root / "shop/cart.py")}).says(words)

    return ask


def test_a_requested_check_gets_only_the_moment_that_people_name(project, ask, learned, rules):
    ask("run `make verify`", "rebase, and then run make verify")
    assert rules() == []
    ask("can you run make verify?")
    assert (rules(), learned()[0].check) == (["Check your changes with `make verify`"], None)
    ask("run make verify before committing", "run make verify and then commit")
    assert rules() == ["Run `make verify` before you commit"]
    assert learned()[0].check == RunFirst("make verify")
    project.commit("Drop it", {"Makefile": "deploy:\n\tship\n"})
    assert learned() == []


def test_a_page_that_people_keep_asking_for(ask, rules):
    ask("Update the release notes", "also update ReleaseNotes.md", "Add a line to the releasenotes")
    [rule] = rules()
    assert rule.startswith("Keep `ReleaseNotes.md` up to date")


@pytest.mark.parametrize(
    "words",
    ["run make deploy", "make verify fails", "why did you run make verify", "update README.md"],
)
def test_other_requests_are_no_chores(ask, rules, words):
    ask(words, words, words)
    assert rules() == []


@pytest.mark.parametrize(
    ("linters", "edited", "expected"),
    [
        ("enable", "cart.go", [("noctx",)]),
        ("disable", "cart.go", []),
        ("enable", "other.go", []),
    ],
)
def test_a_lint_rule_that_is_on_and_that_edits_keep_breaking(
    project, session, learned, linters, edited, expected
):
    project.commit("Add", {".golangci.yml": f"linters:\n  {linters}:\n  - noctx\n  - unused\n"})
    output = "shop/cart.go:1:2: must not be called (noctx)\nshop/cart.go:3:4: f is unused (unused)"
    for _ in range(5):
        assert learned() == []
        session().uses("Edit", {"file_path": f"/x/shop/{edited}"}).runs("make lint | tail", output)
    assert [lesson.subjects for lesson in learned()] == expected


def test_a_correction_that_would_double_a_bullet_is_a_lead(project, miss, learned):
    project.commit("Add", {"CLAUDE.md": "- `shop/`: helpers\n- `shop/models`: the models\n"})
    miss("shop/models/cart.py", 3)
    assert [lesson.lead for lesson in learned()] == ["another bullet is about that path already"]
