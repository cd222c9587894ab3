import pytest
from support.project import agent_text

CODE = {
    name: f"the text of {name}\n" * 5
    for name in ("db/pool.py", "db/schema.sql", "web/src/known_models.ts", "docs/set-up.md")
}
SKILL = "---\nname: ship\ndescription: Ships\n---\n"


def stale(project):
    return [f for f in project.json("doctor") if f["code"] == "stale-path"]


def messages(project):
    return [f["message"] for f in stale(project)]


def test_a_line_that_names_the_new_name_too_is_not_stale(project):
    project.commit("start", {**CODE, "CLAUDE.md": "Read db/pool.py, db/link.py\nSee db/pool.py\n"})
    project.git("mv", "db/pool.py", "db/link.py")
    project.commit("rename", {})
    assert [f["line"] for f in stale(project)] == [2]


def test_every_kind_of_file_that_claude_reads_is_checked(project):
    line = "Read db/pool.py\n"
    read = {
        "CLAUDE.md": "@notes.md\n",
        "notes.md": line,
        "web/AGENTS.md": line,
        ".claude/rules/db.md": line,
        ".claude/commands/go.md": line,
        ".claude/agents/rev.md": agent_text("rev") + line,
        ".claude/agent-memory/rev/MEMORY.md": line,
        ".agents/skills/ship/SKILL.md": SKILL + line,
        ".agents/skills/ship/references/db.md": line,
    }
    project.commit("start", {**CODE, **read, "README.md": line})
    project.commit("remove", {"db/pool.py": None})
    assert {f["file"] for f in stale(project)} == read.keys() - {"CLAUDE.md"}


@pytest.mark.parametrize(
    ("text", "is_stale"),
    [
        ("Name it briefly, e.g.\n`db/pool.py`.", False),
        ("Name it briefly (e.g. `a.py`) and list it in `db/pool.py`.", True),
        ("It was slow. Connect in `db/pool.py`.", True),
        ("Never import\n`a.py` or `db/pool.py`.", False),
        ("- Never guess\n- Read `db/pool.py`", True),
        ("Do not guess: read `db/pool.py`.", True),
        ("Save the result to `db/pool.py`.", False),
        ("When in doubt, flag it in `db/pool.py`.", False),
        ("```sh\ngenerate > db/pool.py\n```", False),
        ("```sh\ncat db/pool.py\n```", True),
        ("If `db/pool.py` exists, read it.", False),
        ("Read `<project>/db/pool.py` or `~/db/pool.py`.", False),
        ("Read **db/pool.py** or `$CLAUDE_PROJECT_DIR/db/pool.py`.", True),
        ("| Before | After |\n|-|-|\n| `db/pool.py` | none |", False),
        ("## Examples\n\nRead `db/pool.py`.", False),
        ("Lint `db/*.py`.", True),
        ("Lint `db/*.{py,sql}`.", False),
    ],
)
def test_a_cue_covers_its_clause(project, text, is_stale):
    project.commit("start", {**CODE, "CLAUDE.md": f"{text}\n"})
    project.commit("remove", {"db/pool.py": None})
    assert bool(stale(project)) == is_stale


def test_a_path_counts_from_the_skill_and_the_package(project):
    files = {
        ".claude/skills/ship/SKILL.md": SKILL,
        ".claude/skills/ship/guides/a.md": "Read `guides/b.md`.\n",
        ".claude/skills/ship/guides/b.md": "b\n",
        "web/CLAUDE.md": "See `src/known_models.ts`.\n",
        "src/known_models.ts": "other\n",
    }
    project.commit("start", {**CODE, **files})
    project.commit("remove", {"src/known_models.ts": None})
    assert stale(project) == []
    project.commit(
        "more", {".claude/skills/ship/guides/b.md": None, "web/src/known_models.ts": None}
    )
    assert [f["subject"] for f in stale(project)] == ["guides/b.md", "src/known_models.ts"]


def test_a_file_rewritten_as_its_folder_moved_is_followed_through_a_second_move(project):
    project.commit("start", {**CODE, "db/a.sql": "a\n", "CLAUDE.md": "See db/pool.py\n"})
    project.git("mv", "db", "store")
    sha = project.commit("move", {"store/pool.py": "nothing alike\n"})
    project.git("mv", "store", "data")
    project.commit("move again")
    assert messages(project) == [f"db/pool.py became data/pool.py in {sha[:7]}"]


