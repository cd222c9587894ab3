"""Instruction files and memory as parts: switches, faults, and their place among the experts."""

import json

import pytest
from support.host import Host
from support.project import Repository, snapshot, write_files

from garden_tui.experts.discovery import find_experts
from garden_tui.host import garden, memory
from garden_tui.host.instructions import survey
from garden_tui.tui.panes.pane import Topic
from garden_tui.tui.watcher import WatchList

SHARED, LOCAL = ".claude/settings.json", ".claude/settings.local.json"


def loading(project, folder="."):
    parts = garden.load_garden(project.open(folder), ["instructions", "memory"]).parts
    return {part.name for part in parts if part.loads != "never"}


def faults(project, folder="."):
    return [(f["code"], f["file"], f["line"]) for f in project.json("doctor", folder=folder)]


def mend_all(project):
    project.run("doctor", "--fix")
    project.run("queue", "accept", "--all")


def remember(project, text):
    path = memory.memory_file(project.open().places)
    write_files(path.parent, {path.name: text})
    return path


def test_the_real_host_follows_each_switch(project, home):
    host = Host(home)
    texts = {"CLAUDE.md": "Root!", "app/(a) [id]/n.md": "Odd!", ".claude/rules/r.md": "Rule!"}
    project.write({**texts, ".claude/CLAUDE.md": r"@../app/(a)\ [id]/n.md", "AGENTS.md": "Agents!"})
    write_files(home, {".claude/CLAUDE.md": "Users!"})
    notes = remember(project, "".join(f"- Fact {n}!\n" for n in range(1, 203)))
    watched = [project.root / ".claude"]
    before, words = snapshot(*watched), [*texts.values(), "Users!", "Fact 200!"]

    def sent():
        text = host.run("claude", "-p", "hi", cwd=project.root, replies=["hello"]).sent
        parts = garden.load_garden(project.open(), ["instructions", "memory"]).parts
        assert [
            part.name for part in parts if part.loads == "start" and part.sent not in text
        ] == []
        return [word for word in [*words, "> - Fact 201!"] if word in text]

    def switch(verb, names):
        for name in names:
            project.run("context", verb, "memory" if name == notes else "instructions", str(name))

    switch("disable", [*texts, notes])
    assert sent() == ["Users!"]
    switch("enable", [notes, *reversed(texts)])
    assert (sent(), snapshot(*watched)) == (words, before)
    switch("disable", ["~/.claude/CLAUDE.md"])
    assert "Users!" not in sent()
    for _ in range(9):
        project.run("undo")
    assert snapshot(*watched) == before
    assert not (home / SHARED).exists()


@pytest.mark.parametrize("name", ["web/CLAUDE.md", "./CLAUDE.md", "../web//CLAUDE.md", "{}"])
def test_any_spelling_names_the_file(project, name):
    project.write({"CLAUDE.md": "Root", "web/CLAUDE.md": "Web"})
    name = name.format(project.root / "web/CLAUDE.md")
    project.run("context", "disable", "instructions", name, folder="web")
    assert loading(project, "web") == loading(project) == {"CLAUDE.md"}
    project.run("context", "enable", "instructions", name, folder="web")
    assert not (project.root / SHARED).exists()
    assert not (project.root / LOCAL).exists()


def test_a_shared_pattern_holds_in_another_clone_and_hits_nothing_else(project, tmp_path):
    names = {"CLAUDE.md", "web/CLAUDE.md", "api/CLAUDE.md", "old/api/CLAUDE.md"}
    project.write({name: name for name in names})
    for name in ("web/CLAUDE.md", "api/CLAUDE.md", "CLAUDE.md"):
        project.run("context", "disable", "instructions", name)
    assert loading(project) == {"old/api/CLAUDE.md"}
    project.commit("start")
    project.git("clone", "-q", ".", str(tmp_path / "other"))
    assert loading(Repository(tmp_path / "other", git=False)) == names - {"web/CLAUDE.md"}


