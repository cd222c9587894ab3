import pytest

from garden_tui.doctor.stale import repairs, scan
from garden_tui.errors import Refusal
from garden_tui.store.change import Draft

SKILL = ".claude/skills/ship/SKILL.md"
HEAD = "---\nname: ship\ndescription: Ships\n---\n"


def start(project, texts):
    project.commit("start", {f"src/{name}.py": f"{name} = 1\n" for name in "abc"} | texts)


def queued(project):
    project.run("doctor", "--fix")
    return project.json("queue", "list")


def test_one_cause_is_one_item_in_files_of_every_kind(project):
    texts = {
        "CLAUDE.md": "Start in `src/a.py`.\n",
        SKILL: HEAD + "Read [a.py](../../../src/a.py) first.\n",
        ".claude/commands/go.md": "Run `python src/a.py`.\n",
    }
    start(project, texts)
    project.git("mv", "src/a.py", "src/z.py")
    project.commit("rename")

    (item,) = queued(project)
    project.run("queue", "accept", item["id"])

    for name, text in texts.items():
        assert project.read(name) == text.replace("a.py", "z.py")


@pytest.mark.parametrize("is_at_once", [True, False])
def test_items_compose_after_lines_have_moved(project, is_at_once):
    text = "- Entry points: `src/a.py`, `src/b.py`, `src/c.py`\n- `src/b.py` - jobs\n- Be brief\n"
    start(project, {"CLAUDE.md": text})
    project.git("mv", "src/a.py", "src/z.py")
    project.commit("rename")
    project.commit("remove", {"src/b.py": None})
    ids = [item["id"] for item in queued(project)]
    added = "# Notes\n\nWe used to have `src/b.py`.\n\n"
    project.write({"CLAUDE.md": added + text})

    for some in [ids] if is_at_once else [[id] for id in reversed(ids)]:
        project.run("queue", "accept", *some)

    expected = "- Entry points: `src/z.py`, `src/c.py`\n- Be brief\n"
    assert project.read("CLAUDE.md") == added + expected


def test_a_line_that_was_reworded_meanwhile_is_not_touched(project):
    start(project, {"CLAUDE.md": "Start in `src/a.py`.\n"})
    project.git("mv", "src/a.py", "src/z.py")
    project.commit("rename")
    queued(project)
    project.write({"CLAUDE.md": "It was once called `src/a.py`.\n"})
    assert [item["diff"] for item in project.json("queue", "list")] == [""]
    assert queued(project) == []


def test_protected_lines_stay_and_are_listed(project):
    text = HEAD + "See `src/a.py`.\n\n## Safety\n\nAsk before you edit `src/a.py`.\n"
    start(project, {SKILL: text})
    project.git("mv", "src/a.py", "src/z.py")

    (item,) = queued(project)
    project.run("queue", "accept", item["id"])

    assert item["notes"] == [f"Not mended in {SKILL}:9: the section is protected"]
    assert project.read(SKILL) == text.replace("a.py", "z.py", 1)


def test_one_cause_is_queued_alone_or_refused_with_the_reason(project):
    start(project, {"CLAUDE.md": "- `src/a.py`\n- Compare `src/b.py` with `src/c.py`\n"})
    project.commit("remove a", {"src/a.py": None})
    project.commit("remove b", {"src/b.py": None})
    opened = project.open()
    first, second = sorted(scan.false_claims(opened), key=lambda claim: claim.line)

    delta = repairs.queue_repair(opened, first.cause)
    with pytest.raises(Refusal, match=r"Not mended in CLAUDE\.md:2"):
        repairs.queue_repair(opened, second.cause)

    assert [item["id"] for item in project.json("queue", "list")] == [delta.id]


def test_a_command_name_that_is_a_literal_reply_is_left(project):
    texts = {"CLAUDE.md": "Run `/chore` weekly.\n", ".claude/commands/chore.md": "Tidy up.\n"}
    reply = "Answer `/chore` or `0`:\n\n```\n/chore\n```\n"
    start(project, texts | {".claude/commands/sort.md": reply})
    project.commit(
        "move",
        {".claude/commands/chore.md": None, ".claude/commands/issues/chore.md": "Tidy up.\n"},
    )
    (item,) = queued(project)
    assert item["files"] == ["CLAUDE.md"]
    assert item["notes"][0].startswith("Not mended in .claude/commands/sort.md:1")


def test_two_repairs_of_a_file_with_two_names_are_accepted_together(project):
    (project.root / "CLAUDE.md").symlink_to("AGENTS.md")
    start(project, {"AGENTS.md": "Start in `src/a.py`.\n"})
    draft = Draft()

    draft.write(project.root / "CLAUDE.md", "one\n")
    draft.write(project.root / "AGENTS.md", draft.read(project.root / "AGENTS.md") + "two\n")
    project.open().apply(draft.change("both"))

    assert project.read("AGENTS.md") == "one\ntwo\n"
    assert (project.root / "CLAUDE.md").is_symlink()


def test_what_a_skill_is_tested_on_is_left_alone(project):
    case = SKILL.replace("SKILL.md", "evals/files/case.md")
    start(project, {SKILL: HEAD + "Read `src/a.py`.\n", case: "Review `src/a.py`.\n"})
    project.git("mv", "src/a.py", "src/z.py")
    project.commit("rename")

    assert [item["files"] for item in queued(project)] == [[SKILL]]