def test_a_move_counts_before_it_is_committed(project):
    project.commit("start", {**CODE, "CLAUDE.md": "See db/pool.py\n"})
    project.git("mv", "db/pool.py", "db/links.py")
    assert messages(project) == ["db/pool.py became db/links.py in the working tree"]


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("`web/src/Known_Models.ts`", "web/src/known_models.ts"),
        ("`web/src/known-models.ts`", "web/src/known_models.ts"),
        ("[set-up](set-up.md)", "docs/set-up.md"),
        ("[set-up](docs/set-up.md#nowhere)", "#nowhere"),
        ("[tests](docs/testing.md)", "leads nowhere"),
        ("`web/src/known_model.ts`, `db/tool.py` or `db/new_table.sql`", ""),
        ("[set-up](docs/set-up.md#1-first-steps), [site](/guide/start), `[a](docs/a.md)`", ""),
    ],
)
def test_what_never_existed_counts_as_a_near_miss_or_a_link(project, text, meant):
    project.commit("start", {**CODE, "docs/set-up.md": "# 1. First steps\n", "CLAUDE.md": text})
    assert [meant in message for message in messages(project)] == ([True] if meant else [])


def test_a_link_is_mended_from_its_own_folder(project):
    project.commit("start", {**CODE, "web/CLAUDE.md": "Read [this](../docs/set-up.md).\n"})
    project.git("mv", "docs", "web/manual")
    project.commit("move")
    project.run("doctor", "--fix")
    project.run("queue", "accept", "--all")
    assert project.read("web/CLAUDE.md") == "Read [this](manual/set-up.md).\n"


def test_a_rule_keeps_its_last_glob(project):
    rule = "---\npaths:\n  - db/**/*.py\n---\n- Close what you open\n"
    project.commit("start", {**CODE, ".claude/rules/db.md": rule})
    project.commit("remove", {"db/pool.py": None, "db/schema.sql": None})
    project.run("doctor", "--fix")
    assert project.json("queue", "list") == []
    assert [f["subject"] for f in stale(project)] == ["db/"]


def test_a_file_committed_by_mistake_was_not_what_the_text_meant(project):
    project.commit("start", {**CODE, "CLAUDE.md": "Notes are in `notes/shared/`.\n"})
    project.commit("oops", {"notes/shared/a.md": "a\n"})
    project.commit("undo", {"notes/shared/a.md": None})
    assert stale(project) == []


def test_an_agent_whose_expertise_is_gone_is_an_error(project):
    expertise = ".claude/agents/experts/db/expertise.yaml"
    agent = agent_text("db") + f"Read {expertise} first.\n"
    project.commit("start", {expertise: "notes: []\n", ".claude/agents/db.md": agent})
    project.commit("remove", {expertise: None})
    found = project.json("doctor", status=1)
    assert [(f["severity"], f["subject"]) for f in found] == [("error", expertise)]


def test_an_agent_that_is_linked_in_from_the_source_code_speaks_of_other_projects(project):
    agent = "---\nname: {}\ndescription: Helps\n---\nRead `lib/old.py`.\n"
    project.commit(
        "start",
        {
            "lib/old.py": "A = 1\n",
            "lib/other.py": "B = 1\n",
            "src/agents/shipped.md": agent.format("shipped"),
            "agents/ours.md": agent.format("ours"),
            "CLAUDE.md": "## Previous achievements\n\nWe sped up `lib/old.py`.\n",
        },
    )
    (project.root / ".claude/agents").mkdir(parents=True)
    (project.root / ".claude/agents/shipped.md").symlink_to("../../src/agents/shipped.md")
    (project.root / ".claude/agents/ours.md").symlink_to("../../agents/ours.md")
    project.git("mv", "lib/old.py", "lib/new.py")
    project.commit("rename")

    found = [f["file"] for f in project.json("doctor") if f["code"] == "stale-path"]

    assert found == ["agents/ours.md"]