def test_a_switch_says_what_else_it_lets_in_and_keeps_a_wide_pattern(project):
    project.write({"CLAUDE.md": "@a.md", "a.md": "A", "AGENTS.md": "Agents"})
    opened = project.open()
    notes = garden.plan_off(opened, [garden.find_part(opened, "instructions", "CLAUDE.md")]).notes
    assert "Claude Code then starts loading AGENTS.md" in notes
    assert "Claude Code then stops loading a.md" in notes
    project.write({SHARED: json.dumps({"claudeMdExcludes": ["**/*.md"]})})
    project.run("context", "enable", "instructions", "CLAUDE.md", status=1)
    assert loading(project) == set()


def test_a_hidden_agents_md_is_imported_from_its_own_folder(project):
    project.write({"CLAUDE.md": "Root\n", "AGENTS.md": "Agents\n", "api/AGENTS.md": "Api\n"})
    project.write({"copy/CLAUDE.md": "Same", "copy/AGENTS.md": "Same", "link/AGENTS.md": "Link"})
    project.write({"web/AGENTS.md": "See CLAUDE.md", "examples/a/AGENTS.md": "Sample"})
    (project.root / "link/CLAUDE.md").symlink_to("AGENTS.md")
    assert faults(project) == [
        ("hidden-instructions", name, None) for name in ("AGENTS.md", "api/AGENTS.md")
    ]
    mend_all(project)
    assert project.read("CLAUDE.md") == "Root\n\n@AGENTS.md\n"
    assert project.read("api/CLAUDE.md") == "@AGENTS.md\n"
    assert faults(project) == []


def test_imports_that_fail_are_told_from_prose(project):
    prose = "Ask @sam about @types/node, @scope/chart.js, @/ui/a.tsx, @web and @mine.md @~/me.md"
    lines = [prose, "@gone.md", "@logo.png", "@a.json, too", "@old.md", "@web/a.md"]
    project.commit("start", {"old.md": "Old", ".gitignore": "mine.md"})
    project.git("rm", "-q", "old.md")
    files = {"logo.png": "x", "a.json": "{}", "web/a.md": "See @web/b.md\n", "web/b.md": "B"}
    project.commit("more", {"CLAUDE.md": "\n\n".join(lines), **files})
    assert faults(project) == [
        ("dead-link", "CLAUDE.md", 3),
        ("unloaded-import", "CLAUDE.md", 5),
        ("dead-link", "CLAUDE.md", 7),
        ("stale-path", "CLAUDE.md", 9),
        ("dead-link", "web/a.md", 1),
    ]
    mend_all(project)
    assert project.read("web/a.md") == "See @b.md\n"
    project.write({"CLAUDE.md": "@web/a.md", "api/x.py": ""})
    assert ("unloaded-import", "CLAUDE.md", 1) in faults(project, "api")


@pytest.mark.parametrize(
    ("head", "code", "mended"),
    [
        ("---\npaths:\n  - *.py", "void-paths", '---\npaths:\n  - "*.py"'),
        ("---\nglobs: src/**", "void-paths", "---\npaths: src/**"),
        ("\n---\npaths: src", "void-paths", "---\npaths: src"),
        ("---\nglobs: lib/**", "void-paths", None),
        ("---\npaths: ['./src/**']", "unmatched-paths", "---\npaths: ['/src/**']"),
        ("---\npaths: lib/**", "unmatched-paths", None),
        ("---\npaths: SRC/*.{py,rs}, lib", None, None),
        ("---\npaths: dist/**", None, None),
        ("---\npaths: '**'", None, None),
        ("---\nglobs: '*.py'\nalwaysApply: true", None, None),
    ],
)
def test_paths_that_are_void_or_match_nothing(project, head, code, mended):
    rule, rest = ".claude/rules/r.md", "\n---\nBe tidy\n"
    project.write({rule: head + rest, "src/a.py": "", ".gitignore": "dist/"})
    assert [fault[0] for fault in faults(project)] == ([code] if code else [])
    if mended:
        mend_all(project)
    else:
        project.run("doctor", "--fix")
        assert project.json("queue", "list") == []
    assert project.read(rule) == (mended or head) + rest


