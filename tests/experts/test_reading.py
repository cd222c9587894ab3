import pytest
from support.experts import COMMAND, EMBEDDED, EXPERT, SAVED_AS, TEMPLATE, entries


def test_every_layout_is_found_and_namesakes_are_kept_apart(project):
    beside = ".claude/commands/experts"
    project.write(
        {
            EXPERT: TEMPLATE,
            f"{beside}/db/expertise.yaml": "version: 2\nguidelines:\n- Flush lists count\n",
            f"{beside}/Next.js/expertise.yaml": "",
            COMMAND.replace("db-expert", "ux-expert"): EMBEDDED,
            f"{beside}/plain/plan.md": "Keep the `## Expertise` current.\n",
            "CLAUDE.md": "Be brief.\n",
            ".claude/rules/api/style.md": "---\npaths: [api]\n---\n- Use nouns\n",
        }
    )
    (project.root / "AGENTS.md").symlink_to("CLAUDE.md")

    found = [(e["domain"], e["kind"], e["entry_count"]) for e in project.json("experts", "list")]

    assert found == [
        ("commands/experts/db", "yaml", 2),
        ("db", "yaml", 7),
        ("Next.js", "yaml", 0),
        ("ux", "embedded", 4),
        ("CLAUDE.md", "instructions", 1),
        ("rules/api/style.md", "instructions", 1),
    ]


@pytest.mark.parametrize("saved_as", SAVED_AS)
def test_entries_have_their_lines_dates_and_mutability(project, saved_as):
    project.write({EXPERT: SAVED_AS[saved_as](TEMPLATE)})

    found = [(e["line"], e["end_line"], e["date"], e["mutability"]) for e in entries(project)]

    assert found == [
        (3, 3, None, "stable"),
        (7, 8, None, "stable"),
        (9, 10, None, "stable"),
        (13, 15, None, "stable"),
        (18, 19, "2025-01-01", "immutable"),
        (24, 26, "2025-02-02", "mutable"),
        (29, 31, "2025-03-03", "mutable"),
    ]


def test_entries_show_as_typed_even_in_invalid_yaml(project):
    typed = ["Fixed in #163", "Use outputs (delay: 0) for speed", '"No column" errors: see below']
    project.write({EXPERT: "notes:\n" + "".join(f"  - {text}\n" for text in typed)})

    expert = project.json("experts", "show", "db")

    assert [entry["text"] for entry in expert["entries"]] == typed
    assert [(p["code"], p["line"]) for p in expert["problems"]] == [
        ("invalid-yaml", 4),
        ("cut-value", 2),
    ]


def test_a_heading_inside_a_fence_is_no_section(project):
    project.write({COMMAND: EMBEDDED})
    assert [(e["section"], e["mutability"]) for e in entries(project)] == [
        ("Queries", "mutable"),
        ("Schema", "mutable"),
        ("Workflow", "stable"),
        ("Report", "stable"),
    ]


@pytest.mark.parametrize(
    ("name", "mutability"),
    [
        ("Safety Rules", "immutable"),
        ("type_safety", "mutable"),
        ("git_workflow", "mutable"),
        ("workflow", "stable"),
    ],
)
def test_a_sections_name_decides_who_may_change_it(project, name, mutability):
    project.write({EXPERT: f"{name}:\n  - One\n"})
    assert entries(project)[0]["mutability"] == mutability


def test_ask_ranks_entries_and_takes_any_text_as_words(project):
    project.write(
        {EXPERT: TEMPLATE, "CLAUDE.md": "- Call escapeSearchTerm on input\n- 先运行测试\n"}
    )

    def best(question, *options):
        return [(a["file"], a["line"]) for a in project.json("ask", question, *options)][:1]

    assert best("why is the file locked while vacuuming?") == [(EXPERT, 29)]
    assert best('escape a "term" NEAR( * -') == [("CLAUDE.md", 1)]
    assert best("测试") == [("CLAUDE.md", 2)]
    assert best("escape", "--domain", "db") == best("???") == []
    assert best("Could someone tell me the right way to escape things?") == [("CLAUDE.md", 1)]
    assert best("How do I escape from Kubernetes ingress?") == []
    said = project.run("ask", "Which file has the Okta secret?").stdout
    assert said == "Nothing is known about that. No entry mentions: okta, secret\n"
