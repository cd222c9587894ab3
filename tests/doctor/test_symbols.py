import pytest
from support.project import agent_text

POOL = "def open_pool():\n    pass\n"
ALIASES = '{\n  // short names\n  "compilerOptions": {"paths": {"@db/*": ["./src/db/*"]}}\n}\n'
SKILL = ".claude/skills/look/SKILL.md"


def found(project):
    stale = (f for f in project.json("doctor") if f["code"] in ("stale-symbol", "stale-tool"))
    return [(f["file"], f["line"], f["message"]) for f in stale]


def server(*tools):
    listed = "".join(f'tools.push({{\n  name: "{tool}",\n}});\n' for tool in tools)
    return {"server.ts": f'new McpServer("notes");\n{listed}'}


@pytest.mark.parametrize(
    ("path", "code", "name"),
    [
        ("a.py", "class Pool:\n    def drain_all(self):\n        pass\n", "drain_all"),
        ("a.py", "MAX_POOL_SIZE = 3\n", "MAX_POOL_SIZE"),
        ("a.ts", "export const PoolView: View = () => null;\n", "PoolView"),
        ("a.ts", "class A {\n  async drainAll(now: Date): Promise<void> {\n  }\n}\n", "drainAll"),
        ("a.go", "func (p *Pool) DrainAll() error {\n}\n", "DrainAll"),
        ("a.rs", "pub(crate) async fn drain_all<T>() {}\n", "drain_all"),
        ("a.rb", "class Pool::Drainer < Base\nend\n", "Pool::Drainer"),
        ("A.java", "class A {\n  public static void drainAll() {}\n}\n", "drainAll"),
    ],
)
def test_a_removed_definition_is_proof(project, path, code, name):
    project.commit("start", {path: code, "CLAUDE.md": f"- Use `{name}`\n"})
    sha = project.commit("remove", {path: f"// {name}\n"})
    assert found(project) == [("CLAUDE.md", 1, f"{name} was removed from {path} in {sha[:7]}")]


@pytest.mark.parametrize(
    ("before", "after", "text"),
    [
        ("from lib import open_pool\n", "", "Call `open_pool()`"),
        ("def f():\n    open_pool = 1\n", "", "Call `open_pool()`"),
        (POOL, "from lib import open_pool\n", "Call `open_pool()`"),
        ("class PoolView:\n    pass\n", "", "```ts\nlet a: PoolView;\n```"),
        (POOL, "", "Never call `open_pool()`"),
        (POOL, "", "```python\nopen_pool()\n```"),
        ("class PoolView:\n    pass\n", "", "```python\nclass PoolView: ...\nPoolView()\n```"),
    ],
)
def test_what_the_project_never_defined_or_still_uses_is_fine(project, before, after, text):
    project.commit("start", {"a.py": before, "CLAUDE.md": f"{text}\n"})
    project.commit("remove", {"a.py": f"{after}pass\n"})
    assert found(project) == []


def test_a_definition_is_followed_through_moves_to_its_end(project):
    project.commit("start", {"a.py": POOL, "CLAUDE.md": "- Call `open_pool()`\n"})
    project.commit("move", {"a.py": "pass\n", "b.py": POOL})
    project.commit("edit", {"b.py": f"import os\n{POOL}"})
    sha = project.commit("remove", {"b.py": "import os\n"})
    project.commit("go on", {"b.py": "import re\n"})
    assert found(project) == [("CLAUDE.md", 1, f"open_pool was removed from b.py in {sha[:7]}")]


def test_a_name_that_only_a_setting_still_has_is_fine(project):
    project.commit("start", {"a.py": "POOL_SIZE = 3\n", "CLAUDE.md": "- Set `POOL_SIZE`\n"})
    project.commit("configure", {"a.py": "pass\n", "config.toml": "POOL_SIZE = 3\n"})
    assert found(project) == []


