import pytest

from garden_tui.learning.model.sameness import is_same_claim

PAIR = "When you change `a.py`, also update `b/c.py`."
RECIPE = "When you add `api/<name>.py`, also update `a.py`, `b.py` and `c.py`."
GATE = "Run `make lint` before you commit."


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (PAIR, "Update `b/c.py` whenever you edit `a.py`"),
        (PAIR, "After changing a.py, mirror the change in b/c.py"),
        (PAIR, "When you change the options in `a.py`, list them in `b/c.py`"),
        (RECIPE, "When creating `api/<name>.py`, register it in `c.py`, `a.py` and `b.py`"),
        (GATE, "Before committing, run `make lint`"),
        ("Use uv, not pip", "Install with `uv` instead of `pip`"),
        ("Never edit `a.py`; run `make a`", "Run `make a` rather than editing `a.py` by hand"),
        ("Write subjects in lower case", "Always write commit subjects in lower case"),
    ],
)
def test_other_words(old, new):
    assert is_same_claim(old, new)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (PAIR, "When you change `b/c.py`, also update `a.py`"),
        (PAIR, "Update `a.py` when you change `b/c.py`"),
        (PAIR, "When you change `a.py`, do not update `b/c.py`"),
        (PAIR, "When you change `a.py`, `b/c.py` needs no update"),
        (PAIR, "When you change `a.py`, also update `b/d.py`"),
        (PAIR, "When you change `a.py`, also update `b/c.py` and docs/api.md"),
        (PAIR, "When you change `a.py` or any other module, also update `b/c.py`"),
        (PAIR, "Always update `a.py` and `b/c.py`"),
        (RECIPE, RECIPE.replace("add", "change")),
        (RECIPE, RECIPE.replace("add", "add or change")),
        (RECIPE, RECIPE.replace("api/<name>.py", "api/")),
        (GATE, "Run `make lint` before you push"),
        (GATE, "Run `make lint` after you commit"),
        (GATE, "Run `make lint-all` before you commit"),
        ("Use uv, not pip", "Use `pip`, not `uv`"),
        ("Use uv, not pip", "Use pip, not uv"),
        ("Copy `a.py` to `b.py`", "Copy `b.py` to `a.py`"),
        ("Write subjects in lower case", "Write subjects in upper case"),
        ("Write subjects in lower case", "Never write subjects in lower case"),
    ],
)
def test_another_claim(old, new):
    assert not is_same_claim(old, new)
