"""Which instruction files load, against what the real Claude Code sends."""

import json
from pathlib import Path

import pytest
from support.host import Host
from support.project import Repository, write_files

from garden_tui.host.garden import load_garden
from garden_tui.host.instructions import content
from garden_tui.host.instructions.imports import TEXT_ENDINGS
from garden_tui.host.instructions.loading import load_instructions
from garden_tui.store.change import Draft

CASES = json.loads((Path(__file__).parents[1] / "recorded/context.json").read_text("utf-8"))


def verdicts(project, draft=None, folder="."):
    opened = project.open(folder)
    found = load_instructions(opened, draft).files
    return {opened.places.relative(file.path): (file.loads, file.cause) for file in found}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_files_at_start_match_the_host(case, tmp_path, monkeypatch):
    def fill(text):
        return text.replace("${ROOT}", tmp_path.as_posix())

    project, sizes = Repository(tmp_path / "project"), case.get("pad", {})
    for name, text in case["files"].items():
        write_files(tmp_path, {name: fill(text).encode().ljust(sizes.get(name, 0), b"x")})
    for name, target in case["symlinks"].items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).symlink_to(fill(target))
    for name, value in case["env"].items():
        monkeypatch.setenv(name, fill(value))
    (tmp_path / case["cwd"]).mkdir(parents=True, exist_ok=True)

    parts = load_garden(project.open(tmp_path / case["cwd"]), ["instructions", "memory"]).parts

    found = [part.path.relative_to(tmp_path).as_posix() for part in parts if part.loads == "start"]
    assert sorted(found) == case["expected"]["instructions"]


def test_the_real_host_sends_the_same_files_and_text(project, home):
    host = Host(home)
    endings = {f"kinds/a{ending}": f"Of kind {ending}!" for ending in TEXT_ENDINGS}
    endings |= {f"kinds/a.{e}": f"Of kind .{e}!" for e in ("mdx", "mdc", "jsonc", "tf", "svg")}
    forms = {f"{name}.md": f"Form {name}!" for name in "abcdefghij"}
    main = (
        "---\nnote: x\n---\n\n# Top @a.md\n\n<!-- gone -->\n\nOne <!-- stays @b.md -->\n"
        "<!-- gone\ntoo --> after @c.md\n\n<rules>\n@d.md\n</rules>\n\n> @e.md\n\n"
        "- item\n  <!-- inside -->\n  - [@f.md](x) \\@g.md `x`@h.md\n\n| @i.md |\n| - |\n\n"
    )
    rule = "---\npaths: '*.py'\n---\nWaits, but is imported!"
    files = {**endings, **forms, "a.md": "Two\r\nlines @x\r\nof a!", ".claude/rules/waits.md": rule}
    project.write({**files, "CLAUDE.local.md": "Mine\r\n<!-- x -->\r\n@.claude/rules/waits.md\r\n"})
    project.write({"CLAUDE.md": main + " ".join(f"@{name}" for name in endings)})

    sent = host.run("claude", "-p", "hi", cwd=project.root, replies=["hello"]).sent

    found = load_instructions(project.open()).loading("start")
    ours = {file.path.relative_to(project.root).as_posix() for file in found}
    theirs = {name for name, text in files.items() if text.split("\n")[-1] in sent}
    assert ours - {"CLAUDE.md", "CLAUDE.local.md"} == theirs
    assert [file.text for file in found if file.text not in sent] == []


def test_subfolders_and_rules_with_paths_wait(project):
    project.write(
        {
            "AGENTS.md": "Root",
            ".claude/rules/py.md": "---\npaths: 'src/**, *.{py,pyi}'\n---\nTidy",
            ".claude/rules/void.md": "---\nglobs: '*.py'\n---\nAlways",
            "api/AGENTS.md": "Api",
            "web/CLAUDE.md": "@notes.md",
            "web/notes.md": "Notes",
            "web/CLAUDE.local.md": "Mine",
            "web/ui/AGENTS.md": "Ui",
            ".gitignore": "*.local.md",
        }
    )
    assert verdicts(project) == {
        "AGENTS.md": ("start", "always"),
        ".claude/rules/py.md": ("on-demand", "paths"),
        ".claude/rules/void.md": ("start", "void-paths"),
        "api/AGENTS.md": ("on-demand", "subfolder"),
        "web/CLAUDE.md": ("on-demand", "subfolder"),
        "web/notes.md": ("on-demand", "imported"),
        "web/CLAUDE.local.md": ("on-demand", "subfolder"),
        "web/ui/AGENTS.md": ("never", "hidden"),
    }
    rule = load_instructions(project.open()).find(project.root / ".claude/rules/py.md")
    assert (rule.paths, rule.base, rule.text) == (("src", "*.py", "*.pyi"), project.root, "Tidy")


def test_an_import_says_where_it_stands_and_why_it_does_not_load(project):
    text = "---\na: b\n---\n`@a.md` @a.md.\r\n@gone.md @logo.png @../out.md @blank.md\n"
    project.write({"CLAUDE.md": text, "a.md": "A", "blank.md": "<!-- x -->"})
    found = load_instructions(project.open()).files[0].imports
    assert [(i.source.line, i.source.column, i.target.name, i.cause) for i in found] == [
        (4, 9, "a.md", None),
        (5, 1, "gone.md", "missing"),
        (5, 10, "logo.png", "file-type"),
        (5, 20, "out.md", "outside"),
        (5, 31, "blank.md", "blank"),
    ]


def test_a_draft_shows_what_would_load(project):
    project.write({"AGENTS.md": "Root", ".claude/rules/old.md": "Old"})
    draft = Draft()
    for name, text in {
        "CLAUDE.md": "New",
        ".claude/rules/old.md": None,
        ".claude/rules/new.md": "Rule",
        ".claude/settings.json": '{"claudeMdExcludes": ["**/new.md"]}',
    }.items():
        draft.write(project.root / name, text)
    assert verdicts(project, draft) == {
        "CLAUDE.md": ("start", "always"),
        ".claude/rules/new.md": ("never", "excluded"),
        "AGENTS.md": ("never", "hidden"),
    }
    assert verdicts(project)["AGENTS.md"] == ("start", "always")


def test_a_worktree_inside_the_repository_skips_the_main_checkout(project):
    project.commit("start", {"CLAUDE.md": "Shared"})
    project.write({"CLAUDE.local.md": "Mine"})
    project.git("worktree", "add", "-q", "trees/one")
    assert verdicts(project, folder="trees/one") == {
        (project.root / "CLAUDE.md").as_posix(): ("never", "main-checkout"),
        (project.root / "CLAUDE.local.md").as_posix(): ("start", "always"),
        "CLAUDE.md": ("start", "always"),
    }


def test_odd_files_are_no_obstacle(project):
    project.write(
        {"CLAUDE.md": "@a\0b @" + "x" * 5000 + " @loop.md", ".claude/rules/a.md": b"\xff"}
    )
    (project.root / "loop.md").symlink_to("loop.md")
    (project.root / ".claude/rules/again").symlink_to(".")
    assert set(verdicts(project)) == {"CLAUDE.md", ".claude/rules/a.md"}
    assert len(content.parse("---\npaths: '" + "{a,b}" * 40 + "'\n---\nx").paths) == 1
