"""Looks hard for a regular expression whose time grows faster than its text.

python benchmarks/patterns.py [ROUNDS [SEED]]
"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support import patterns, pumping


def main(rounds: int = 40, seed: int = 1) -> int:
    uses, slow = patterns.in_source(), 0
    for use in uses:
        if trial := pumping.slow_trial(use.pattern, use.method, rounds, seed):
            slow += 1
            print(f"{use.place} {use.method} {tuple(trial)}\n    {use.pattern.pattern}", flush=True)
    print(f"{slow} of {len(uses)} uses grow faster than their text")
    return bool(slow)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
