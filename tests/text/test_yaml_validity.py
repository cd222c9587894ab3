"""Our loader and our repair, against two other YAML parsers."""

from contextlib import suppress

import pytest
import yaml as pyyaml
from hypothesis import given, settings
from hypothesis import strategies as st
from ruamel.yaml import YAML, YAMLError

from garden_tui.errors import BadText
from garden_tui.experts.formats.yaml_repair import repair
from garden_tui.text import yaml

PIECES = [
    *("a", "b c", "phase:tests", "http://x.y/z?q=1", ":", "?", "-", " ", ",", ", ", ": ", "é"),
    *("'x'", '"x\\/"', "[", "]", "{", "}", " # c", "x#y", "%", "@", "&n ", "\t", "\n  ", "🌱"),
]
SHAPES = ["k: {}", "k: [{}]", "k: {{{}}}", "k:\n  - {}", "k: |\n  {}", "k: >-\n  {}", 'k: "{}"']
DOCUMENTS = st.builds(
    lambda shape, pieces, end: (shape.format("".join(pieces)) + "\n").replace("\n", end),
    st.sampled_from(SHAPES),
    st.lists(st.sampled_from(PIECES), min_size=1, max_size=5),
    st.sampled_from(["\n", "\r\n", "\r"]),
)


def as_text(value):
    if isinstance(value, dict):
        return {as_text(key): as_text(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [as_text(inner) for inner in value]
    return "" if value in (None, "None") else str(value)


def readings(text):
    """What each of the other parsers makes of it, if it accepts it."""
    found = []
    for load in (pyyaml.safe_load, YAML(typ="safe", pure=True).load):
        with suppress(pyyaml.YAMLError, YAMLError, TypeError):
            found.append(as_text(load(text)))
    return found


@settings(max_examples=400)
@given(DOCUMENTS)
def test_what_both_other_parsers_accept_is_valid_and_no_repair_changes_it(text):
    if len(others := readings(text)) < 2:
        yaml.fault(text)
        return
    assert as_text(yaml.load(text)) in others
    assert repair(text) == text
    with suppress(BadText):
        assert yaml.load(repair(f"{text}z: one: two\n"))["k"] == yaml.load(text)["k"]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("[phase:tests]", ["phase:tests"]),
        ("{url: https://a.b/c?d}", {"url": "https://a.b/c?d"}),
        ('"\\ud83c\\udf31"', "🌱"),
        ("one\u2028two", "one\u2028two"),
        ("30 #seconds", 30),
    ],
)
def test_a_valid_value_outlasts_the_repair_of_its_neighbour(text, value):
    assert yaml.load(f"k: {text}\n") == {"k": value}
    assert yaml.load(repair(f"k: {text}\nz: one: two\n")) == {"k": value, "z": "one: two"}


def test_the_fault_named_is_the_real_one():
    fault = yaml.fault("k: [phase:tests]\rz: one: two\r")
    assert (fault.line, fault.cause) == (2, "unquoted `: ` inside a value")
