"""Working through the doctor's list, on the demo."""

import threading

from support.project import snapshot, write_files
from support.screen import opened

from garden_tui.doctor import examination

API = ".claude/agents/experts/api/expertise.yaml"


def rows(screen):
    lines = screen.app.workbench.doctor.tree.lines
    return [
        " ".join("".join(t for t, _ in (*n.row.left, (" ", ""), *n.row.right)).split())
        for n in lines
    ]


def marked(screen):
    spans = (span for p in screen.app.session.reader._paragraphs for span in p.spans)
    return [text for text, style in spans if "underline" in style]


def test_a_cause_is_one_row_until_it_is_opened_and_each_place_shows_its_lines(shop):
    with opened(shop.open()) as screen:
        screen.press("D")
        assert screen.cursor.startswith("✗") and "2 Expertise" not in screen.text
        screen.go_to("auth.py")
        screen.press("h", "h")
        assert screen.cursor == "! Stale path: api/auth.py 3"
        assert not any("CLAUDE.md:" in row for row in rows(screen))

        screen.press("enter", "j")
        assert screen.cursor == f"{API}:8" and marked(screen) == ["api/auth.py"]
        for shown in (
            "sessions get a module",
            "Finds the signed-in",
            "+    - path: api/sessions.py",
        ):
            assert shown in screen.text
        screen.press("j")
        assert screen.cursor == "CLAUDE.md:8" and marked(screen) == ["auth.py"]
    assert shop.git("status", "--short") == ""


def test_fixing_one_place_fixes_its_whole_cause_and_one_undo_restores_it(shop):
    before = snapshot(shop.root)
    with opened(shop.open(), (80, 24)) as screen:
        screen.press("D")
        listed = rows(screen)
        screen.go_to("CLAUDE.md:19")
        screen.press("f")
        assert "auth.py" not in shop.read("CLAUDE.md") + shop.read(API)
        assert "make seed" in shop.read("CLAUDE.md") and len(rows(screen)) == len(listed) - 1
        screen.press("z")
        assert any("auth.py" in row for row in rows(screen))
    assert snapshot(shop.root) == before


def test_keys_typed_ahead_work_down_the_list(shop):
    with opened(shop.open()) as screen:
        screen.press("D")
        screen.type_ahead(*"f" * len(rows(screen)))
        assert rows(screen) == [] and "Nothing is wrong" in screen.text
    assert shop.json("doctor") == []


def test_among_findings_of_one_code_only_the_chosen_one_is_fixed(shop):
    notes = shop.read(".claude/agents/release-notes.md")
    shop.write({".claude/agents/second.md": notes.replace("release-notes", "second")})
    with opened(shop.open()) as screen:
        screen.press("D")
        screen.go_to("second.md")
        screen.press("f")
    assert shop.read(".claude/agents/second.md").startswith("---")
    assert shop.read(".claude/agents/release-notes.md") == notes


def test_a_dismissal_lasts_and_can_be_brought_back(shop):
    def subjects():
        return [finding["subject"] for finding in shop.json("doctor", status=1)]

    with opened(shop.open()) as screen:
        screen.press("D")
        screen.go_to("make seed")
        screen.press("x")
    assert "make seed" not in subjects()
    with opened(shop.open()) as screen:
        screen.press("D", "G")
        assert screen.cursor == "○ Dismissed 1"
        screen.press("enter", "j", "f")
        assert "this is dismissed" in screen.message
        screen.press("x")
        assert any("make seed" in row for row in rows(screen))
    assert "make seed" in subjects()


def test_undo_takes_back_fixes_and_dismissals_in_their_order(shop):
    with opened(shop.open()) as screen:
        screen.press("D")
        states = []
        for key in "fxf":
            states.append((rows(screen), snapshot(shop.root)))
            screen.press(key)
        for state in reversed(states):
            screen.press("z")
            assert (rows(screen), snapshot(shop.root)) == state


def test_under_a_filter_a_group_stands_for_the_places_that_show(shop):
    with opened(shop.open()) as screen:
        screen.press("D")
        screen.type("/auth.py expertise.yaml")
        screen.press("enter", "g", "x")
    assert [f["file"] for f in shop.json("doctor", "--dismissed")] == [API]


def test_the_editor_opens_at_the_line_and_the_list_follows(shop, editor):
    with opened(shop.open()) as screen:
        screen.press("D")
        screen.go_to("make seed")
        editor.write_text(shop.read("CLAUDE.md").replace("make seed", "make db-seed"))
        screen.press("e")
        assert editor.with_name("arguments").read_text() == f"+18 {shop.root / 'CLAUDE.md'}"
        assert not any("make seed" in row for row in rows(screen))


def test_all_repairs_are_queued_and_escape_returns_to_the_pane(shop):
    with opened(shop.open()) as screen:
        screen.press("2", "D", "escape")
        assert screen.app.session.active == "expertise" and "Doctor" not in screen.text
        screen.press("D", "y")
        assert screen.app.session.active == "queue" and "Queued" in screen.message
    assert shop.git("status", "--short") == ""


def test_keys_work_while_the_examination_runs(shop, monkeypatch):
    may_end, examine = threading.Event(), examination.examine

    def held(project, **options):
        may_end.wait(30)
        return examine(project, **options)

    with opened(shop.open()) as screen:
        monkeypatch.setattr(examination, "examine", held)
        screen._run(screen.pilot.press("D", "f"))
        assert "Examining" in screen.text and "none under the cursor" in screen.message
        screen._run(screen.pilot.press("escape"))
        assert "1 Garden" in screen.text
        may_end.set()


def test_its_keys_are_remapped_and_give_way_to_the_users_own(shop, home):
    text = "keys:\n  doctor.fix: F\n  down: x\n"
    write_files(home, {".config/garden-tui/config.yaml": text})
    with opened(shop.open()) as screen:
        screen.press("D", "x")
        assert screen.cursor == rows(screen)[1] and "F fix" in screen.text
        screen.press("F")
    assert shop.git("status", "--short") != ""


def test_the_false_words_stay_in_view_among_long_lines_on_a_small_screen(shop):
    prose = "Some words about the shop. " * 20
    shop.commit(
        "docs: say more", {"CLAUDE.md": f"{prose}\n{prose}\n{prose}Run `make seed` first\n"}
    )
    with opened(shop.open(), (80, 24)) as screen:
        screen.press("D")
        screen.go_to("make seed")
        assert "seed`" in screen.text.partition("▶3 …")[2]
