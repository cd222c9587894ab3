"""What holds for any text at all."""

import pytest
import yaml as pyyaml
from hypothesis import given
from hypothesis import strategies as st
from support.experts import COMMAND, EMBEDDED, EXPERT, TEMPLATE, only_gained_lines

from garden_tui.experts.discovery import find_expert
from garden_tui.queue.delta import Delta
from garden_tui.queue.details import Evidence
from garden_tui.review import decisions
from garden_tui.text.wording import printable

PIECES = [
    *('"', "'", ": ", " #", "#", "---", "## Workflow", "\n", "\n\n", "\t", " ", "\\", "- ", "1. "),
    *("```", "~~~", "|", "*", "&a", "[", "{", "@x", "!`", "<!--", "**", "===", " Why: ", "(", ")"),
    *("safety_protocols:", "naïve", "日本語", "שלום", "🌱", "null", "rule"),
]
TEXTS = (
    st.lists(st.sampled_from(PIECES) | st.text(max_size=3), min_size=1, max_size=12)
    .map(lambda pieces: printable("".join(pieces)).strip())
    .filter(bool)
)
SHAPES = {
    "maps": (EXPERT, TEMPLATE, "db", "best_practices"),
    "named": (EXPERT, TEMPLATE, "db", "patterns"),
    "sentences": (EXPERT, "notes:\n  - One thing\nlast: 1", "db", "notes"),
    "block": (EXPERT, "notes: |\n  - One thing\nlast: 1\n", "db", "notes"),
    "dated": (COMMAND, EMBEDDED, "db", "Queries"),
    "bullets": (COMMAND, EMBEDDED, "db", "Schema"),
    "instructions": ("CLAUDE.md", "# Shop\n\n## Workflow\n\n1. Plan\n", "CLAUDE.md", ""),
}


def applied(project, name, delta):
    plan = decisions.plan(project.open(), [delta])
    project.write({edit.path: edit.after for edit in plan.change.edits})
    return project.read(name)


def leaves(value):
    if isinstance(value, dict | list):
        return [
            leaf
            for v in (value.values() if isinstance(value, dict) else value)
            for leaf in leaves(v)
        ]
    return [str(value)]


@pytest.mark.parametrize("shape", SHAPES)
@given(text=TEXTS, why=TEXTS | st.just(""))
def test_an_addition_reads_back_changes_nothing_else_and_happens_once(project, shape, text, why):
    name, before, domain, section = SHAPES[shape]
    project.write({name: before})
    old = [(entry.section, entry.text) for entry in find_expert(project.open(), domain).entries]
    delta = Delta("add", "test", "key", text, why, domain, section)

    once = applied(project, name, delta)

    now = [(entry.section, entry.text) for entry in find_expert(project.open(), domain).entries]
    ((_, written),) = [entry for entry in now if entry not in old]
    assert text in written and why in written and len(now) == len(old) + 1
    assert only_gained_lines(before, once)
    assert applied(project, name, delta) == once
    if name == EXPERT and shape != "block":
        assert any(text in leaf for leaf in leaves(pyyaml.safe_load(once)[section]))


@pytest.mark.parametrize(
    ("name", "before"), [(EXPERT, TEMPLATE), (COMMAND, EMBEDDED)], ids=["yaml", "md"]
)
@given(
    kind=st.sampled_from(["add", "update", "retire", "merge"]),
    text=TEXTS,
    section=TEXTS | st.sampled_from(["Workflow", "report", "SAFETY protocols", "Schema"]),
    picks=st.lists(st.integers(0, 20), min_size=2, max_size=2),
)
def test_no_delta_reaches_a_protected_section(project, name, before, kind, text, section, picks):
    def protected():
        sections = find_expert(project.open(), "db").sections
        return [(s.name, [entry.text for entry in s.entries]) for s in sections if s.protected]

    project.write({name: before})
    old, entries = protected(), find_expert(project.open(), "db").entries
    ids = tuple(entries[pick % len(entries)].id for pick in picks)
    evidence = (Evidence("seen"),)

    applied(
        project, name, Delta(kind, "test", "key", text, "", "db", section, 1, evidence, entries=ids)
    )

    assert old and protected() == old
