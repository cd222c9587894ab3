"""How a change gets into the release notes: by a tool's fragments, or as CI demands."""

import posixpath
import re
from collections.abc import Iterator
from itertools import chain, islice

from garden_tui.learning import weights
from garden_tui.learning.candidate import Candidate
from garden_tui.learning.miners.phrases import code, listing
from garden_tui.learning.tree.gates.lesson import Setting, lesson
from garden_tui.queue.details import Evidence
from garden_tui.tasks.values import items, table

_CHANGELOG_ACTIONS = {
    "dangoslen/changelog-enforcer": "changeLogPath",
    "tarides/changelog-check-action": "changelog",
    "zomzog/changelog-checker": "fileName",
}
_OWN_SCRIPT = re.compile(r'"changelog"\s*+:[\s\[]*+"(?!@changesets/)')
_FRAGMENTS = (
    (r"git diff .{0,80} -- CHANGELOG\.md \| grep", "an entry to `CHANGELOG.md`", "CHANGELOG.md"),
    (r"changeset status .{0,80}--since", "a changeset in `.changeset/`", "changeset"),
    (r"towncrier(\.| )check", "a towncrier news fragment", "towncrier"),
)


def lessons(setting: Setting) -> Iterator[Candidate]:
    return islice(chain(_changesets(setting), _towncrier(setting), _demanded(setting)), 1)


def _added(folder: str, setting: Setting) -> list[str]:
    """The fragments of the latest commits, or none if the tool has fallen out of use."""
    latest = setting.material.traces.ordinary[-weights.HABIT_SAMPLE :]
    own = ([path for path in sorted(t.added) if posixpath.dirname(path) == folder] for t in latest)
    found = [paths[0] for paths in own if paths]
    return found if len(found) >= weights.GATE_FRAGMENTS else []


def _changesets(setting: Setting) -> Iterator[Candidate]:
    config = ".changeset/config.json"
    if config in setting.workshop.files and _added(".changeset", setting):
        has_script = _OWN_SCRIPT.search(setting.workshop.read(config))
        yield lesson(
            "changelog",
            "When you change what a published package does, add a changeset:"
            " `.changeset/<name>.md`, with the package and its bump in the front matter.",
            "Versions and changelogs are made from changesets, so a change without one"
            " starts no release and goes unannounced.",
            weights.CHANGELOG_RANK,
            [Evidence("sets up Changesets", path=config)],
            [".changeset/"],
            is_known=setting.is_said("changeset", "changesets"),
            lead="the project's own changelog script may ask for more" if has_script else "",
        )


def _towncrier(setting: Setting) -> Iterator[Candidate]:
    for config in ("towncrier.toml", "pyproject.toml"):
        settings = setting.workshop.settings(config, "tool", "towncrier")
        folder = posixpath.normpath(str(settings.get("directory", "newsfragments")))
        if not settings or not (added := _added(folder, setting)):
            continue
        listed = [table(one).get("directory") for one in items(settings.get("type"))]
        types = [
            name for name in (*listed, *table(settings.get("fragment"))) if isinstance(name, str)
        ]
        ending = next((end for end in (".md", ".rst") if added[-1].endswith(end)), "")
        text = "For a change that users will see, add a news fragment,"
        text += f" {code(f'{folder}/<issue or PR number>.<type>{ending}')}"
        text += f", where the type is {listing(types, 'or')}" if types else ""
        yield lesson(
            "changelog",
            f"{text}.",
            "towncrier builds the changelog from these files, so a change without one is left out.",
            weights.CHANGELOG_RANK,
            [Evidence("sets up towncrier", path=config)],
            [f"{folder}/"],
            is_known=setting.is_said(folder, "towncrier"),
        )


def _demanded(setting: Setting) -> Iterator[Candidate]:
    for step in (step for job in setting.jobs for step in job.steps if not step.condition):
        wanted = [(what, name) for sign, what, name in _FRAGMENTS if re.search(sign, step.script)]
        if key := _CHANGELOG_ACTIONS.get(step.action.lower()):
            path = step.inputs.get(key, "CHANGELOG.md")
            wanted += [(f"an entry to {code(path)}", path)] * (path in setting.workshop.files)
        for what, name in wanted if "||" not in step.script else ():
            yield lesson(
                "changelog",
                f"Add {what} with each change that users will see.",
                "CI checks pull requests for one.",
                weights.POLICY_RANK,
                [Evidence(f"line {step.line} checks it", path=step.file)],
                [name],
                is_known=setting.is_said(name),
            )
