"""The model's part of `reflect`, for a model that is asked by hand.

    model.py request CLONE > FILE   the exact request, with its schema
    model.py answer CLONE FILE      the proposals after that recorded answer, as JSON

Both run the real reflector with the default configuration, in an empty home, and write nothing in
the clone. The labels in an answer hold only for the same commit and the same miners.
"""

import json
import os
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

import msgspec

from garden_tui.cli import shapes
from garden_tui.learning import runs
from garden_tui.llm.model import Model
from garden_tui.llm.protocol import Reply
from garden_tui.project import Project
from garden_tui.text.wording import estimate_tokens


@dataclass
class Recording:
    """A back end that gives one answer."""

    answer: str
    destination = "a file"

    def send(self, request):
        return Reply(self.answer, request.tokens, estimate_tokens(self.answer))


def request(project):
    if (preview := runs.preview(project)) is None:
        sys.exit("there is no request: the miners found no proposal and no lead")
    print(preview.summary, file=sys.stderr)
    print(preview.text)


def answer(project):
    mined = runs.reflect(project, model=runs.NO_MODEL)
    run = runs.reflect(project)
    if len(run.iterations) == len(mined.iterations):
        sys.exit("\n".join(run.notes))
    last = msgspec.to_builtins(run.iterations[-1])
    result = {
        "proposals": shapes.items(project, run.deltas),
        **{fate: last[fate] for fate in ("added", "changed", "dropped")},
        "without_the_model": [{"id": d.id, "text": d.text, "why": d.why} for d in mined.deltas],
        "notes": run.notes,
    }
    print(json.dumps(result, indent=2, ensure_ascii=False))


def main(step, clone, recorded=""):
    with tempfile.TemporaryDirectory() as home:
        environment = {"HOME": home, "PATH": os.environ["PATH"]}
        with patch.dict(os.environ, environment, clear=True):
            project = Project.open(Path(clone).resolve()).for_looking()
            model = Model("a recorded model", Recording(recorded), project.config().model_tokens)

            def choose(project, choice=None, announce=None):
                return None if choice == runs.NO_MODEL else model

            with patch.object(runs, "choose", choose):
                step(project)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["request", clone]:
            main(request, clone)
        case ["answer", clone, file]:
            main(answer, clone, Path(file).read_text(encoding="utf-8"))
        case _:
            sys.exit(__doc__)
