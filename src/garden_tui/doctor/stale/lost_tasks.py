"""Finds the change that took a task out of its manifest."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from garden_tui.doctor.stale.checkout import Checkout
from garden_tui.git import search
from garden_tui.git.commits import Commit
from garden_tui.tasks.manifests import read_manifest
from garden_tui.tasks.model import Manifest, Runner


class Wanted(NamedTuple):
    runner: Runner
    path: str
    name: str
    """As that file would spell it."""


class TaskLoss(NamedTuple):
    commit: Commit
    new_name: str
    """Of the one task that the same change added to do the same."""


@dataclass
class _Known:
    head: str = ""
    losses: dict[Wanted, TaskLoss | None] = field(default_factory=dict)


def losses(checkout: Checkout, wanted: Collection[Wanted]) -> dict[Wanted, TaskLoss]:
    """For tasks that the working tree lacks."""
    known, head = checkout.project.kept(_Known, _Known), checkout.history.head
    if known.head != head:
        known.head, known.losses = head, {}
    if new := set(wanted) - known.losses.keys():
        known.losses |= dict.fromkeys(new) | dict(_committed(checkout, new))
    found = {want: loss for want in wanted if (loss := known.losses[want])}
    tracked = [want for want in wanted if want.path in checkout.history.files]
    texts = checkout.project.contents.texts([f"{head}:{want.path}" for want in tracked])
    for want, text in zip(tracked, texts, strict=True):
        if loss := _loss(want, checkout.uncommitted, text, checkout.read(want.path)):
            found[want] = loss
    return found


def _committed(checkout: Checkout, wanted: set[Wanted]) -> Iterator[tuple[Wanted, TaskLoss]]:
    """Oldest first. Only the versions around a patch that drops the name are parsed."""
    history, paths = checkout.history, {want.path for want in wanted}
    edits = [
        commit
        for commit in history.commits
        if commit.parents and any(c.path in paths or c.old_path in paths for c in commit.changes)
    ]
    words = {
        want: want.name.rpartition(":")[2] if want.runner == "rake" else want.name
        for want in wanted
    }
    patches = search.patches_with(checkout.project.git, edits, set(words.values()), paths)
    heads = {w: re.compile(rf"(?<![\w-]){re.escape(word)}(?![\w-])") for w, word in words.items()}
    suspects = [
        (want, history.by_sha[sha])
        for sha, patch in patches.items()
        for want in {
            want
            for hunk in patch
            for want in wanted
            if want.path == hunk.path and any(map(heads[want].search, hunk.removed))
        }
    ]
    versions = [f"{sha}:{want.path}" for want, c in suspects for sha in (c.parents[0], c.sha)]
    texts = checkout.project.contents.texts(versions)
    for (want, commit), before, after in zip(suspects, texts[::2], texts[1::2], strict=True):
        if loss := _loss(want, commit, before, after):
            yield want, loss


def _loss(want: Wanted, commit: Commit, before: str, after: str) -> TaskLoss | None:
    old, new = (
        read_manifest(want.runner, want.path, text) if text else Manifest()
        for text in (before, after)
    )
    task = next((task for task in old.tasks if want.name in (task.name, *task.aliases)), None)
    if not task or new.task(want.name):
        return None
    heirs = [
        heir.name
        for heir in new.tasks
        if not old.task(heir.name) and replace(heir, name=task.name, aliases=task.aliases) == task
    ]
    is_certain = len(heirs) == 1 and bool(task.script or task.needs)
    return TaskLoss(commit, heirs[0] if is_certain else "")
