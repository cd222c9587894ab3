"""No regular expression takes time that grows faster than its text."""

import ast
import re
import signal

import pytest
from support import patterns, pumping

pytestmark = pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a CPU timer")
ROUNDS = 2


def test_every_pattern_in_the_source_is_linear():
    uses = patterns.in_source()
    assert len(uses) > 250
    slow = {
        use.place: trial
        for use in uses
        if (trial := pumping.slow_trial(use.pattern, use.method, ROUNDS))
    }
    assert not slow, "bound the repeat, make it possessive, or let it start only once in a run"


@pytest.mark.parametrize(
    ("method", "slow", "mended"),
    [
        ("fullmatch", r"([&!]\S*\s*)*(#.*)?", r"([&!]\S*+\s*+)*(#.*)?"),
        ("search", r"\s+#.*", r"(?<!\s)\s+#.*"),
        ("findall", r"<[^>]*>", r"<[^>]{0,80}>"),
        ("fullmatch", r"\s*-?\s*", r"\s*(-\s*)?"),
    ],
)
def test_a_slow_pattern_is_told_from_its_mended_form(method, slow, mended):
    assert pumping.slow_trial(re.compile(slow), method, ROUNDS)
    assert not pumping.slow_trial(re.compile(mended), method, ROUNDS)


def test_patterns_are_found_however_they_are_written():
    source = """
import re
_ONE = re.compile("a+")
_TABLE = {"key": "b+"}
def f(name, text):
    local = rf"c+{re.escape(name)}"
    return _ONE.match(text), re.sub(local, "", text), re.fullmatch("d+" + name, text)
def g(text):
    return [re.search(row, text) for row in _TABLE.values()]
"""
    exec(source, scope := {})
    uses = patterns.in_module("sample", ast.parse(source), scope)
    assert {(use.pattern.pattern, use.method) for use in uses} >= {
        ("a+", "match"),
        ("b+", "search"),
        ("c+word", "findall"),
        ("d+word", "fullmatch"),
    }
