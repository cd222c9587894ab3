"""A second person: a clone, and a database of their own."""

import os
from unittest import mock

from support.project import Repository


class Teammate(Repository):
    def __init__(self, origin, name="teammate"):
        super().__init__(origin.root.parent / name, git=False)
        origin.git("clone", "-q", ".", self.root)
        self.commits = origin.commits + 100
        self._state = {"XDG_STATE_HOME": str(origin.root.parent / f"{name}-state")}

    def run(self, *arguments, **options):
        with mock.patch.dict(os.environ, self._state):
            return super().run(*arguments, **options)

    def open(self, *arguments, **options):
        with mock.patch.dict(os.environ, self._state):
            return super().open(*arguments, **options)

    def pull(self):
        self.git("pull", "-q", "--no-rebase", "--no-edit")


def pending(project):
    return [item["text"] for item in project.json("queue", "list")]


def decide(project, verb, text, *options):
    (item,) = (item for item in project.json("queue", "list") if item["text"] == text)
    return project.run("queue", verb, item["id"], *options)


def edit(project, name, old, new):
    assert old in project.read(name)
    project.write({name: project.read(name).replace(old, new)})


def record(project, kind=""):
    """The text of each file in the team's record."""
    paths = sorted((project.root / ".claude/garden" / kind).rglob("*.json"))
    return {path: path.read_text() for path in paths}
