"""The rules that a project's files state, with their headings, folders, paths and tasks."""

import pytest

from garden_tui.queue.check import ChangeWith, NeverEdit, NeverRun, RunFirst
from garden_tui.rules.stated import stated_rules

LINT, TEST = RunFirst("make lint"), RunFirst("make test")
RULE = "Run `make lint` before committing.\n"
FILES = {
    "Makefile": "lint:\n\ttrue\ntest:\n\ttrue\ngen:\n\ttrue\n",
    "api/schema.graphqls": "",
    "api/routes.go": "",
    "api/gen/types.go": "",
    "web/package.json": '{"scripts": {"test": "true"}}',
    "web/routes.go": "",
    "web/a.snap": "",
    "README.md": "",
}


def found(project, files):
    project.commit("start", FILES | files)
    return [(rule.line, rule.check) for rule in stated_rules(project.open())]


def checks(project, text, name="CLAUDE.md"):
    return [check for _, check in found(project, {name: text})]


@pytest.mark.parametrize(("start", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_a_heading_speaks_for_its_first_steps(project, start, newline):
    text = """## Before Every Commit (REQUIRED)

**CI will fail if you skip these steps:**

```bash
make lint  # style
make test
```

Common failures:
- Run `make gen`"""
    assert found(project, {"CLAUDE.md": start + text.replace("\n", newline)}) == [
        (6, LINT),
        (7, TEST),
    ]


def test_only_the_firm_steps_of_a_list_count(project):
    text = "Before creating a PR, you MUST:\n\n1. Run `make test` and ensure it passes.\n"
    text += "2. If it is a feature, run `make gen`.\n3. `make lint` (optional)\n"
    assert checks(project, text) == [RunFirst("make test", before="push", pull_request=True)]


@pytest.mark.parametrize(
    "text",
    [
        f"# A\n## Releasing\n{RULE}",
        f"# A\n## Frontend\n{RULE}",
        f"- If you have time:\n  - {RULE}",
        f"<!-- {RULE} -->\nHello\n",
        f"```markdown\n{RULE}```\n",
        "Before committing, run one of:\n- `make lint`\n- `make test`\n",
        "Before committing database changes:\n- `make lint`\n",
        "## Before committing\n```\nmake lint\n# or\nmake test\n```\n",
        "## Before committing\n```\ncd web\nmake lint\n```\n",
        "## Before committing\n```\n# From `web/`\nmake lint\n```\n",
        "## Before committing\n- `make lint` (Rust changes)\n- `make test` - for big work\n",
        "## Before committing\n- Docs touched? `make lint`\n- Update snapshots: `make gen`\n",
        "## Before committing\nCI runs `make test`, that is:\n- `make lint`\n",
        "## Pre-commit hooks\n- `make lint`\n",
        "When reviewing:\n- Never run `make gen`\n",
        "## Anti-patterns\n- Use `make test` instead of `make lint`\n",
    ],
)
def test_the_context_can_hold_a_line_back(project, text):
    assert checks(project, text) == []


def test_a_list_of_bans(project):
    assert checks(project, "**Never:**\n- Run `make gen`\n- Edit `api/gen/`\n") == [
        NeverRun("make gen"),
        NeverEdit(("api/gen/**",)),
    ]


def test_a_subject_is_the_path_that_its_list_gives_it(project):
    text = """**GraphQL**:
- Schema: `api/schema.graphqls`
- Run `make gen` after schema changes

**Swagger**:
- Annotations in `api/*.go`
- Run `make lint` after API changes
- Run `make test` after schema changes
"""
    assert checks(project, text) == [RunFirst("make gen", ("api/schema.graphqls",), "finish")]


@pytest.mark.parametrize(
    ("written", "glob"),
    [
        ("README.md", "/README.md"),
        ("./api/gen", "api/gen/**"),
        ("types.go", "api/gen/types.go"),
        ("api/*.go", "api/*.go"),
        (".snap", "*.snap"),
        ("routes.go", None),
        ("gone/", None),
        ("../README.md", None),
        ("**", None),
    ],
)
def test_a_path_becomes_a_glob_from_the_root_if_it_means_one_thing(project, written, glob):
    assert checks(project, f"Never edit `{written}`.") == ([NeverEdit((glob,))] if glob else [])


@pytest.mark.parametrize("command", ["make gone", "npm test", "./gone.sh", "python gone.py"])
def test_a_command_that_is_not_there_gets_no_check(project, command):
    text = f"- Run `{command}` before committing\n- Never run `{command}`\n"
    text += f"- Never edit `api/gen/`; run `{command}`\n"
    assert checks(project, text) == [NeverEdit(("api/gen/**",))]


def test_only_a_folder_can_be_added_to(project):
    text = "- When adding a file to `api/`, update `README.md`\n"
    text += "- When adding routes to `api/routes.go`, update `README.md`\n"
    assert checks(project, text) == [ChangeWith(("api/**",), ("/README.md",), "added")]


def test_a_subfolder_s_rules_keep_to_it(project):
    text = "- Run `npm test` before committing\n- Never run `make gen`\n"
    text += "- Never edit `routes.go`\n- Never edit `*.snap`\n- Never edit `api/gen/`\n"
    assert checks(project, text, "web/CLAUDE.md") == [
        RunFirst("npm test", ("web/**",)),
        NeverEdit(("web/routes.go",)),
        NeverEdit(("web/**/*.snap",)),
    ]


@pytest.mark.parametrize(
    ("glob", "expected"),
    [("api/*.go", [RunFirst("make lint", ("api/*.go",))]), ("gone/*", []), ("!", [])],
)
def test_a_rule_file_keeps_to_its_paths(project, glob, expected):
    text = f"---\npaths: ['{glob}']\n---\n- {RULE}- Never run `make gen`\n"
    assert checks(project, text, ".claude/rules/go.md") == expected


def test_imports_and_experts_count_but_not_a_file_that_never_loads(project):
    files = {
        "CLAUDE.md": "@docs/rules.md\n",
        "docs/rules.md": RULE,
        "AGENTS.md": "Run `make test` before committing.\n",
        ".claude/agents/experts/api/expertise.yaml": "practices:\n  - Never run `make gen`\n",
    }
    assert found(project, files) == [(2, NeverRun("make gen")), (1, LINT)]


def test_a_check_comes_once_at_its_clearest_line(project):
    project.commit("start", FILES | {"CLAUDE.md": f"Before committing:\n- `make lint`\n\n{RULE}"})
    [rule] = stated_rules(project.open())
    assert (rule.file, rule.line, rule.text) == (project.root / "CLAUDE.md", 4, RULE.strip())


def test_an_open_project_sees_edits_to_rules_and_to_tasks(project):
    project.commit("start", FILES | {"CLAUDE.md": RULE})
    opened = project.open()
    assert [rule.check for rule in stated_rules(opened)] == [LINT]
    project.write({"CLAUDE.md": RULE + RULE.replace("lint", "test"), "Makefile": "test:\n"})
    assert [rule.check for rule in stated_rules(opened)] == [TEST]
