"""The top line, and rows that lead with what differs and explain their marks."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.project import snapshot, write_files
from support.screen import opened

from garden_tui.tui.content import Highlighted, prose
from garden_tui.tui.highlighting import highlighted


def agents(*paths):
    text = "---\nname: {0}\ndescription: What {0} is for\n---\n# Steps\n"
    return {f".claude/agents/{path}.md": text.format(path.split("/")[-1]) for path in paths}


def labels(screen):
    lines = screen.app.workbench.garden.tree.lines
    return ["".join(text for text, _ in line.row.left) for line in lines]


def test_the_top_line_follows_the_branch(project):
    project.commit("first", {"CLAUDE.md": "Be brief.\n"})
    with opened(project.open(), (80, 24)) as screen:
        assert screen.text.startswith(f" {project.root.name} on main ")
        project.git("switch", "-c", "fix/" + "long-" * 20)
        screen.wait_for(" on fix/")
        assert "at start" in screen.text.split("\n")[0]
        project.git("switch", "--detach")
        screen.wait_for(f" on {project.git('rev-parse', 'HEAD')[:7]}")


def test_agents_are_grouped_by_folder_or_role_and_a_team_is_switched_as_one(project, home):
    files = agents("api-plan-agent", "api-build-agent", "ops/deploy", "ops/ops-page", "db-plan")
    write_files(project.root, files)
    before = snapshot(project.root, home)
    with opened(project.open()) as screen:
        assert labels(screen) == ["project", "api", "● db-plan", "ops"]
        assert screen.cursor.startswith("api 2 agents")
        assert "What db-plan is for" in screen.text
        screen.press("space")
        assert "2 off" in screen.cursor
        screen.press("z", "d")
        assert "acts on an agent" in screen.message and snapshot(project.root, home) == before
        screen.press("v", "space")
        assert "2 off" in screen.cursor
        screen.press("z", "escape", "enter")
        assert labels(screen)[2:4] == ["● build", "● plan"]
        screen.go_to("ops-page")
        assert screen.cursor.startswith("● page")
        screen.press("s")
        assert "● ops-page" in labels(screen) and len(labels(screen)) == 6


def test_a_plugin_is_named_once_and_priorities_show_where_there_are_any(shop):
    with opened(shop.open()) as screen:
        assert "●  0 test-writer" in labels(screen)
        screen.press("]")
        screen.go_to("kit:flaky")
        assert screen.cursor.startswith("● flaky kit ")


def test_the_detail_puts_an_experts_marks_into_words(project):
    entries = "".join(f"  - Lesson number {n}\n" for n in range(1000))
    text = f"best_practices:\n  - Close the pool, see #12 for why\n{entries}"
    project.commit("first", {".claude/agents/experts/db/expertise.yaml": text})
    with opened(project.open()) as screen:
        screen.press("2")
        assert "1 cut" in screen.cursor and "1002>600" in screen.cursor
        assert "1 value cut short" in screen.text and "402 over its budget of 600" in screen.text
        screen.press("enter", "j")
        assert "the curator may add" in screen.text


def test_the_prompt_on_the_screen_is_highlighted(project):
    write_files(project.root, agents("one"))
    with opened(project.open()) as screen:
        strips = screen.app.screen._compositor.render_strips()
        assert [s.style.bold for strip in strips for s in strip if "# Steps" in s.text] == [True]


@pytest.mark.parametrize(
    ("language", "text", "styled"),
    [
        ("markdown", "Run `make` **now**", [("`make`", "info"), ("**now**", "bold")]),
        ("markdown", "[bold red]mcp__a__b[/]", []),
        ("markdown", "---\r\nname: x\r\n---\r\nHi", [("name", "info"), (":", "dim")]),
        ("yaml", "why: see #12", [("why", "info"), (":", "dim"), ("#12", "dim")]),
    ],
)
def test_what_is_highlighted(language, text, styled):
    lines = highlighted(Highlighted(text=text, language=language))
    assert [span for line in lines for span in line.spans if span[1]] == styled


PIECES = ["\n", "\r\n", "---\n", "```", "- ", "a", ": ", "  ", "\t", *"#*_`[]()|>'\"{}&!%?\\é"]


@given(st.lists(st.sampled_from(PIECES)).map("".join), st.sampled_from(["markdown", "yaml"]))
def test_highlighting_changes_no_word(text, language):
    def words(lines):
        return ["".join(text for text, _ in line.spans).rstrip() for line in lines]

    assert words(highlighted(Highlighted(text=text, language=language))) == words(prose(text))
