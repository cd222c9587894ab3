"""What the curator and the guard make of comments, generated blocks, headings and line ends."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from support.experts import COMMAND, EMBEDDED, EXPERT, TEMPLATE, accept, entries, entry_id, propose

from garden_tui.errors import Refusal
from garden_tui.experts.curator import curate
from garden_tui.experts.curator.desk import new_desk
from garden_tui.experts.formats.markdown_reader import read_instructions
from garden_tui.experts.teams import adoption, table
from garden_tui.queue.delta import Delta
from garden_tui.queue.details import Evidence

NAME = "CLAUDE.md"
EVIDENCE = [{"note": "no longer so"}]
GENERATED = "<!-- BEGIN:tool -->\n## Tool\n\n- sealed\n<!-- END:tool -->"
BLOCKS = [
    *("## Style", "Style\n-----", "### @", "@\n===", "<h2>@</h2>\n", "\n***", "\n[ref]: /url\n"),
    *("- @", "* @", "1. @\n2. @", "- @\n  - @", "@", "> @", "```\n@\n```", "\n    @"),
    *("\n| @ | @ |\n| - | - |\n| @ | @ |\n", "[@][ref]", "- @ <!-- sealed -->"),
    *("<!-- sealed -->", "<!--\n## Style\n\n- sealed\n-->", "- @\n  <!-- sealed -->", GENERATED),
    "<!-- list:start -->\n- sealed\n<!-- list:end -->",
]
PAGES = st.lists(st.tuples(st.sampled_from(BLOCKS), st.sampled_from(["\n", "\n\n"])), max_size=8)


def rendering(text):
    """Each word as markdown-it shows it, with the elements around it, and each comment."""
    found, around = [], []
    for token in MarkdownIt("commonmark").enable("table").parse(text):
        if token.nesting and token.tag != "p":  # a list's items gain `p` with any blank line
            around = [*around, token.tag] if token.nesting > 0 else around[:-1]
        for part in token.children or [token]:
            kind = "comment" if part.content.lstrip().startswith("<!--") else part.type
            place = [] if kind == "comment" else around
            found += [(word, kind, *place) for word in re.findall(r"\[?w\d+|sealed", part.content)]
    return found


def curated(project, text, delta):
    project.write({NAME: text})
    desk = new_desk(project.open())
    curate(desk, delta)
    return desk.draft.read(project.root / NAME)


@settings(max_examples=100)
@given(page=PAGES, end=st.sampled_from(["\n", "\r\n", "\r"]))
def test_after_an_add_or_a_retire_everything_else_renders_the_same(project, page, end):
    numbers = iter(range(100))
    text = re.sub("@", lambda _: f"w{next(numbers)}", "## Style\n" + "".join(map("".join, page)))
    text = text.replace("\n", end)
    before = rendering(text)

    added = curated(project, text, Delta("add", "test", "key", "New w999", "", NAME, "Style"))
    assert [word for word in rendering(added) if word[0] != "w999"] == before
    assert ("w999", "text") in [word[:2] for word in rendering(added)]
    assert set(re.findall(r"\r\n?|\n", added)) == {end}
    assert added.count(GENERATED.replace("\n", end)) == text.count(GENERATED.replace("\n", end))

    for entry in read_instructions(project.root / NAME, text).entries:
        assert "sealed" not in entry.text
        own = {lead + word for word in re.findall(r"w\d+", entry.text) for lead in ("", "[")}
        delta = Delta(
            "retire", "test", "key", "", "", NAME, entries=(entry.id,), evidence=(Evidence("gone"),)
        )
        try:
            after = rendering(curated(project, text, delta))
        except Refusal:
            assert "| - |" in entry.text or "    " in text or "2." in text
            continue
        assert [w for w in after if w[0] not in own] == [w for w in before if w[0] not in own]
        assert not any(word[0] in own for word in after)


@pytest.mark.parametrize("kind", ["retire", "update", "merge"])
@pytest.mark.parametrize(
    "comment", ["\n<!-- Ask Ops -->", "\n  <!-- Ask Ops -->", " <!-- Ask Ops -->"]
)
def test_a_comment_outlasts_its_neighbour(project, kind, comment):
    project.commit("start", {NAME: f"## Style\n\n- Sort imports\n- Use tabs{comment}\n"})
    tabs, imports = (entry_id(project, words, NAME) for words in ("tabs", "imports"))
    named = {"entries": [imports, tabs]} if kind == "merge" else {"entry": tabs}

    accept(project, "Use spaces", kind=kind, domain=NAME, evidence=EVIDENCE, **named)

    assert "tabs" not in project.read(NAME)
    assert project.read(NAME).count("<!-- Ask Ops -->") == 1


@pytest.mark.parametrize(
    "heading",
    [
        *("Safety\n------", "Safety\n======", "# Safety", "   ## Safety ##", "<h2>Safety</h2>"),
        *("## **Workflow**", "## Workflow {#flow}", "## [Workflow](#top)", "#### Workflow"),
        *("## Workflow <!-- omit in toc -->", "> ## Safety", "- ## Safety"),
    ],
)
def test_every_form_of_heading_protects(project, heading):
    margin = {">": "> ", "-": "  "}.get(heading[0], "")
    section = f"\n{heading}\n{margin}- Never drop a table\n"
    command = EMBEDDED.replace("\n## Workflow\n\n1.", f"{section}\n## Workflow\n\n1.")
    project.commit("start", {NAME: f"# Shop\n{section}", COMMAND: command})

    id = entry_id(project, "Never drop", NAME)
    fields = {"kind": "retire", "domain": NAME, "entry": id, "evidence": EVIDENCE}
    assert "is protected" in propose(project, "", status=1, **fields)
    project.write({COMMAND: command.replace("Never drop", "Do drop")})
    assert [finding["code"] for finding in project.json("guard", status=1)] == ["protected-edit"]


def test_a_title_that_only_mentions_safety_protects_nothing(project):
    project.commit("start", {NAME: "# Safety Scanner\n\n## Style\n\n- Use tabs\n"})
    assert [entry["mutability"] for entry in entries(project, NAME)] == ["mutable"]


def test_the_teams_writers_stay_out_of_generated_blocks_and_comments():
    theirs = "<!-- BEGIN x -->\n## Update expertise\n\n| Expert |\n| - |\n| a |\n<!-- END x -->\n"
    for text in (theirs, "<!--\n## Update expertise\n\n| Expert |\n| - |\n| a |\n-->\n"):
        assert adoption.adopt(text, "db").startswith(text)
        assert table.with_rows(text, [table.ExpertRow("db", "Data", "db/", "")]).startswith(text)


def test_a_generated_block_is_not_converted(project):
    block = "<!-- BEGIN x -->\n- Theirs\n<!-- END x -->\n\n### Schema"
    project.commit("start", {COMMAND: EMBEDDED.replace("### Schema", block)})
    assert "generated block" in project.run("experts", "convert", "db", status=1).stderr


def test_a_comment_that_is_never_closed_takes_no_lesson(project):
    project.commit("start", {NAME: "# Shop\n\n<!-- to do\n"})
    assert "never closed" in propose(project, "Sort imports", status=1, domain=NAME)


def test_markdown_in_another_encoding_is_unreadable(project):
    (project.root / NAME).write_bytes("## Style\r\r- Café\r".encode("latin-1"))
    assert project.json("experts", "show", NAME)["valid"] is False
    (finding,) = project.json("doctor", status=1)
    assert (finding["code"], finding["line"]) == ("unreadable", 3)


def test_yaml_with_cr_line_ends_is_edited_as_with_lf(project):
    results = []
    for end in ("\n", "\r"):
        project.write({EXPERT: TEMPLATE.replace("\n", end)})
        accept(project, "Keep migrations small")
        results.append(project.read(EXPERT))
        project.run("undo")
        assert project.read(EXPERT) == TEMPLATE.replace("\n", end)
    assert results[1] == results[0].replace("\n", "\r")


@pytest.mark.parametrize(
    ("parts", "expected"),
    [([range(3)], ["removed-entry"]), ([range(16)], []), ([range(3), range(3, 20)], [])],
)
def test_the_guard_tells_a_gutted_entry_from_a_trimmed_or_split_one(project, parts, expected):
    def text(parts):
        steps = ("".join(f"      Step {n} checks part p{n}.\n" for n in part) for part in parts)
        named = (f"  ship{i}:\n    date: 2025-01-01\n    how: |\n{s}" for i, s in enumerate(steps))
        return "key_operations:\n" + "".join(named)

    project.commit("start", {EXPERT: text([range(20)])})
    project.write({EXPERT: text(parts)})
    assert [f["code"] for f in project.json("guard", status=len(expected))] == expected
