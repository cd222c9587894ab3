"""A part's fault, from the finding through the queue to undo."""

import pytest
from support.project import snapshot

from garden_tui.doctor.examination import queue_part_fix
from garden_tui.errors import Refusal
from garden_tui.host.garden import find_part

HIDDEN = {"CLAUDE.md": "Be brief.\n", "AGENTS.md": "Use tabs.\n"}
VOID = {".claude/rules/py.md": "---\nglobs: src/**\n---\nTyped.\n", "src/a.py": "pass\n"}


def test_the_fixes_are_queued_once_and_accepted_together(project):
    project.commit("Start", HIDDEN | VOID)
    before = snapshot(project.root)
    for _ in range(2):
        assert {f["code"] for f in project.json("doctor", "--fix")} == {
            "hidden-instructions",
            "void-paths",
        }
    assert len(project.json("queue", "list")) == 2
    assert snapshot(project.root) == before
    project.run("queue", "accept", "--all")
    assert project.json("doctor") == []
    project.run("undo")
    assert snapshot(project.root) == before


def test_one_parts_fix_is_queued_again_when_asked_for(project):
    project.commit("Start", HIDDEN | VOID)
    opened = project.open()
    fix = queue_part_fix(opened, hidden := find_part(opened, "instructions", "AGENTS.md"))
    project.run("queue", "never", fix.id)
    queue_part_fix(opened, hidden)
    assert [item["id"] for item in project.json("queue", "list")] == [fix.id]
    with pytest.raises(Refusal, match="nothing is wrong"):
        queue_part_fix(opened, find_part(opened, "instructions", "CLAUDE.md"))