def test_an_uncommitted_rename_counts(project):
    project.commit("start", {"a.py": POOL, "CLAUDE.md": "- Call `open_pool()`\n"})
    project.write({"a.py": POOL.replace("open", "make")})
    assert found(project) == [("CLAUDE.md", 1, "open_pool became make_pool in the working tree")]


def test_a_symbol_that_left_the_named_file_is_reported_and_left_to_a_person(project):
    text = "- Read `db/a.py` for `open_pool`\n- `db/a.py` is short. Call `open_pool`\n"
    project.commit("start", {"db/a.py": POOL, "CLAUDE.md": text})
    sha = project.commit("move", {"db/a.py": "pass\n", "db/b.py": POOL})
    truth = f"open_pool left db/a.py in {sha[:7]}, and is now in db/b.py"
    assert found(project) == [("CLAUDE.md", 1, truth)]
    project.run("doctor", "--fix")
    assert project.json("queue", "list") == []


def test_a_value_beside_an_mcp_server_is_no_tool(project):
    code = {"states.py": '"""For our MCP tools."""\n' + "\n" * 200 + 'BUSY = "in_progress"\n'}
    project.commit("start", server("list") | code | {"CLAUDE.md": "MCP calls say in_progress\n"})
    project.commit("remove", {"states.py": None})
    assert found(project) == []


def test_a_tool_is_found_in_grants_and_mentions_with_or_without_its_server(project):
    head = "---\nname: look\ndescription: Looks\nallowed-tools: mcp__notes__find_note\n---\n"
    body = "Start with find_note.\n\nExample:\n```\nmcp__notes__find_note(text)\n```\n"
    other = agent_text("a", tools="mcp__wiki__find_note") + "Call `find_note`.\n"
    texts = {SKILL: head + body, ".claude/agents/a.md": other}
    project.commit("start", server("find_note", "list") | texts)
    project.commit("drop", server("list") | {"log.ts": "if (tool === 'find_note') count();\n"})
    assert [place[:2] for place in found(project)] == [(SKILL, 4), (SKILL, 6), (SKILL, 10)]


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        ("app/src/db/pool.ts", "app/src/db/links.ts", 'import { x } from "@db/pool.js";'),
        ("src/shop/pool.py", "src/shop/links.py", "from shop.pool import x"),
    ],
)
def test_an_import_follows_its_module(project, old, new, line):
    text = f"Example:\n```\n{line}\nimport {{ y }} from '@db/yours';\n```\n"
    project.commit("start", {old: "x = 1\n", "app/tsconfig.json": ALIASES, "CLAUDE.md": text})
    project.commit("move", {old: None, new: "x = 1\n"})
    project.run("doctor", "--fix")
    project.run("queue", "accept", "--all")
    assert project.read("CLAUDE.md") == text.replace("pool", "links")


@pytest.mark.parametrize(("index", "is_false"), [("", True), ('export * from "./b";\n', False)])
def test_an_import_of_a_name_from_the_wrong_module_is_a_near_miss(project, index, is_false):
    text = '```ts\nimport {\n  one as two,\n  open,\n  madeUp,\n} from "@db/a";\n```\n'
    code = {"src/db/a.ts": f"export const one = 1;\n{index}", "src/db/b.ts": "function open() {}\n"}
    project.commit("start", code | {"tsconfig.json": ALIASES, "CLAUDE.md": text})
    miss = ("CLAUDE.md", 4, "src/db/a.ts has no open; it is in src/db/b.ts")
    assert found(project) == [miss] * is_false


def test_a_missing_blob_proves_nothing_and_hides_nothing_else(project):
    files = {"a.py": POOL, "b.py": "def drain_all():\n    pass\n"}
    project.commit("start", files | {"CLAUDE.md": "- Call `open_pool`\n- Call `drain_all`\n"})
    blob = project.git("rev-parse", "HEAD:a.py").strip()
    project.commit("remove", {"a.py": "pass\n", "b.py": "pass\n"})
    (project.root / ".git/objects" / blob[:2] / blob[2:]).unlink()
    assert [line for _, line, _ in found(project)] == [2]
