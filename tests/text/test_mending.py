"""In each text, «…» marks a name that is gone, and «old→new» one that was renamed."""

import re

import pytest

from garden_tui.text.mending.manuscript import Manuscript
from garden_tui.text.mending.mentions import Mention


def mended(marked, suffix=".md"):
    lines, mentions = [], []
    for number, line in enumerate(marked.split("\n")):
        while found := re.search("«([^»→]*)→?([^»]*)»", line):
            line = line[: found.start()] + found[1] + line[found.end() :]
            mentions.append(Mention(number, found.start(), found.start() + len(found[1]), found[2]))
        lines.append(line)
    manuscript = Manuscript("\n".join(lines), suffix)
    left = manuscript.mend(mentions)
    return manuscript.text, left


MENDED = {
    "See «a.py→b.py» and «a.py→b.py»:3.\r\n": "See b.py and b.py:3.\r\n",
    "[a.md](«../a.md→../docs/b.md»)": "[b.md](../docs/b.md)",
    "[«a.md→d/a.md»](«a.md→d/a.md»)": "[d/a.md](d/a.md)",
    "├── «a.py→abc.py»     # one\n└── b.py     # two": "├── abc.py   # one\n└── b.py     # two",
    "| A | B |\n| - | - |\n| «a→abc» | «b→c» |": "| A   | B |\n| --- | - |\n| abc | c |",
    "Use `a`, `«b»`, and `c` here.": "Use `a` and `c` here.",
    "Use `a`, `b` or `«c»` here.": "Use `a` or `b` here.",
    "- Tools: «a», b, «c» (read-only)": "- Tools: b (read-only)",
    "- Jobs: `a` (one), `«b»` (two)": "- Jobs: `a` (one)",
    "- Files: `«a→b»`, `b`": "- Files: `b`",
    "- `«a»`, `«b»`\n- c\n": "- c\n",
    "1. A\n2. Run `make «x»`\n3. C\n   more\n4. D\n": "1. A\n2. C\n   more\n3. D\n",
    "- `«a.py»` - the pool\n  - opens it\n- b\n": "- b\n",
    "# T\n\n## A\n\nKey files:\n- `«a.py»`\n\n## B\n\nText\n": "# T\n\n## B\n\nText\n",
    "- Old:\n  - «a.py»\n- New\n": "- New\n",
    "## A\n\n### «find»\n\nFinds.\n\n### list\n": "## A\n\n### list\n",
    "| A | B |\n|-|-|\n| `«a»` | one |\n| b | two |\n": "| A | B |\n|-|-|\n| b | two |\n",
    "Text\n\n| A | B |\n|-|-|\n| `«a»` | one |\n": "Text\n",
    "```\n├── a/\n│   └── b\n└── «c/»\n    └── d\n```": "```\n└── a/\n    └── b\n```",
    "```\na/\n└── b\n«c/»\n└── d\n```": "```\na/\n└── b\n```",
    "```sh\n# Lint\nnpm run «lint»\n\n# Test\nnpm test\n```": "```sh\n# Test\nnpm test\n```",
    "# T\n\n## Lint\n\n```sh\n«make lint»\n```\n\n## B\n": "# T\n\n## B\n",
    "---\npaths:\n  - «a/**»\n  - b/**\n---\n": "---\npaths:\n  - b/**\n---\n",
}


@pytest.mark.parametrize("marked", MENDED)
def test_a_repair_reads_as_if_the_author_had_made_it(marked):
    assert mended(marked) == (MENDED[marked], [])


@pytest.mark.parametrize(
    "marked",
    [
        "- Compare `«a.py»` with b.py",
        "- `«a.py»` and `b.py` share a lock",
        "- Write a test for every change in «old/»",
        "- If you touch «a.py», tell the team",
        "- Read `«a.py»`. Never skip the review",
        "```sh\n«make lint» && make test\n```",
        "```sh\ncd «old/»\nmake\n```",
        "```sh\nif true; then\n  «make lint»\nfi\n```",
        "```python\nfrom a import «b», c\nb()\n```",
        "```sh\n«make lint»\n```\n\nIf it fails, stop.",
        "```sh\n«make a»\n«make b»\n```\n\nIf they fail, stop.",
        "Then try: «a», «b». It is quick",
        "```sh\ncd app\n«make a»\n```",
        "```sh\nmake b\n«make a»\n# Must pass\n```",
        "- Plan\n  - Invocation: `«/plan»`\n  - Output: a plan",
        "Be careful. Always run:\n\n- `«make lint»`",
        "1. Run `«make a»`\n2. Test\n3. Repeat step 2",
        "---\npaths:\n  - «a/**»\n---\n",
        "Run «a.sh→$(b).sh»",
        "- Run benchmarks: `pytest «a.py» -m slow`\n- b",
        "- Looking for code? -> Use `«find»`\n- b",
        "- `«a.py»` - the pool, which `b.py` opens\n- b",
        "- `«a.py»` - the pool. Close what you open\n- b",
        "- `«a.py»` - the pool\n  - never share a connection\n- b",
        "| A | B |\n|-|-|\n| `«a»` | like `b` |\n| b | two |",
        "| Job | Command |\n|-|-|\n| Lint | `«make a»` |\n| b | two |",
    ],
)
def test_what_needs_wording_is_left_and_listed(marked):
    lines = [number for number, line in enumerate(marked.split("\n")) if "«" in line]
    assert mended(marked) == (re.sub("«|(→[^»]*)?»", "", marked), lines)


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("a:\n  - path: «x.py»\n    why: y\n  - path: z\n", "a:\n  - path: z\n"),
        ("a:\n  files:\n    - «x.py»\n  b: c\n", "a:\n  b: c\n"),
        ("a: [«x», y]\n", "a: [y]\n"),
        ("a: |\n  Tools:\n  - «x»\n  - y\n", "a: |\n  Tools:\n  - y\n"),
        ("a: [«x→y]z»]\n", "a: [x]\n"),
    ],
)
def test_yaml_stays_valid(marked, expected):
    assert mended(marked, ".yaml")[0] == expected
