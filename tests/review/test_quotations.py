"""`queue add` checks each quotation against HEAD, or against the commit that it cites."""

import json

import pytest


@pytest.fixture
def fix(project):
    (project.root / "link.py").symlink_to("cart.py")
    project.commit("Add a cart", {"cart.py": "import math\ntotal = sum(prices)\n", "a/b.py": "b\n"})
    old = "import math\ntotal = Decimal(cents)\n"
    fix = project.commit("Mend totals\n\nFloats lose\ncents.", {"cart.py": old})
    project.commit("Round", {"cart.py": "total = round(\r\n\tcents)\r\n"})
    project.write({"cart.py": "not committed\n", "new.py": "not committed\n"})
    return fix


def add(project, status=0, **cited):
    proposal = {"kind": "add", "text": "Keep prices in cents", "evidence": [cited]}
    return project.run("queue", "add", "-", stdin=json.dumps(proposal), status=status)


@pytest.mark.parametrize("path", ["cart.py", "./cart.py", "cart.py:1", "link.py"])
def test_a_true_quotation_is_stored_and_shown(project, fix, path):
    add(project, path=path, quote="total =  round(cents)")
    [item] = project.json("queue", "list")
    assert item["evidence"] == [{"path": path, "note": "", "quote": "total =  round(cents)"}]
    assert "“total = round(cents)”" in project.run("queue", "show", item["id"]).stdout


@pytest.mark.parametrize(
    ("path", "quote"),
    [(None, "Floats lose cents"), (None, "sum(prices)"), ("cart.py", "import math")],
    ids=["message", "removed line", "file as it was"],
)
def test_a_commit_is_quoted_as_it_was(project, fix, path, quote):
    add(project, commit=fix[:7], path=path, quote=quote)
    assert project.json("queue", "list")[0]["evidence"][0]["quote"] == quote


@pytest.mark.parametrize(
    ("path", "quote", "cause"),
    [
        ("cart.py", "Decimal(cents)", "“Decimal(cents)”, which is not in cart.py at HEAD"),
        ("cart.py", "Total = round(cents)", "not in cart.py at HEAD"),
        ("cart.py", "not committed", "not in cart.py at HEAD"),
        ("new.py", "not committed", "new.py, which is no file at HEAD"),
        ("a", "b.py", "a, which is no file at HEAD"),
        (None, "round(cents)", "names no `path` or `commit`"),
        ("cart.py", "x" * 1001, "longer than the limit"),
    ],
)
def test_a_false_quotation_is_refused(project, fix, path, quote, cause):
    assert cause in add(project, 1, path=path, quote=quote).stderr
    assert project.json("queue", "list") == []


def test_head_does_not_vouch_for_a_commit(project, fix):
    said = add(project, 1, commit=fix, path="cart.py", quote="round(cents)").stderr
    assert f"not in cart.py at commit {fix[:7]}" in said