@pytest.mark.parametrize(
    ("text", "is_stale"),
    [
        ("Pages go in `docs/`.", True),
        ("Start the branch with `fix/` or `docs/`.", False),
        ("Read `docs/set-up.md` on your branch.", True),
        ("Read `manual/set-up.md`; calling it `docs/set-up.md` breaks the site.", False),
        ("Look in:\n\n1. `manual/set-up.md`\n2. `docs/set-up.md`", False),
    ],
)
def test_a_line_may_show_that_it_means_no_old_path(project, text, is_stale):
    project.commit("start", {**CODE, "CLAUDE.md": f"{text}\n"})
    project.git("mv", "docs", "manual")
    project.commit("move")
    assert bool(stale(project)) == is_stale


@pytest.mark.parametrize(("rounds", "is_stale"), [(1, True), (3, False)])
def test_a_folder_for_work_in_hand_may_be_empty(project, rounds, is_stale):
    project.commit("start", {**CODE, "work/specs/0.md": "0", "CLAUDE.md": "See `work/specs/`.\n"})
    for number in range(rounds):
        project.commit("plan", {f"work/specs/{number}.md": f"plan {number}\n"})
        project.commit("done", {f"work/specs/{number}.md": None})
    assert bool(stale(project)) == is_stale


def test_a_folder_is_followed_though_git_saw_no_rename(project):
    pages = ("page.tsx", "list.tsx")
    project.commit("start", {f"app/mail/{n}": n for n in pages} | {"CLAUDE.md": "`app/mail/`\n"})
    rewritten = {f"app/user/mail/{name}": f"all new {name}\n" * 9 for name in pages}
    project.commit("move", {f"app/mail/{name}": None for name in pages} | rewritten)
    assert [m.partition(" in ")[0] for m in messages(project)] == [
        "app/mail/ became app/user/mail/"
    ]


@pytest.mark.parametrize(
    ("page", "text", "is_stale"),
    [
        ("SKILL.md", "Read `DESIGN.md`.", False),
        ("SKILL.md", "Read [it](DESIGN.md).", True),
        ("SKILL.md", "Read `pool.py`.", True),
        ("SKILL.md", "```sh\n# look\ncat db/pool.py\n```", True),
        ("SKILL.md", "```markdown\n- See `db/pool.py`\n```", False),
        ("SKILL.md", "```\n## Findings\n- db/pool.py leaks\n```", False),
        ("guide.md", "Read `db/pool.py`.", True),
        ("MORE_EXAMPLES.md", "Read `db/pool.py`.", False),
    ],
)
def test_a_skill_may_only_borrow_a_name(project, page, text, is_stale):
    skill = {".claude/skills/ship/SKILL.md": SKILL, f".claude/skills/ship/{page}": SKILL + text}
    project.commit("start", {**CODE, "DESIGN.md": "plans\n", **skill})
    project.commit("remove", {"db/pool.py": None, "DESIGN.md": None})
    assert bool(stale(project)) == is_stale


@pytest.mark.parametrize(
    ("lock", "is_stale"),
    [('{"skills": {"ship": {}}}', False), ('{"skills": {"shi": {}}}', True), ("{", True)],
)
def test_a_skill_from_another_repository_is_left_out(project, lock, is_stale):
    skill = {".agents/skills/ship/SKILL.md": SKILL + "Read `db/pool.py`.\n"}
    project.commit("start", {**CODE, **skill, "skills-lock.json": lock})
    project.commit("remove", {"db/pool.py": None})
    assert bool(stale(project)) == is_stale


@pytest.mark.parametrize(
    ("file", "is_stale"), [("CLAUDE.md", True), (".claude/commands/a.md", False)]
)
def test_a_layout_that_a_skill_brought_later_is_a_sample(project, file, is_stale):
    project.commit("start", CODE)
    project.commit("remove", {"db/pool.py": None})
    project.commit("describe", {file: "```\ndb/\n├── pool.py\n└── schema.sql\n```\n"})
    assert bool(stale(project)) == is_stale


@pytest.mark.parametrize(
    ("new", "mended"), [("src/models.ts", "src/models.ts"), ("old/models.ts", "web/old/models.ts")]
)
def test_a_short_path_stays_short_only_while_it_starts_alike(project, new, mended):
    project.commit("start", {**CODE, "CLAUDE.md": "See `src/known_models.ts`.\n"})
    text = CODE["web/src/known_models.ts"]
    project.commit("move", {"web/src/known_models.ts": None, f"web/{new}": text})
    assert [m.split()[2] for m in messages(project)] == [mended]
