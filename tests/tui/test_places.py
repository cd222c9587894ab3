"""Rows and pages name the real place of what they show."""

from support.project import agent_text
from support.screen import opened


def test_the_widest_repair_comes_first_and_names_its_files(project):
    wide = "Read `src/wide.py` first.\n\nThen test `src/wide.py` again."
    agents = {"one": wide, "two": wide, "solo": "Read `lib/narrow.py` first."}
    files = {f".claude/agents/{n}.md": agent_text(n, body=body) for n, body in agents.items()}
    project.commit("start", files | {"CLAUDE.md": "Hi", "src/wide.py": "1", "lib/narrow.py": "2"})
    project.commit("move", {"lib/narrow.py": None, "lib/slim.py": "2"})
    project.commit("move", {"src/wide.py": None, "src/broad.py": "1"})
    with opened(project.open()) as screen:
        screen.go_to("one")
        assert "1 problem in its file" in screen.text
        screen.press("r", "4")
        assert "wide.py" in screen.cursor and screen.cursor.endswith("2 files")
        screen.press("j")
        assert screen.cursor.endswith("solo.md") and "· .claude/agents/solo.md" in screen.text


def test_sections_of_one_name_are_told_apart(project):
    project.commit("Start", {"CLAUDE.md": "## Web\n### Tests\n- One\n## Api\n### Tests\n- Two\n"})
    with opened(project.open()) as screen:
        screen.press("2", "enter")
        assert "Web/Tests" in screen.text and "Api/Tests" in screen.text


def test_a_new_agent_goes_beside_the_one_that_it_extends(shop, editor):
    with opened(shop.open()) as screen:
        screen.press("c")
        screen.type("strict")
        screen.press("shift+tab")
        screen.type("migration-checker")
        screen.press("enter")
    assert (shop.root / ".claude/agents/strict.md").exists()


def test_an_entry_behind_a_link_has_its_commit(project):
    (project.root / "CLAUDE.md").symlink_to("AGENTS.md")
    sha = project.commit("start", {"AGENTS.md": "# Shop\n\n- Lock rows\n"})
    with opened(project.open()) as screen:
        screen.press("2", "enter", "j")
        assert screen.cursor == "Shop 1"
        screen.press("enter", "j")
        assert f"added in  {sha[:7]}" in screen.text
