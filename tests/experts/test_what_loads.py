"""After a write, the host loads what it did before, and what was written."""

import json

import pytest
from support.project import Repository, agent_text

from garden_tui.host.instructions.loading import load_instructions

LESSON = "When you add a column, bump the schema version"
AGENTS = "# Shop\n\n- Always run the linter\n"


def learn(project, domain):
    proposal = {"kind": "add", "domain": domain, "section": "best_practices", "text": LESSON}
    project.run("queue", "add", "-", stdin=json.dumps({**proposal, "why": "Old files fail"}))
    return project.run("queue", "accept", "--all").output


def loaded(project):
    return {f.path: f.text for f in load_instructions(project.open()).files if f.loads != "never"}


@pytest.mark.parametrize("write", ["CLAUDE.md", ".claude/CLAUDE.md", "db", "table"])
@pytest.mark.parametrize(
    "files",
    [
        {"AGENTS.md": AGENTS},
        {"AGENTS.md": AGENTS, "CLAUDE.md": "\n"},
        {".claude/AGENTS.md": AGENTS},
        {"web/AGENTS.md": AGENTS},
        {"../AGENTS.md": AGENTS},
    ],
    ids=" ".join,
)
def test_no_write_switches_agents_md_off(project, files, write):
    project.commit("start", files)
    before = loaded(project)
    if write == "table":
        project.run("experts", "create", "billing")
    else:
        learn(project, write)
    after = loaded(project)
    assert before
    assert before.keys() <= after.keys()
    assert ("`billing`" if write == "table" else LESSON) in "".join(after.values())


def test_agents_md_stays_on_for_teammates_when_a_personal_file_hides_it(project):
    project.commit("start", {"AGENTS.md": AGENTS})
    project.write({"CLAUDE.local.md": "Mine"})
    assert "would switch AGENTS.md off" in learn(project, "CLAUDE.md")
    assert LESSON in project.read(".claude/rules/learnings.md")


@pytest.mark.parametrize("target", ["docs/AGENTS.md", "docs/notes.md"])
def test_a_pointer_resolves_from_a_linked_claude_md(project, target):
    (project.root / "CLAUDE.md").symlink_to(target)
    project.commit("start", {target: AGENTS})
    assert "does not read" not in learn(project, "db")
    assert LESSON in "".join(loaded(project).values())


@pytest.mark.parametrize("domain", ["CLAUDE.md", "db"])
def test_a_stub_is_passed_over_for_the_file_that_it_names(project, tmp_path, domain):
    (project.root / "CLAUDE.md").symlink_to("AGENTS.md")
    project.commit("start", {"AGENTS.md": AGENTS})
    project.git("clone", "-q", "-c", "core.symlinks=false", ".", str(tmp_path / "win"))
    clone = Repository(tmp_path / "win", git=False)
    assert "does not read" in learn(clone, domain)
    assert clone.read("CLAUDE.md") == "AGENTS.md"
    project.write({"AGENTS.md": clone.read("AGENTS.md")})
    assert (LESSON if domain == "CLAUDE.md" else "@.claude/") in project.read("CLAUDE.md")


@pytest.mark.parametrize(
    ("files", "note"),
    [
        ({"CLAUDE.md": "Hello"}, "does not read AGENTS.md: CLAUDE.md loads in its place"),
        ({".claude/settings.json": '{"claudeMdExcludes": ["**/AGENTS.md"]}'}, "claudeMdExcludes"),
        ({".gitignore": "AGENTS.md"}, "Git ignores AGENTS.md"),
    ],
)
def test_a_lesson_says_when_it_will_not_arrive(project, files, note):
    project.commit("start", {"AGENTS.md": AGENTS, **files})
    assert note in learn(project, "AGENTS.md")


def test_an_imported_and_tracked_file_gets_no_note(project):
    project.commit("start", {"AGENTS.md": AGENTS, "CLAUDE.md": "@AGENTS.md"})
    project.commit("ignore", {".gitignore": "AGENTS.md"})
    said = learn(project, "AGENTS.md")
    assert "does not read" not in said
    assert "ignores" not in said


@pytest.mark.parametrize("folder", [".", "../tree"])
def test_new_personal_settings_stay_out_of_git_until_undone(project, folder):
    project.commit("start", {".claude/agents/rev.md": agent_text("rev")})
    project.git("worktree", "add", "-q", "../tree")
    project.write({".git/info/exclude": "*.log"})
    project.run("agents", "disable", "rev", "--local", folder=folder)
    assert "rev" in project.read(".claude/settings.local.json")
    assert project.git("status", "--porcelain") == ""
    project.run("undo", folder=folder)
    assert project.read(".git/info/exclude") == "*.log"


def test_settings_that_git_ignores_already_need_no_line(project):
    project.commit("start", {".claude/agents/rev.md": agent_text("rev"), ".gitignore": "*.local.*"})
    assert "exclude" not in project.run("agents", "disable", "rev", "--local", "--dry-run").output


def test_moved_files_are_followed_in_imports_and_paths(project):
    rule = '---\npaths:\n  - "{}/**/*.ts"\n  - {}/**, lib/*.ts\n---\n- Validate input\n'
    project.commit(
        "start",
        {
            "CLAUDE.md": "- See @guide.md.\n",
            ".claude/CLAUDE.md": "# Shop\n\n@../guide.md\n\n@ok.md\n",
            ".claude/rules/api.md": rule.format("src/api", "web"),
            **{
                name: name for name in ("guide.md", "ok.md", "src/api/a.ts", "web/b.ts", "lib/c.ts")
            },
        },
    )
    project.commit("move", {"guide.md": None, "the docs/guide.md": "guide.md", "lib/c.ts": None})
    project.git("mv", "src/api", "src/http")
    project.git("mv", "web", "site")
    project.commit("move more")

    project.run("doctor", "--fix")
    project.run("queue", "accept", "--all")

    assert project.read("CLAUDE.md") == "- See @the\\ docs/guide.md.\n"
    assert "\n@../the\\ docs/guide.md\n\n@../ok.md\n" in project.read(".claude/CLAUDE.md")
    mended = rule.format("src/http", "site").replace(", lib/*.ts", "")
    assert project.read(".claude/rules/api.md") == mended
    assert project.json("doctor") == []
