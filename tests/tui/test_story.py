"""The workbench as a person uses it."""

import subprocess
import sys

import pytest
from support.experts import only_gained_lines
from support.project import Repository, agent_text, snapshot, write_files
from support.screen import opened

API = ".claude/agents/experts/api/expertise.yaml"


@pytest.mark.parametrize("size", [(80, 24), (160, 48)])
def test_from_history_to_expertise_and_back(shop, size):
    with opened(shop.open(), size) as screen:
        assert screen.cursor.startswith("● 10 api-reviewer")
        screen.press("space")
        assert not shop.json("agents", "show", "api-reviewer")["offered"]
        screen.press("space")
        assert shop.git("status", "--short") == ""

        screen.press("r")
        assert "converged" in screen.cursor and "Iteration 1 of" in screen.text
        screen.press("]", "]", "[")
        assert "Iteration 2 of" in screen.text

        screen.press("4")
        screen.go_to("api/routes")
        screen.wait_for("Evidence")
        before = shop.read(API)
        screen.press("y")
        assert only_gained_lines(before, shop.read(API)) and "api/routes" in shop.read(API)
        screen.press("z")
        assert shop.git("status", "--short") == ""


def test_headings_and_rows_follow_the_terminals_width(shop):
    shop.run("reflect")
    write_files(shop.root, {".claude/agents/experts/broken/expertise.yaml": "tips:\n  - a: b: c\n"})
    with opened(shop.open(), (80, 24)) as screen:
        screen.press("4")
        screen.go_to("api/routes")
        for width, is_wide in ((80, False), (160, True), (103, False), (104, True)):
            screen.resize(width, 48)
            assert screen.cursor.startswith("+ add") == is_wide
            assert ("entries" in screen.app.session.lists["expertise"].heading) == is_wide


def test_the_demo_has_work_for_each_main_miner(shop):
    origins = {item["origin"] for item in shop.json("reflect")["deltas"]}
    assert origins >= {"recipes", "co-change", "fixes", "upkeep"}


def test_keys_typed_ahead_act_in_order(shop):
    shop.run("reflect")
    waiting = len(shop.json("queue", "list"))
    with opened(shop.open()) as screen:
        screen.type_ahead("space", "space", "4", "y", "y", "n", "z")
    assert len(shop.json("queue", "list")) == waiting - 2
    assert shop.json("agents", "show", "api-reviewer")["offered"]


def test_the_queues_other_keys(shop, editor):
    shop.run("reflect")
    with opened(shop.open()) as screen:
        screen.press("4")
        screen.go_to("money")
        screen.press("?")
        assert "M db/money.py" in screen.text

        screen.press("t")
        screen.type("CLAUDE")
        screen.press("enter")
        assert "+## Learnings" in screen.text
        editor.write_text("Count in cents\n\nWhy: Floats drift\n")
        screen.press("e")
        assert "- Count in cents. Why: Floats drift\n<!-- learned" in shop.read("CLAUDE.md")

        screen.press("g", "w")
        screen.type("obvious")
        screen.press("enter", "x", "c")
    assert [r["title"].split(":")[0] for r in shop.json("log")] == [
        "Accept",
        "Never",
        "Decline",
        "Accept",
    ]
    assert shop.git("log", "-1", "--format=%s").endswith("expertise")


def test_the_editor_opens_at_the_entrys_line(shop, editor):
    with opened(shop.open()) as screen:
        screen.press("2")
        screen.go_to("accents")
        assert "add the agents and their experts" in screen.text
        screen.press("e")
    assert editor.with_name("arguments").read_text() == f"+20 {shop.root / API}"


def test_the_garden_filters_by_text_tech_and_command(shop):
    def listed(query):
        screen.type(f"/{query}")
        names = [
            line.row.value.name for line in screen.app.workbench.garden.tree.lines if line.depth
        ]
        screen.press("escape")
        return names

    with opened(shop.open()) as screen:
        assert listed("live database") == ["migration-checker"]
        assert listed("command:review") == ["api-reviewer", "migration-checker"]
        assert "rails-upgrader" not in listed("tech:python")
        assert listed("zzz") == []


def test_marked_rows_and_whole_plugins_switch_at_once(shop):
    with opened(shop.open()) as screen:
        screen.press("v", "v", "o", "escape", "G", "k", "space")
    assert [a["name"] for a in shop.json("agents", "list")] == ["rails-upgrader"]
    assert len(shop.json("log")) == 2


