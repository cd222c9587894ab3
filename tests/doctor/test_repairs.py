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
    start(project, {"CLAUDE.md": "- `src/a.py`\n\nCompare `src/b.py` with `src/c.py`\n"})
    project.commit("remove a", {"src/a.py": None})
    project.commit("remove b", {"src/b.py": None})
    opened = project.open()
    first, second = sorted(scan.false_claims(opened), key=lambda claim: claim.line)

    delta = repairs.queue_repair(opened, first.cause)
    with pytest.raises(Refusal, match=r"Not mended in CLAUDE\.md:3"):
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


def mended(project):
    queued(project)
    project.run("queue", "accept", "--all")
    return project.read("CLAUDE.md")


@pytest.mark.parametrize(
    ("gone", "staying"),
    [
        ("perf/test_sync_speed_check.py", "perf/test_search_speed_check.py"),
        ("packages/flow/src/index.ts", "packages/flow/src/run.ts"),
    ],
)
def test_a_file_with_an_heir_keeps_its_line(project, gone, staying):
    text = f"- `src/a.py` - pool\n- `{gone}` - the engine\n"
    start(project, {"CLAUDE.md": text, gone: "one = 1\n", staying: "two = 2\n"})
    project.commit("remove", {gone: None})
    assert queued(project) == []
    assert [claim.line for claim in scan.false_claims(project.open())] == [2]


def test_a_folder_that_was_scattered_is_not_half_mended(project):
    text = "- `src/old/` - clients\n\nRead `src/old/one.py` first.\n"
    start(project, {"CLAUDE.md": text, "src/old/one.py": "one = 1\n", "src/old/two.py": "2\n"})
    project.commit("split", {"src/old/one.py": None, "src/old/two.py": None, "z.py": "one = 1\n"})
    assert queued(project) == []
    assert len(scan.false_claims(project.open())) == 2


def test_what_one_change_removed_goes_from_a_whole_file_or_stays_and_is_listed(project):
    text = "- `src/a.py` - pool\n- Be brief\n\nCompare `src/b.py` with the rest.\n"
    start(project, {"CLAUDE.md": text, SKILL: HEAD + "- `src/a.py`\n- Be kind\n"})
    project.commit("remove", {"src/a.py": None, "src/b.py": None})
    (item,) = queued(project)
    assert item["files"] == [SKILL]
    assert item["notes"] == ["Not mended in CLAUDE.md:1: it needs a person's wording"]


def test_a_block_loses_all_of_its_gone_names_or_none(project):
    text = "- Use `src/a.py` to read\n- Use `src/b.py` to find or list\n- Be brief\n"
    start(project, {"CLAUDE.md": text})
    project.commit("remove a", {"src/a.py": None})
    project.commit("remove b", {"src/b.py": None})
    opened = project.open()
    first = min(scan.false_claims(opened), key=lambda claim: claim.line)
    assert queued(project) == []
    with pytest.raises(Refusal, match=r"Not mended in CLAUDE\.md:1"):
        repairs.queue_repair(opened, first.cause)


@pytest.mark.parametrize(("gone", "kept"), [("a", "bc"), ("ab", "abc"), ("abc", "")])
def test_a_list_is_not_cut_down_to_a_remnant(project, gone, kept):
    def listing(names):
        return "Be brief.\n" + "\n" * bool(names) + "".join(f"- `src/{n}.py`\n" for n in names)

    start(project, {"CLAUDE.md": listing("abc")})
    for name in gone:
        project.commit("remove", {f"src/{name}.py": None})
    assert mended(project) == listing(kept)


def test_a_script_is_not_renamed_into_a_command_that_npm_lacks(project):
    text = "Run `npm test`.\n\nOr run `npm run test`.\n"
    start(project, {"CLAUDE.md": text, "package.json": '{"scripts": {"test": "jest"}}'})
    project.commit("rename", {"package.json": '{"scripts": {"unit": "jest"}}'})
    assert mended(project) == text.replace("run test", "run unit")


def test_a_command_with_a_namesake_names_the_commit_that_ended_it(project):
    old, moved, other = (f".claude/commands/{folder}fix.md" for folder in ("", "new/", "bugs/"))
    start(project, {"CLAUDE.md": "Run `/fix` first.\n", old: "Fix it.\n", other: "Find bugs.\n"})
    project.commit("move", {old: None, moved: "Fix it.\n"})
    project.commit("remove", {moved: None})
    (claim,) = scan.false_claims(project.open())
    assert claim.commit.subject == "move"
    assert claim.truth == f"there is no skill fix since {claim.commit.short}, but there is bugs:fix"


def test_tools_that_became_one_lose_their_grants_and_keep_their_advice(project):
    def server(*names):
        tools = "".join(f'  {{ name: "{name}", description: "{name}" }},\n' for name in names)
        return {"src/mcp/tools.ts": f"// MCP\nexport const tools = [\n{tools}];\n"}

    agent = ".claude/agents/scout.md"
    grant = "  - mcp__shop__find_code\n"
    head = f"---\nname: scout\ndescription: Looks\ntools:\n{grant}  - mcp__shop__list_files\n---\n"
    text = head + "- `mcp__shop__find_code` - finds code\n- Be brief\n"
    start(project, {agent: text} | server("find_code", "list_files"))
    project.commit("unify", server("list_files", "find"))
    (item,) = queued(project)
    project.run("queue", "accept", item["id"])
    assert project.read(agent) == text.replace(grant, "")
    assert item["notes"] == [f"Not mended in {agent}:8: it needs a person's wording"]
