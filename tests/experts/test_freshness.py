"""How far the code has moved since each expert and instruction file was touched."""

import pytest
from support.project import Repository
from support.screen import opened

from garden_tui.experts import freshness

EXPERT = ".claude/agents/experts/billing/expertise.yaml"
RULE = ".claude/rules/sql.md"


@pytest.fixture
def shop(project):
    project.commit(
        "Start",
        {
            "CLAUDE.md": "- Be brief\n",
            "web/CLAUDE.md": "- Use hooks\n\n@../docs/style.md\n",
            "docs/style.md": "- Use tabs\n",
            RULE: "---\npaths: ['**/*.sql']\n---\n- Name each index\n",
            EXPERT: "best_practices:\n  - Round in lib/money.py\n",
        },
    )
    project.touch("One", "lib/money.py", "billing/tax.py", "web/a.js")
    project.touch("Two", "lib/money.py", "db/a.sql")
    project.touch("Three", "other.py")
    return project


def measured(project):
    return {e["domain"]: e["freshness"] for e in project.json("experts", "list")}


def behind(project):
    return {domain: (f["commits"], f["files"]) for domain, f in measured(project).items()}


def test_each_is_measured_against_its_own_code(shop):
    assert behind(shop) == {
        "billing": (2, 2),
        "CLAUDE.md": (3, 5),
        "rules/sql.md": (1, 1),
        "web/CLAUDE.md": (1, 1),
        "docs/style.md": (1, 1),
    }
    assert [d for d, f in measured(shop).items() if f["furthest_behind"]] == ["CLAUDE.md"]
    assert "3 commits, 5 files (furthest)" in shop.run("experts", "list").stdout
    assert shop.json("experts", "show", "billing")["freshness"]["date"] == "2026-01-01"
    assert "2 commits, 2 files" in shop.run("experts", "show", "billing").stdout


def test_an_edit_makes_it_fresh_and_a_move_does_not(shop):
    shop.git("mv", RULE, ".claude/rules/db.md")
    shop.commit("Move")
    shop.write({"CLAUDE.md": "- Be kind\n", "api/CLAUDE.md": "- New\n"})
    found = measured(shop)
    assert [d for d in found if found[d]["uncommitted"]] == ["CLAUDE.md", "api/CLAUDE.md"]
    assert (found["CLAUDE.md"]["commits"], found["rules/db.md"]["commits"]) == (0, 1)


def test_an_older_branch_that_is_merged_later_counts(shop):
    shop.git("checkout", "-qb", "side")
    shop.touch("Side", "web/b.js")
    shop.git("checkout", "-q", "main")
    shop.touch("Update", "web/CLAUDE.md")
    assert behind(shop)["web/CLAUDE.md"] == (0, 0)
    shop.git("merge", "-q", "--no-edit", "side")
    assert behind(shop)["web/CLAUDE.md"] == (1, 1)


def test_a_short_view_of_the_history_gives_a_lower_bound(shop, tmp_path, monkeypatch):
    shop.git("clone", "-q", "--depth=2", shop.root.as_uri(), str(tmp_path / "shallow"))
    root = measured(Repository(tmp_path / "shallow", git=False))["CLAUDE.md"]
    assert (root["commits"], root["at_least"], root["commit"]) == (1, True, None)
    monkeypatch.setattr(freshness, "_MOST_COMMITS", 2)
    assert "at least 2 commits, 3 files" in shop.run("experts", "list").stdout


@pytest.mark.parametrize("git", [False, True])
def test_listing_needs_no_history(tmp_path, git):
    project = Repository(tmp_path / "plain", git=git)
    project.write({"CLAUDE.md": "- Be brief\n"})
    assert measured(project) == {"CLAUDE.md": None}


def test_the_pane_marks_the_one_furthest_behind(shop):
    with opened(shop.open()) as screen:
        screen.wait_for("▲ 3 behind")
        screen.press("2")
        screen.wait_for("Its code has moved since: 2 commits")