def test_an_agent_is_created_tuned_moved_and_removed(shop, home, editor):
    before = snapshot(shop.root, home)
    with opened(shop.open()) as screen:
        screen.press("c", "enter")
        assert "no letter or digit" in screen.text
        screen.type("Query tuner")
        screen.press("tab")
        screen.type("Tunes: queries")
        screen.press("enter")
        assert editor.with_name("arguments").read_text().endswith("query-tuner.md")
        screen.press("p")
        screen.type("42")
        screen.press("enter", "m", "enter")
        agent = shop.json("agents", "show", "query-tuner")
        assert (agent["scope"], agent["priority"], agent["description"]) == (
            "project",
            42,
            "Tunes: queries",
        )
        screen.press("d")
        assert "query-tuner" not in [a["name"] for a in shop.json("agents", "list")]
        screen.press("z", "z", "z", "z")
    assert snapshot(shop.root, home) == before


def test_import_shows_the_tools_first_and_export_writes_the_file(shop, home):
    write_files(home, {"in/new.md": agent_text("new", tools="Bash")})
    with opened(shop.open()) as screen:
        screen.press("i")
        screen.type("~/in")
        screen.press("enter")
        assert "new is granted Bash" in screen.text
        screen.press("y", "x")
        screen.type("~/out.md")
        screen.press("enter")
    assert (home / "out.md").read_text() == agent_text("new", tools="Bash")


def test_one_key_queues_the_fix_for_a_broken_agent(shop):
    with opened(shop.open()) as screen:
        screen.go_to("release-notes")
        screen.press("space")
        assert "does not load" in screen.message
        screen.press("f", "y")
    assert shop.json("agents", "show", "release-notes")["offered"]


def test_ask_goes_to_the_entry_and_links_can_be_followed(shop):
    link = "patterns:\n  paging:\n    see_also: {domain: database, topic: foreign key}\n"
    shop.write({API: shop.read(API) + link})
    with opened(shop.open()) as screen:
        screen.press("A")
        screen.type("how is paging done?")
        screen.press("enter")
        assert "paging" in screen.cursor
        screen.press("o")
        assert "Index every foreign key" in screen.cursor


def test_a_figure_opens_onto_its_commits_for_all_or_one_domain(shop):
    with opened(shop.open()) as screen:
        screen.press("3")
        screen.go_to("Generic")
        screen.press("enter", "j")
        assert screen.cursor.endswith("wip") and "M web/search.js" in screen.text
        screen.press("d")
        screen.type("database")
        screen.press("enter")
        assert "3 Insights  database" in screen.text and "wip" not in screen.text


def test_the_mouse_picks_opens_and_presses(shop):
    with opened(shop.open()) as screen:
        screen.click("#expertise", 5, 2)
        assert screen.cursor.startswith("database")
        screen.click("#expertise", 5, 2)
        assert "known_issues" in screen.text
        screen.click("Footer", screen.text.split("\n")[-1].index("F1"), 0)
        assert "Everywhere" in screen.text


def test_the_palette_runs_actions_and_a_theme_is_previewed_then_kept(shop, home):
    with opened(shop.open()) as screen:
        screen.press("ctrl+p")
        screen.type("theme")
        screen.press("enter", "down")
        assert screen.app.theme == "dusk"
        screen.press("escape")
        assert screen.app.theme == "garden-dark"
        screen.press("T", "down", "enter")
    assert (home / ".config/garden-tui/config.yaml").read_text() == "theme: dusk\n"


def test_each_report_opens_from_the_palette(shop):
    with opened(shop.open()) as screen:
        for words, shown in (
            ("doctor: work", "queue all"),
            ("log of changes", "No changes yet"),
            ("improvement report", "Report"),
            ("growth metrics", "Target:"),
            ("backtest", "precision"),
            ("route a request", "Enter done"),
        ):
            screen.press("ctrl+p")
            screen.type(words)
            screen.press("enter")
            assert shown in screen.text, words
            screen.press("escape")


def test_the_first_frame_imports_only_the_garden_pane():
    code = "import sys, garden_tui.tui.app; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    panes = {name.split(".")[3] for name in loaded if name.startswith("garden_tui.tui.panes.")}
    assert panes == {"pane", "garden"}
    assert loaded.isdisjoint({"git", "sqlite3", "msgspec", "watchfiles", "garden_tui.experts"})
    assert loaded.isdisjoint({"garden_tui.host.part", "garden_tui.tui.widgets.bill"})
    assert loaded.isdisjoint({"garden_tui.tui.highlighting", "pygments.lexers.markup"})


