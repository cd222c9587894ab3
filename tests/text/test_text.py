import json

import pytest
import yaml as pyyaml
from hypothesis import given, settings
from hypothesis import strategies as st

from garden_tui.errors import BadText
from garden_tui.text import diffs, json_edit, yaml

DENY = ("permissions", "deny")


@given(st.text() | st.sampled_from(["no", "1_000", "2026-01-01", "1:30", "a: b", "a #b", "0x1f"]))
def test_a_scalar_reads_back_under_both_versions_of_yaml(text):
    line = f"key: {yaml.scalar(text)}\n"
    assert yaml.load(line) == pyyaml.safe_load(line) == {"key": text}


FLAT = [
    "a",
    "null",
    "k:",
    ": ",
    ":",
    " ",
    "\n",
    "\n  - ",
    '"',
    "\\",
    "#",
    "1",
    "1e3",
    "é",
    "\t",
    "[",
    "-",
]


@settings(max_examples=1500)
@given(st.lists(st.lists(st.sampled_from(FLAT), max_size=4).map("".join), min_size=1, max_size=3))
def test_the_quick_way_for_flat_text_agrees_with_the_parser(values):
    def outcome(text):
        return str(yaml.fault(text) or yaml.load(text))

    text = "".join(
        f"key{'_' * n}:{value if value[:1] == chr(10) else ' ' + value}\n"
        for n, value in enumerate(values)
    )
    assert outcome(text).startswith("line") == outcome("# so not flat\n" + text).startswith("line")
    assert yaml.fault(text) or outcome(text) == outcome("# so not flat\n" + text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a: " + "[" * 100_000, "deeper than the limit"),
        (
            "a0: &a0 [x, x]\n"
            + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60)),
            "aliases expand past the limit",
        ),
        ("a: caf\udce9", "not UTF-8"),
        ("a: 1\n---\nb: 2\n", "second document"),
    ],
    ids=["nesting", "aliases", "encoding", "documents"],
)
def test_yaml_past_a_limit_is_refused_with_its_cause(text, cause):
    with pytest.raises(BadText, match=cause):
        yaml.load(text)


@pytest.mark.parametrize("indent", [None, 2, 4, "\t"])
@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "data", [{"z": 1, "a": "é"}, {"permissions": {"allow": []}}, {"permissions": {"deny": ["x"]}}]
)
def test_a_rule_is_added_in_the_files_own_style_and_leaves_no_trace(data, indent, end):
    def dumped(value):
        return json.dumps(value, indent=indent, ensure_ascii=False).replace("\n", end)

    permissions = data.get("permissions", {})
    expected = {**data, "permissions": {**permissions, "deny": [*permissions.get("deny", []), "r"]}}

    added = json_edit.append(dumped(data), DENY, "r")

    assert added == dumped(expected)
    assert json_edit.remove(added, DENY, "r".__eq__) == dumped(data)


def test_a_rule_that_stands_twice_is_removed_twice():
    text = '{"permissions": {"deny": ["r", "x", "r"]}}'
    assert json_edit.remove(text, DENY, "r".__eq__) == '{"permissions": {"deny": ["x"]}}'


def test_merge_keeps_both_sides_unless_they_touch_the_same_line():
    assert diffs.merge("a\nb\nc\n", "a\nc\n", "top\na\nb\nc\n") == "top\na\nc\n"
    assert diffs.merge("a\nb\nc\n", "a\nc\n", "a\nB\nc\n") is None
