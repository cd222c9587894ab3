import pytest
from support.experts import EXPERT, TEMPLATE
from support.project import agent_text

CODE = {"db/schema.sql": "create table t;\n", "db/pool.py": "def open_pool():\n    pass\n"}


def stale(project):
    found = project.json("doctor")
    return [(f["code"], f["file"], f["line"], f["subject"]) for f in found]


def fix(project, left=0):
    project.run("doctor", "--fix")
    items = project.json("queue", "list")
    project.run("queue", "accept", "--all")
    assert len(project.json("doctor")) == left
    assert project.json("guard") == []
    return items


def test_a_move_is_one_item_that_follows_it_everywhere(project):
    project.commit(
        "start", {**CODE, EXPERT: TEMPLATE, "CLAUDE.md": "See `pool.py` and db/pool.py:12.\n"}
    )
    project.git("mv", "db/pool.py", "db/links.py")
    sha = project.commit("rename")

    assert [place[1:3] for place in stale(project)] == [(EXPERT, 9), ("CLAUDE.md", 1)]
    (item,) = fix(project)

    assert (item["kind"], item["evidence"][0]["commit"]) == ("update", sha)
    assert project.read(EXPERT) == TEMPLATE.replace("pool.py", "links.py")
    assert project.read("CLAUDE.md") == "See `links.py` and db/links.py:12.\n"


def test_a_moved_folder_is_one_cause(project):
    project.commit("start", {**CODE, EXPERT: TEMPLATE, "CLAUDE.md": "- Tables live in db/\n"})
    project.git("mv", "db", "store")
    project.commit("rename")
    assert len(fix(project)) == 1
    assert project.read(EXPERT) == TEMPLATE.replace("db/", "store/")
    assert project.read("CLAUDE.md") == "- Tables live in store/\n"


def test_a_removal_retires_what_is_about_it_and_lists_what_says_more(project):
    notes = "- Always start with db/pool.py\n- Compare `db/pool.py` with db/schema.sql\n"
    project.commit("start", {**CODE, EXPERT: TEMPLATE, "CLAUDE.md": notes})
    project.commit("remove", {"db/pool.py": None})

    (item,) = fix(project, left=2)

    assert item["kind"] == "retire"
    assert item["notes"] == ["Not mended in CLAUDE.md:1, 2: it needs a person's wording"]
    assert project.read(EXPERT) == TEMPLATE.replace(
        "    - path: db/pool.py\n      purpose: Connections\n", ""
    )
    assert project.read("CLAUDE.md") == notes


@pytest.mark.parametrize(
    "text",
    [
        "notes:\n  - db/pool.py was replaced by a library\n",
        "notes:\n  - Name modules briefly, e.g. db/pool.py\n",
        "notes:\n  naming:\n    examples:\n      - db/pool.py\n",
        "notes:\n  - Connect in db/schema.sql, NOT `db/pool.py`\n",
        "notes:\n  - Keep secrets in local.json\n",
        "notes:\n  - Edit path/to/file.py, or see https://example.com/db/pool.py\n",
    ],
)
def test_the_past_examples_and_ignored_files_are_not_stale(project, text):
    project.commit("start", {**CODE, "local.json": "{}", EXPERT: text})
    project.commit("remove", {"db/pool.py": None, "local.json": None, ".gitignore": "local.json\n"})
    assert stale(project) == []


def test_a_protected_line_is_reported_and_never_changed(project):
    project.commit("start", {**CODE, EXPERT: "safety:\n  - Ask before editing db/pool.py\n"})
    project.commit("remove", {"db/pool.py": None})
    assert stale(project) == [("stale-path", EXPERT, 2, "db/pool.py")]
    project.run("doctor", "--fix")
    assert project.json("queue", "list") == []


def test_a_renamed_symbol_is_followed_although_a_comment_still_has_it(project):
    project.commit("start", {**CODE, "CLAUDE.md": "- Call `open_pool()`, and `os_getenv`\n"})
    project.commit("rename", {"db/pool.py": "def connect():\n    pass\n# open_pool\n"})
    assert stale(project) == [("stale-symbol", "CLAUDE.md", 1, "open_pool")]
    fix(project)
    assert project.read("CLAUDE.md") == "- Call `connect()`, and `os_getenv`\n"


@pytest.mark.parametrize("is_committed", [True, False])
def test_a_symbol_that_was_gone_before_it_was_cited_is_stale(project, is_committed):
    project.commit("start", CODE)
    project.commit("remove", {"db/pool.py": "pass\n"})
    project.write({"CLAUDE.md": "- Call `open_pool()`\n"})
    if is_committed:
        project.commit("explain")
    assert stale(project) == [("stale-symbol", "CLAUDE.md", 1, "open_pool")]


def test_a_dropped_tool_of_the_projects_own_server_is_taken_from_every_grant(project):
    def server(*names):
        return {"server.ts": "".join(f'tools.push({{\n  name: "{n}",\n}});\n' for n in names)}

    grants = {
        "a": "Read, mcp__srv__find_code, mcp__srv__list",
        "b": "\n  - mcp__srv__find_code\n  - Read",
        "c": "[mcp__github__find_code]",
        "d": "mcp__srv__find_code",
    }
    agents = {f".claude/agents/{n}.md": agent_text(n, tools=tools) for n, tools in grants.items()}
    project.commit("start", {**server("find_code", "list"), **agents})
    project.commit("drop", {"server.ts": server("list")["server.ts"] + "// find_code\n"})

    assert [(code, file[-4]) for code, file, *_ in stale(project)] == [
        ("stale-tool", n) for n in "abd"
    ]
    project.run("doctor", "--fix")
    (item,) = project.json("queue", "list")
    project.run("queue", "accept", item["id"])

    tools = {agent["name"]: agent["tools"] for agent in project.json("agents", "list")}
    assert (tools["a"], tools["b"]) == (["Read", "mcp__srv__list"], ["Read"])
    assert tools["d"] == ["mcp__srv__find_code"], "an empty list would grant every tool"
    assert "would grant all" in item["notes"][0]


def test_a_server_is_the_projects_own_if_its_code_names_it(project):
    server = 'app = FastMCP("notes")\n'
    tool = "\n@app.tool()\ndef find_note(text):\n    pass\n"
    agent = agent_text("a", tools="Read, mcp__notes__find_note")
    project.commit("start", {"main.py": server + tool, ".claude/agents/a.md": agent})
    assert stale(project) == []
    project.commit("drop", {"main.py": server})
    assert stale(project) == [("stale-tool", ".claude/agents/a.md", 4, "mcp__notes__find_note")]
