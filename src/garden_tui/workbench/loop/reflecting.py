"""Running the reflector on this project, and what else the history says about its experts."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import msgspec

from garden_tui.errors import BadFile, Refusal
from garden_tui.expertise.model import Expert
from garden_tui.history.commits import History, Progress, silent
from garden_tui.history.contents import Contents, Snapshot
from garden_tui.history.git import NoHistory
from garden_tui.history.ranges import commits_since
from garden_tui.learning import records, reflector
from garden_tui.learning.areas import WHOLE, Areas
from garden_tui.learning.delta import Delta
from garden_tui.learning.domains import Domain, missing_domains
from garden_tui.learning.material import Material, Verdict
from garden_tui.learning.model.adviser import ORIGIN as FROM_A_MODEL
from garden_tui.learning.reflection import Iteration, Reflection
from garden_tui.store import files
from garden_tui.workbench.bench import Workbench
from garden_tui.workbench.checks import upkeep
from garden_tui.workbench.loop import models, queueing, transcripts

NO_MODEL = "none"
"""For a run that nobody asked for, such as after a new commit."""
_LAST_RUN = "last reflection"
_QUEUED = "queued by the reflector"


def reflect(
    bench: Workbench,
    domain: str | None = None,
    since: str | None = None,
    max_iterations: int = reflector.MAX_ITERATIONS,
    model: str | None = None,
    progress: Progress = silent,
    on_iteration: Callable[[Iteration], None] = lambda iteration: None,
    announce: Callable[[models.Preview], None] = lambda preview: None,
) -> Reflection:
    """Fill the queue. A run that is cancelled or refused leaves it as it was.

    Without `model`, the configured one takes part, if any. `announce` hears its first request.
    """
    chosen = models.choose(bench, model, announce)
    material = _with_sources(bench, domain, since, progress)
    adviser = models.adviser(chosen, material) if chosen else None
    run = reflector.reflect(
        replace(material, adviser=adviser), max_iterations, progress, on_iteration
    )
    head = {"head": material.history.head}  # a track record starts here
    deltas = tuple(replace(delta, details=delta.details | head) for delta in run.deltas)
    run = replace(run, deltas=deltas, notes=(*run.notes, *(adviser.notes if adviser else ())))
    _keep(bench, run, is_full=not (domain or since))
    return run


def preview(
    bench: Workbench,
    domain: str | None = None,
    since: str | None = None,
    model: str | None = None,
    progress: Progress = silent,
) -> models.Preview | None:
    """The first request that `reflect` would send; None if no model is chosen. Sends nothing."""
    if (chosen := models.choose(bench, model)) is None:
        return None
    return models.preview(chosen, _with_sources(bench, domain, since, progress), progress)


def last_reflection(bench: Workbench) -> Reflection | None:
    stored = bench.database.fact(_LAST_RUN)
    return msgspec.convert(stored, Reflection) if stored else None


def track_records(bench: Workbench) -> dict[str, records.Record]:
    """By entry id, for the accepted rules that commits can keep or break."""
    if not any(item.status == "accepted" for item in queueing.items(bench)):
        return {}
    try:
        return {record.entry: record for _, record in records.records(material(bench))}
    except NoHistory:
        return {}


def domains(bench: Workbench, progress: Progress = silent) -> list[Domain]:
    """The experts that this project lacks. Raises `NoHistory`."""
    return missing_domains(material(bench, progress))


def material(bench: Workbench, progress: Progress = silent) -> Material:
    """The history, the experts and the decisions. Raises `NoHistory`."""
    history, experts = bench.history(progress), bench.experts()
    decided = {item.delta.id: item for item in queueing.decided(bench)}
    return Material(
        history,
        _snapshot(bench, history),
        experts,
        teams={expert.domain: _team_text(expert) for expert in experts},
        verdicts=[Verdict(i.delta, i.status, i.reason, i.decided) for i in decided.values()],
        is_settled=lambda delta: delta.id in decided and decided[delta.id].holds_back(delta),
    )


def _with_sources(
    bench: Workbench, domain: str | None, since: str | None, progress: Progress
) -> Material:
    basis = material(bench, progress)
    if domain:
        _ensure_known(domain, basis)
    only = commits_since(bench.git, basis.history, since) if since else None
    progress("checking what the experts cite")
    ready_made = [*upkeep.deltas(bench), *transcripts.deltas(bench, progress)]
    ready_made = [delta for delta in ready_made if only is None or _is_among(delta, only)]
    return replace(basis, domain=domain, only=only, ready_made=ready_made)


def _ensure_known(domain: str, material: Material) -> None:
    names = [expert.domain for expert in material.experts]
    names += [*(area.name for area in Areas(material.traces).busy), WHOLE]
    if domain not in names:
        known = ", ".join(dict.fromkeys(names))
        raise Refusal(f"no expert or area is named {domain} (there are: {known})")


def _is_among(delta: Delta, commits: frozenset[str]) -> bool:
    cited = [evidence.commit for evidence in delta.evidence if evidence.commit]
    return not cited or not commits.isdisjoint(cited)


def _snapshot(bench: Workbench, history: History) -> Snapshot:
    last: Snapshot | None = bench.memory.get("snapshot")
    if last is None or last.commit != history.head:
        contents = last.contents if last else Contents(bench.git)
        last = bench.memory["snapshot"] = contents.at(history.head)
    return last


def _team_text(expert: Expert) -> str:
    texts = []
    for path in expert.team:
        with suppress(BadFile):  # the roster reports it
            texts.append(files.read(path) or "")
    return "\n".join(texts)


def _keep(bench: Workbench, run: Reflection, is_full: bool) -> None:
    """A full run withdraws what earlier ones queued. A model's lessons were paid for, and stay."""
    earlier = set(bench.database.fact(_QUEUED) or ())
    queued = queueing.offer(bench, run.deltas, withdraw=earlier if is_full else ())
    ours = {delta.id for delta in queued if delta.origin != FROM_A_MODEL}
    undoable = earlier.intersection(item.delta.id for item in queueing.items(bench))
    bench.database.remember(_QUEUED, sorted(ours | undoable))
    bench.database.remember(_LAST_RUN, msgspec.to_builtins(run))