def test_keys_are_remapped_and_themes_added_in_the_configuration(shop, home):
    text = (
        "theme: mine\nthemes:\n  mine: {base: dusk, accent: red}\nkeys:\n  garden.toggle: ctrl+t\n"
    )
    write_files(home, {".config/garden-tui/config.yaml": text})
    with opened(shop.open()) as screen:
        assert screen.app.current_theme.primary == "#FF0000" and "Ctrl+T on/off" in screen.text
        screen.press("ctrl+t")
        assert screen.cursor.endswith("off")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("theme: neon\n", "no theme `neon`"),
        ("themes: {mine: {text: blurple}}\n", "`text` is not a colour"),
        ("keys: {undo: r}\n", "key of both undo and reflect"),
        ("keys: {jump: x}\n", "no action `jump`; docs/keys.md lists"),
        ("keys: {undo: hyper}\n", "no key `hyper`"),
    ],
)
def test_a_mistake_in_the_configuration_is_named(shop, home, text, message):
    write_files(home, {".config/garden-tui/config.yaml": text})
    with opened(shop.open()) as screen:
        assert "config.yaml" in screen.message and message in screen.message


def test_readonly_holds_on_the_screen(shop, tmp_path, editor):
    before = snapshot(tmp_path)
    with opened(shop.open(readonly=True)) as screen:
        screen.press("r")
        for keys in ("1 space", "1 d", "1 e", "1 c", "2 e", "4 y", "4 n", "4 c", "4 G e", "z"):
            screen.press(*keys.split())
            assert "read-only" in screen.message, keys
    assert snapshot(tmp_path) == before


def test_every_pane_says_what_would_fill_it_and_keys_say_why_not(tmp_path):
    with opened(Repository(tmp_path / "plain", git=False).open(), (200, 50)) as screen:
        for words in ("No agents yet", "No experts yet", "not in a git", "Nothing to review"):
            assert words in screen.text
        for keys, reason in (
            ("y", "works in pane 4"),
            ("r", "not in a git"),
            ("z", "nothing to undo"),
        ):
            screen.press(keys)
            assert reason in screen.message


def test_hostile_text_is_shown_as_text(project):
    hostile = "[/x] [bold]\x1b[31m @click"
    agent = agent_text('"[/x] \\e[31m"', '"[/y] \\e]0;x\\a"', body=hostile)
    project.commit(
        hostile, {".claude/agents/[b].md": agent, "CLAUDE.md": f"# {hostile}\n- {hostile}\n"}
    )
    with opened(project.open()) as screen:
        for keys in ("space", "p", "escape 2 enter j enter j", "3 j enter j enter j"):
            screen.press(*keys.split())
            assert "[/x]" in screen.text and "\x1b" not in screen.text


def test_typing_ahead_reaches_forms_and_pickers(shop):
    with opened(shop.open()) as screen:
        screen.type_ahead("j", "space", "space", "p", "7", "enter", "k", "space")
        screen.type_ahead("A", *"accents", "enter")
        assert "Search ignores accents" in screen.cursor
    assert shop.json("agents", "show", "migration-checker")["priority"] == 7
    assert not shop.json("agents", "show", "api-reviewer")["offered"]


def test_keys_do_not_pile_up_behind_a_slow_write(shop, monkeypatch):
    monkeypatch.setattr("garden_tui.tui.session._PATIENCE", 0.01)
    shop.write({".git/hooks/pre-commit": "#!/bin/sh\nsleep 1\n"})
    (shop.root / ".git/hooks/pre-commit").chmod(0o755)
    shop.run("reflect")
    with opened(shop.open()) as screen:
        screen.type_ahead("4", "c", "n")
        assert "Committed" in screen.message
    assert len(shop.json("log")) == 1


def test_undo_returns_to_the_item_and_an_unsaved_edit_accepts_nothing(shop, editor):
    shop.run("reflect")
    with opened(shop.open()) as screen:
        screen.press("4")
        screen.go_to("routes")
        item = screen.cursor
        screen.press("y", "z")
        assert screen.cursor == item
        screen.press("e")
        assert "not saved" in screen.message and screen.cursor == item


def test_marked_rows_that_the_filter_hides_are_not_removed(shop):
    with opened(shop.open()) as screen:
        screen.type("v/rails")
        screen.press("enter", "d")
        assert "hidden" in screen.message
    assert shop.json("log") == []


@pytest.mark.parametrize("target", ["README.md/x", "x" * 300], ids=["under a file", "too long"])
def test_a_path_that_cannot_be_written_is_refused_and_blocks_nothing(shop, target):
    with opened(shop.open()) as screen:
        screen.type_ahead("x", *target, "enter")
        assert "cannot write" in screen.message or "too long" in screen.text
        screen.press("escape", "space")
        assert screen.cursor.endswith("off")


def test_a_large_garden_is_whole_once_it_has_settled(project):
    project.write({f".claude/agents/a{n}.md": agent_text(f"a{n:03}") for n in range(130)})

    with opened(project.open()) as screen:
        assert "130 on" in screen.text and "a000" in screen.cursor
