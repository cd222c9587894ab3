"""How many of the rules that maintainers wrote come back once their instructions are removed.

    uv run python benchmarks/recall.py TABLE CLONE...

TABLE has tab-separated columns `repository`, `rule (own words)` and `tokens` (joined by `;`). A
clone belongs to the repository whose name its folder starts with. First commit the removal of its
instruction files and `.claude/`. A rule matches when the text or reason of one proposal holds all
of its tokens. Read the pairs: a match may mean something else.
"""

import argparse
import csv
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path


def proposals(clone: Path) -> list[str]:
    command = [Path(sys.executable).with_name("garden-tui"), "-C", clone]
    with tempfile.TemporaryDirectory() as home:
        output = subprocess.check_output(
            [*command, "reflect", "--dry-run", "--json"],
            env={"HOME": home, "PATH": os.environ["PATH"]},
        )
    return [f"{delta['text']} {delta['why']}" for delta in json.loads(output)["deltas"]]


def holds(proposal: str, tokens: str) -> bool:
    """A token may take a plural, but is no part of a longer word: `PR` is not in `PRIVATE`."""
    patterns = (re.escape(token.strip()) for token in tokens.split(";"))
    return all(re.search(rf"(?:\b|(?=\W)){one}(?:s?\b|(?<=\W))", proposal) for one in patterns)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path)
    parser.add_argument("clones", type=Path, nargs="+")
    arguments = parser.parse_args()
    with arguments.table.open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    matched = total = 0
    for clone in arguments.clones:
        found = proposals(clone)
        print(f"{clone.name}: {len(found)} proposals")
        for row in (r for r in rows if clone.name.startswith(r["repository"].partition("/")[2])):
            total += 1
            if matches := [text for text in found if holds(text, row["tokens"])]:
                matched += 1
                print(f"  {row['rule (own words)']}", *matches, sep="\n      ")
    print(f"{matched} of {total} rules match")


if __name__ == "__main__":
    main()
