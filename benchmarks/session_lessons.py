"""How many known lessons `reflect` proposes: `session_lessons.py TABLE OWNER/NAME=CLONE...`.

TABLE has the columns `repository`, `lesson`, `tokens` and `findable_with_no_model`. The sessions of
each clone must lie under `CLAUDE_CONFIG_DIR` or the home folder. A lesson has come out if one
proposal from transcripts holds all of its tokens. Nothing is queued.
"""

import csv
import sys
from pathlib import Path

from garden_tui.learning import runs
from garden_tui.learning.transcripts.sightings import ORIGIN
from garden_tui.project import Project


def main(table, *clones):
    with open(table, encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    findable, found = [], []
    for name, _, clone in (argument.partition("=") for argument in clones):
        run = runs.reflect(Project.open(Path(clone).resolve(), readonly=True), model=runs.NO_MODEL)
        texts = [delta.text for delta in run.deltas if delta.origin == ORIGIN]
        print(f"{name}: {len(texts)} of {len(run.deltas)} proposals are from transcripts")
        print(*(f"  {text}" for text in (*texts, *run.notes)), sep="\n")
        for row in rows:
            if row["repository"] == name and row["findable_with_no_model"] != "no":
                findable.append(row)
                tokens = row["tokens"].split("; ")
                if any(all(token in text for token in tokens) for text in texts):
                    found.append(row)
                else:
                    print(f"  missed: {row['lesson']}")
    for grade in ("yes", "partly"):
        ours, every = (
            sum(row["findable_with_no_model"].startswith(grade) for row in some)
            for some in (found, findable)
        )
        print(f"findable with no model, {grade}: {ours} of {every}")


if __name__ == "__main__":
    main(*sys.argv[1:])
