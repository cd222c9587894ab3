"""What `doctor` flags as false in any clones, against labelled lines, and how long it takes.

    claims.py CLONE... [--labels TABLE] [--code CODE]... [--missed] [--all] [--runs N]

TABLE has tabs, and the columns commit, file, line, subject, kind, label (stale, fine or unsure) and
note. Its rows count for the clone that stands at their commit, and a row is found if its line is
flagged. Flags on other lines are printed for reading: precision needs a verdict on each of them.
Every run has a new scratch home, so each is a first `doctor`. The fastest run counts.
"""

import argparse
import csv
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

DOCTOR = (str(Path(sys.executable).with_name("garden-tui")), "doctor", "--json")
LOG = ("git", "log", "--name-status")
ALSO_CLAIMS = ("dead-link", "unmatched-paths", "missing-script")


def run(command, clone):
    """Its output, and the seconds that it took."""
    with tempfile.TemporaryDirectory() as home:
        environment = {"PATH": os.environ["PATH"], "HOME": home, "LANG": "C.UTF-8"}
        start = time.perf_counter()
        done = subprocess.run(command, cwd=clone, env=environment, capture_output=True, check=False)
        seconds = time.perf_counter() - start
    if not done.stdout:
        sys.exit(f"{clone}: {' '.join(command)} failed\n{done.stderr.decode(errors='replace')}")
    return done.stdout, seconds


def read_labels(table):
    with table.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def place(clone, row):
    """Of a flag or a label. A file that is linked to counts once."""
    return (clone / row["file"]).resolve(), int(row["line"] or 0)


def show(verdict, clone, row, remark):
    file, line = place(clone, row)
    lines = file.read_text(errors="replace").split("\n") if file.is_file() and line else []
    print(f"  {verdict} {row['file']}:{line} {remark}")
    print(f"      | {''.join(lines[line - 1 : line]).strip()[:240]}")


def is_claim(finding, codes):
    code = finding["code"]
    return code in codes if codes else code.startswith("stale-") or code in ALSO_CLAIMS


def measure(clone, labels, options):
    """Prints what needs reading. Returns counts of rows by kind, and of flags by verdict."""
    runs = [(run(DOCTOR, clone), run(LOG, clone)[1]) for _ in range(options.runs)]
    doctor, log = min(seconds for (_, seconds), _ in runs), min(seconds for _, seconds in runs)
    flags = [f for f in json.loads(runs[0][0][0]) if is_claim(f, options.code)]
    print(f"{clone.name}: {len(flags)} flags; {doctor:.2f} s, {doctor / log:.1f} times git log")
    head = run(("git", "rev-parse", "HEAD"), clone)[0].decode().strip()
    rows = [row for row in labels if row["commit"] == head]
    flagged, by_kind, by_verdict = {place(clone, flag) for flag in flags}, Counter(), Counter()
    listed = {(place(clone, row), row["label"]) for row in rows}
    for flag in flags:
        here = place(clone, flag)
        verdict = next((v for v in ("stale", "fine", "unsure") if (here, v) in listed), "unlisted")
        by_verdict[verdict] += 1
        if verdict != "stale" or options.all:
            show(verdict.upper(), clone, flag, f"[{flag['code']}] {flag['message']}")
    for row in rows:
        here = place(clone, row)
        is_found = here in flagged and (row["label"] == "stale" or (here, "stale") not in listed)
        by_kind[row["kind"], row["label"]] += 1
        by_kind[row["kind"], row["label"], "flagged"] += is_found
        if options.missed and row["label"] == "stale" and not is_found:
            show("MISSED", clone, row, f"[{row['kind']}] {row['subject']}: {row['note']}")
    return by_kind, by_verdict


def summarise(by_kind, by_verdict):
    kinds = sorted({key[0] for key in by_kind})
    if kinds:
        print(f"\n{'kind':16}{'stale found':>14}{'fine flagged':>14}")
        for name, some in [*((kind, [kind]) for kind in kinds), ("all", kinds)]:
            shares = (
                f"{sum(by_kind[kind, label, 'flagged'] for kind in some)} of "
                f"{sum(by_kind[kind, label] for kind in some)}"
                for label in ("stale", "fine")
            )
            print(f"{name:16}" + "".join(f"{share:>14}" for share in shares))
    verdicts = "".join(f", {n} {verdict}" for verdict, n in by_verdict.most_common())
    print(f"\n{by_verdict.total()} flags{verdicts}")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("clones", nargs="+", type=Path, metavar="CLONE")
    parser.add_argument("--labels", type=Path, metavar="TABLE")
    parser.add_argument("--code", action="append", help="only findings with this code")
    parser.add_argument("--missed", action="store_true", help="print stale rows with no flag")
    parser.add_argument("--all", action="store_true", help="print flags on stale rows too")
    parser.add_argument("--runs", type=int, default=1, metavar="N")
    options = parser.parse_args()
    labels = read_labels(options.labels) if options.labels else []
    results = [measure(clone.resolve(), labels, options) for clone in options.clones]
    summarise(*(sum(counts, Counter()) for counts in zip(*results, strict=True)))


if __name__ == "__main__":
    main()