def test_length_is_a_note_but_cut_memory_a_warning(project):
    project.write({"CLAUDE.md": "".join(f"- {n:05}\n" for n in range(300))})
    remember(project, "- A fact\n" * 203)
    cut, long = project.json("doctor")
    assert (cut["code"], cut["severity"], long["severity"]) == ("cut-memory", "warning", "note")
    assert "last 3 lines" in cut["message"]
    assert "600 tokens" in long["message"]


def test_every_file_is_an_expert_but_only_the_projects_markdown_is_changed(project, home):
    project.commit("start", {"src/old.py": "x = 1\n"})
    project.git("mv", "src/old.py", "src/new.py")
    own = {"CLAUDE.md": "@a.md @b.toml", "a.md": "- In `src/old.py`\n", "web/CLAUDE.md": "- Otters"}
    project.commit("more", {**own, "b.toml": "# See src/old.py\nname = 'walrus'\n"})
    project.write({"CLAUDE.local.md": "- Mine"})
    write_files(home, {".claude/CLAUDE.md": "- Badgers like `src/old.py`\n"})
    domains = {expert["domain"] for expert in project.json("experts", "list")}
    assert domains == {*own, "b.toml", "CLAUDE.local.md", "~/.claude/CLAUDE.md"}
    found = {a["domain"] for a in project.json("ask", "otters badgers walrus")}
    assert found == {"web/CLAUDE.md", "~/.claude/CLAUDE.md", "b.toml"}
    assert faults(project) == [("stale-path", "a.md", 1)]
    before = project.read("b.toml"), snapshot(home / ".claude")
    mend_all(project)
    for domain in ("b.toml", "~/.claude/CLAUDE.md"):
        lesson = {"kind": "add", "domain": domain, "text": "Always wash", "why": "It helps"}
        lesson["evidence"] = [{"path": "a.md", "note": "here"}]
        project.run("queue", "add", "-", stdin=json.dumps(lesson), status=1)
    assert (project.read("b.toml"), snapshot(home / ".claude")) == before
    project.write({"b.toml": ""})
    assert project.json("guard") == []


def test_a_large_checkout_is_listed_once_for_each_index(project, monkeypatch):
    monkeypatch.setattr(survey, "_LARGE", 2)
    project.commit("start", {"CLAUDE.md": "Root", "web/a.py": ""})
    opened = project.open()
    assert survey.survey(opened) is survey.survey(opened)
    project.commit("more", {"web/CLAUDE.md": "Web"})
    assert [expert.domain for expert in find_experts(opened)] == ["CLAUDE.md", "web/CLAUDE.md"]


def test_all_that_loads_is_watched(project, home):
    project.write({"CLAUDE.md": "@docs/a.md @docs/later.md", "docs/a.md": "A", "w/CLAUDE.md": "W"})
    watched = WatchList(project.open())
    names = "docs/a.md", "docs/later.md", "w/CLAUDE.md", "w/CLAUDE.local.md", "../CLAUDE.md"
    for path in [*((project.root / name).resolve() for name in names), home / ".claude/rules/a.md"]:
        assert watched.topics([path]) == {Topic.EXPERTS, Topic.GARDEN}
        assert watched.may_import([path])
    names = ".mcp.json", SHARED, ".claude/skills/a/SKILL.md", ".claude/commands/a.md"
    for path in [*(project.root / name for name in names), remember(project, "A fact")]:
        assert Topic.GARDEN in watched.topics([path])
    assert watched.topics([project.root / "docs/other.md"]) == set()
