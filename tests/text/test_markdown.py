import pytest
from hypothesis import given
from hypothesis import strategies as st

from garden_tui.text import markdown


def passages(text):
    page = markdown.parse(text)
    return ["\n".join(page.lines[p.start : p.stop]) for p in page.passages(0, len(page.lines))]


@pytest.mark.parametrize(
    "expected",
    [
        ["- One\n  - nested\n\n  more\n", "- Two"],
        ["1. One\n  - barely indented", "2. Two"],
        ["Run:\n\n```\n# no heading\n\n- no item\n```\n", "Then stop."],
        ["| a | b |\n| - | - |", "| 1 | 2 |", "| 3 | 4 |"],
    ],
)
def test_a_passage_is_an_item_row_or_paragraph_with_what_continues_it(expected):
    assert passages("\n".join(expected)) == [text.rstrip("\n") for text in expected]


@pytest.mark.parametrize(
    "around",
    [
        "<rules>\n{}\n</rules>",
        "[name]: https://example.com\n{}\n[//]: # (a comment)",
        "<!--\n## Old\n\n- Out\n-->\n{}\n<!-- a comment -->",
        "<!-- start with the tests -->\n{}\n<!-- end to end tests come later -->",
        "<!-- MANUAL ADDITIONS START -->\n{}\n<!-- MANUAL ADDITIONS END -->",
        "<!-- prettier-ignore-start -->\n{}\n<!-- prettier-ignore-end -->",
        "<!-- BEGIN a -->\n{}\n<!-- END b -->",
    ],
)
def test_markup_and_comments_are_no_passages_and_hide_none(around):
    assert passages(around.format("- One")) == ["- One"]


@pytest.mark.parametrize(
    ("begin", "end"),
    [
        ("<!-- BEGIN:agent-rules -->", "<!-- END:agent-rules -->"),
        ("<!-- BEGIN TRACKER v:1 hash:d4f9 -->", "<!-- END TRACKER -->"),
        ("<!-- BEGIN_TF_DOCS -->", "<!-- END_TF_DOCS -->"),
        ("<!-- PEOPLE:START - Do not remove this section -->", "<!-- PEOPLE:END -->"),
        ("<!-- build configuration start-->", "<!-- build configuration end-->"),
        ("<!-- toc -->", "<!-- tocstop -->"),
        ("<!-- usage -->", "<!-- /usage -->"),
        ("<!-- [[[cog\nprint(1)\n]]] -->", "<!-- [[[end]]] -->"),
        ("[//]: # (BEGIN list)", "[//]: # (END list)"),
    ],
)
def test_a_generated_block_holds_no_passages(begin, end):
    text = f"- One\n{begin}\n<!-- a note -->\n## Theirs\n- Generated\n{end}\n- Two"
    assert passages(text) == ["- One", "- Two"]


def test_a_marker_in_code_is_only_text():
    text = "- `<!-- BEGIN a -->`\n- One\n- `<!-- END a -->`\n```\n<!-- b -->\n```"
    assert markdown.parse(text).sealed == set()


def test_headings_of_each_form_span_their_sections():
    text = "---\nname: x\n---\nTop\n===\n\n## A ##\n1. Step\n\n   ### B\n   text\n\n***\n\nC\n-\n"
    page = markdown.parse(text)

    assert [(h.level, h.title, h.start, h.body_stop, h.stop) for h in page.headings] == [
        (1, "Top", 3, 5, 16),
        (2, "A", 6, 8, 11),
        (3, "B", 9, 11, 11),
        (2, "C", 14, 16, 16),
    ]
    assert [heading.title for heading in page.above(10)] == ["Top", "A", "B"]
    assert page.above(0) == []


@pytest.mark.parametrize(
    ("text", "is_open"), [("```\nx", True), ("```\nx\n```", False), ("- ```\n  x\n", False)]
)
def test_only_an_open_fence_at_the_margin_swallows_what_is_appended(text, is_open):
    assert markdown.ends_in_code(text) == is_open


MARGINS = ["", "  ", "    ", "\t", "> ", "- ", "1. "]
PIECES = ["word", "# word", "```", "| word |", "| - |", "---", "===", "", "\r", "\0", "\xa0"]


@given(st.lists(st.tuples(st.sampled_from(MARGINS), st.sampled_from(PIECES)), max_size=20))
def test_every_word_is_in_exactly_one_block(lines):
    page = markdown.parse("\n".join(map("".join, lines)))

    covered = [n for block in page.blocks for n in range(block.start, block.stop)]
    assert covered == sorted(set(covered))
    assert {n for n, line in enumerate(page.lines) if "word" in line and n >= page.body_start} <= {
        *covered
    }
