"""The lines that still say otherwise than a lesson, and their correction."""

import json

import pytest
from support.project import Repository, agent_text, snapshot
from support.screen import opened

from garden_tui.text.advice import Preference, preferences

LESSON = "Use `npm publish`, not `bun publish`"
SWAP = Preference("bun publish", "npm publish")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (LESSON, SWAP),
        ("use npm publish instead of bun publish.", SWAP),
        ("npm publish rather than bun publish, because bun has none", SWAP),
        ("Always release with `npm publish`, never `bun publish`.", SWAP),
        ("Prefer npm publish over bun publish", SWAP),
        ("Never run bun publish. Use npm publish instead.", SWAP),
        ("Instead of `bun publish`, run `npm publish`", SWAP),
        ("Replace bun publish with npm publish", SWAP),
        ("Use **npm publish** (not bun publish)", SWAP),
        ("When you would reach for `a.b`, use `c.d` instead.", Preference("a.b", "c.d")),
        ("Never `bun publish`", Preference("bun publish")),
        ("Never bun publish", Preference("bun publish")),
        ("Don't use eval() in tests", Preference("eval", "", "tests")),
        ("In `web/`, use pnpm, not npm", Preference("npm", "pnpm", "`web/`")),
        ("Use pnpm for the site, not npm", Preference("npm", "pnpm", "the site")),
        ("Use `npm publish`. Never run `bun publish`.", SWAP),
        ("Don't use moment; use dayjs", Preference("moment", "dayjs")),
        ("Never use `eval`. Run `make lint`.", Preference("eval")),
        ("Run `make lint`, and never use `eval`", Preference("eval")),
        ("Tests do not share a database", None),
        ("Never run `make` without `-j`", None),
        ("Do not replace `a` with `b`", None),
        ("Bump the version when you add a column", None),
    ],
)
def test_what_a_sentence_prefers(text, expected):
    assert preferences(text) == ([expected] if expected else [])


def propose(project, text=LESSON, **fields):
    proposal = {"kind": "add", "domain": "CLAUDE.md", "text": text, **fields}
    return project.json("queue", "add", "-", stdin=json.dumps(proposal))[0]["id"]


def shown(project, id):
    found = project.json("queue", "show", id)["contradictions"]
    return {(c["file"], c["line"]): c["corrected"] for c in found}


@pytest.fixture
def shop(project):
    project.commit(
        "Start",
        {
            "CLAUDE.md": "# Shop\n\n- Release with `bun publish --tag next`\n"
            "- Never run `bun publish` by hand\n- We previously ran `bun publish`\n"
            "- `npm publish` works where `bun publish` fails\n- See `bun publisher`\n",
            ".claude/agents/ship.md": agent_text("ship", body="```sh\nbun publish\n```"),
            ".claude/skills/out/SKILL.md": agent_text(
                "out", body="Use `bun publish`, not `npm publish`."
            ),
        },
    )
    return project


def test_the_preview_lists_what_disagrees_and_nothing_else(shop):
    id = propose(shop)
    assert shown(shop, id) == {
        ("CLAUDE.md", 3): "- Release with `npm publish --tag next`",
        (".claude/agents/ship.md", 6): "npm publish",
        (".claude/skills/out/SKILL.md", 5): None,
    }
    assert "ship.md:6  bun publish" in shop.run("queue", "show", id).stdout


def test_accepting_queues_one_correction_and_undoing_withdraws_it(shop):
    id, before = propose(shop), snapshot(shop.root)
    shop.run("queue", "accept", id, "--dry-run")
    assert len(shop.json("queue", "list")) == 1
    assert "SKILL.md:5" in " ".join(shop.json("queue", "accept", id)["notes"])
    (item,) = shop.json("queue", "list")
    shop.run("queue", "accept", item["id"])
    assert LESSON in shop.read("CLAUDE.md")
    assert shown(shop, id) == {(".claude/skills/out/SKILL.md", 5): None}
    shop.run("undo")
    shop.run("undo")
    assert snapshot(shop.root) == before
    assert [item["id"] for item in shop.json("queue", "list")] == [id]
    shop.run("queue", "accept", item["id"], status=1)


def test_a_stated_scope_leaves_other_lines_out(project):
    line = "- Run `npm install`\n"
    root = f"{line}- Run `npm install` in web/\n\n## Tests\n\n{line}"
    project.commit("Start", {"CLAUDE.md": root, "web/CLAUDE.md": line, "api/CLAUDE.md": line})
    in_web = propose(project, "In `web/`, use `pnpm install`, not `npm install`")
    assert set(shown(project, in_web)) == {("CLAUDE.md", 2), ("web/CLAUDE.md", 1)}
    in_tests = propose(project, "When you write tests, use `bun install`, not `npm install`")
    assert set(shown(project, in_tests)) == {("CLAUDE.md", 6)}


def test_another_program_is_swapped_in_only_where_its_command_is_known(tmp_path):
    project = Repository(tmp_path / "plain", git=False)
    lines = ["Run `npm ci`", "Run `npm test`", "CI runs `pnpm test`", "It is an npm package"]
    project.write({"CLAUDE.md": "".join(f"- {line}\n" for line in lines)})
    assert shown(project, propose(project, "Use pnpm, not npm")) == {
        ("CLAUDE.md", 1): None,
        ("CLAUDE.md", 2): "- Run `pnpm test`",
    }


def test_a_bare_prohibition_lists_lines_and_removes_none(shop):
    id = propose(shop, "Never use `bun publish`")
    assert shown(shop, id)["CLAUDE.md", 3] is None
    shop.run("queue", "accept", id)
    assert shop.json("queue", "list") == []


def test_the_screen_shows_the_lines_and_then_their_correction(shop):
    propose(shop)
    with opened(shop.open()) as screen:
        screen.press("4")
        screen.wait_for("ship.md:6  bun publish")
        screen.press("y")
        screen.wait_for("Correct the lines that contradict")
        screen.press("y")
        screen.wait_for("Nothing to review")
    assert "npm publish" in shop.read(".claude/agents/ship.md")


def test_advice_for_only_some_cases_overrules_no_other_line():
    assert preferences("Run the tests that need `DB` with `bun test:env`, not `bun test`") == []
    assert preferences("Run the tests with `bun test:env`, not `bun test`")
