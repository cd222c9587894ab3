"""Running the reflector on this project, and what else the history says about its experts."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import msgspec

from garden_tui.doctor.stale import repairs
from garden_tui.errors import Refusal
from garden_tui.experts.curator.desk import new_desk
from garden_tui.experts.curator.targets import Landing
from garden_tui.experts.discovery import find_experts
from garden_tui.git.areas import WHOLE
from garden_tui.git.process import NoHistory
from garden_tui.git.since import commits_since
from garden_tui.host.instructions.imports import real
from garden_tui.host.instructions.loading import LOCAL_FILE, load_instructions
from garden_tui.host.transcripts import unread
from garden_tui.learning import reflector, track_record, weights
from garden_tui.learning.areas import Areas, Domain, missing_domains
from garden_tui.learning.candidate import Candidate, mark_of
from garden_tui.learning.material import Material
from garden_tui.learning.model.adviser import ModelAdviser, question
from garden_tui.learning.model.rulings import ORIGIN
from garden_tui.learning.reflector import Iteration, Note, Reflection
from garden_tui.learning.transcripts import lessons, rebukes
from garden_tui.llm.model import Preview, choose
from garden_tui.progress import Progress, silent
from garden_tui.project import Project
from garden_tui.queue import items
from garden_tui.queue.delta import Delta
from garden_tui.rules import dates, rulebook
from garden_tui.text.secrets import mask_all

NO_MODEL = "none"
"""For a run that nobody asked for, such as after a new commit."""
_LAST_RUN = "last reflection"
_LAST_SINCE = "last reflection's since"
_OVERRULED = "overruled by a model"
_QUEUED = "queued by the reflector"


def reflect(
    project: Project,
    domain: str | None = None,
    since: str | None = None,
    max_iterations: int = weights.MAX_ITERATIONS,
    model: str | None = None,
    progress: Progress = silent,
    on_iteration: Callable[[Iteration], None] = lambda iteration: None,
    announce: Callable[[Preview], None] = lambda preview: None,
) -> Reflection:
    """Fill the queue. A run that is cancelled or refused leaves it as it was.

    Without `model`, the configured one takes part, if any. `announce` gets its request.
    """
    waiting = {item.delta.id for item in items.own(project, status="pending")}
    run, overruled = project.apart(
        _mine, domain, since, max_iterations, model,
        progress=progress, on_iteration=on_iteration, announce=announce,
    )  # fmt: skip
    rewritten = _remember_rulings(project, run, overruled)
    run = replace(run, deltas=tuple(items.masked(run.deltas)), leads=tuple(items.masked(run.leads)))
    _keep(project, run, rewritten, replaces=set() if domain or since else waiting)
    project.database.remember(_LAST_SINCE, since)
    return run


def _mine(
    project: Project,
    domain: str | None,
    since: str | None,
    max_iterations: int,
    model: str | None,
    progress: Progress,
    on_iteration: Callable[[Iteration], None],
    announce: Callable[[Preview], None],
) -> tuple[Reflection, frozenset[str]]:
    """The run, and what a model had overruled before it."""
    chosen = choose(project, model, announce)
    material = _with_sources(project, domain, since, progress)
    adviser = ModelAdviser(project, chosen, material) if chosen else None
    run = reflector.reflect(
        replace(material, adviser=adviser), max_iterations, progress, on_iteration
    )
    deltas = tuple(replace(delta, head=material.history.head) for delta in run.deltas)
    if not (domain or since):  # these are for an agent, and so in no expert's domain
        settled = {item.delta.id for item in material.verdicts}
        deltas += tuple(d for d in rebukes.notes(project, progress) if d.id not in settled)
    notes = (*run.notes, *(adviser.notes if adviser else ()), *unread.notes(project))
    notes += tuple(dict.fromkeys(material.notes))
    masked = _masked_notes(replace(run, notes=notes))
    return replace(masked, deltas=deltas, leads=run.leads, judged=run.judged), material.overruled


def preview(
    project: Project,
    domain: str | None = None,
    since: str | None = None,
    model: str | None = None,
    progress: Progress = silent,
    max_iterations: int = weights.MAX_ITERATIONS,
) -> Preview | None:
    """The request that `reflect` would send, if any. Sends nothing."""
    if (chosen := choose(project, model)) is None:
        return None
    material, requests = _with_sources(project, domain, since, progress), list[Preview]()

    def listen(proposals: Sequence[Candidate], leads: Sequence[Candidate]) -> None:
        briefing = ModelAdviser(project, chosen, material).briefing(proposals, leads)
        if briefing.candidates:
            requests.append(chosen.preview(question(briefing)))

    reflector.reflect(replace(material, adviser=listen), max_iterations, progress)
    return next(iter(requests), None)


def last_reflection(project: Project) -> Reflection | None:
    stored = project.database.fact(_LAST_RUN)
    return msgspec.convert(stored, Reflection) if stored else None


def rescue(project: Project, id: str, progress: Progress = silent) -> Delta:
    """Queue a candidate that the last run dropped. It is mined again, for today's evidence."""
    steps = run.iterations if (run := last_reflection(project)) else ()
    notes = {
        note.id: note for step in steps for note in step.dropped if id and note.id.startswith(id)
    }
    if len(notes) != 1:
        raise Refusal(f"the last run dropped no one candidate {id}; `iterations` lists them")
    (note,) = notes.values()
    delta = project.apart(_mine_again, note, project.database.fact(_LAST_SINCE), progress=progress)
    items.reopen(project, delta)
    earlier = project.database.fact(_QUEUED) or ()  # so that no later run withdraws it
    project.database.remember(_QUEUED, [other for other in earlier if other != delta.id])
    return delta.masked()


def _mine_again(project: Project, note: Note, since: str | None, progress: Progress) -> Delta:
    material = _with_sources(project, None, since, progress)
    discarded: list[Candidate] = []
    kept = reflector.reflect(material, progress=progress, discarded=discarded).deltas
    for found in (*kept, *(candidate.delta() for candidate in discarded)):
        if mark_of(found) == note.id:
            more = f"{found.more}\n\nThe reflector had dropped it: {note.why}".strip()
            domain = found.domain or material.target_of(found)
            return replace(found, domain=domain, more=more, head=material.history.head)
    raise Refusal("the miners do not find that candidate today; run the reflector again")


def track_records(project: Project) -> dict[str, track_record.TrackRecord]:
    """By entry id, for the accepted rules that commits can keep or break."""
    if not any(item.status == "accepted" for item in items.decided(project)):
        return {}
    try:
        return {record.entry: record for _, record in track_record.records(material(project))}
    except NoHistory:
        return {}


def domains(project: Project, progress: Progress = silent) -> list[Domain]:
    """The experts that this project lacks. Raises `NoHistory`."""
    return missing_domains(material(project, progress))


def material(project: Project, progress: Progress = silent) -> Material:
    """The history, the experts and the decisions. Raises `NoHistory`."""
    history, experts = project.history(progress), find_experts(project)
    has_local = any(expert.path.name == LOCAL_FILE for expert in experts)
    local = load_instructions(project, start=project.places.root).local() if has_local else ()
    private = [e for e in experts if e.read_only or real(e.path) in local]
    experts = [e for e in experts if e not in private]
    decided = {item.delta.id: item for item in items.decided(project)}
    checks = rulebook.checks_of(project, [entry for e in experts for entry in e.entries])
    times = dates.of_checks(project, [paths[0] for paths in checks.values()])
    return Material(
        history,
        project.contents.at(history.head),
        experts,
        verdicts=list(decided.values()),
        checked_since={id: times[paths[0]] for id, paths in checks.items()},
        private=private,
        overruled=frozenset(project.database.fact(_OVERRULED) or ()),
    )


def _with_sources(
    project: Project, domain: str | None, since: str | None, progress: Progress
) -> Material:
    basis = material(project, progress)
    if domain:
        _ensure_known(domain, basis)
    only = commits_since(project.git, basis.history, since) if since else None
    progress("checking what the experts cite")
    ready_made = repairs.deltas(project)
    ready_made += lessons.candidates(project, basis, ready_made, progress)
    ready_made = [delta for delta in ready_made if only is None or _is_among(delta, only)]
    target_of = Landing(new_desk(project, basis.experts)).choose
    return replace(basis, domain=domain, only=only, ready_made=ready_made, target_of=target_of)


def _ensure_known(domain: str, material: Material) -> None:
    names = [expert.domain for expert in material.experts]
    names += [*(area.name for area in Areas(material.traces).busy), WHOLE]
    if domain not in names:
        known = ", ".join(dict.fromkeys(names))
        raise Refusal(f"no expert or area is named {domain} (there are: {known})")


def _is_among(delta: Delta, commits: frozenset[str]) -> bool:
    cited = [evidence.commit for evidence in delta.evidence if evidence.commit]
    return not cited or not commits.isdisjoint(cited)


def _masked_notes(run: Reflection) -> Reflection:
    """The iterations quote commits too, and are stored and printed beside the deltas."""
    notes = mask_all(msgspec.to_builtins(replace(run, deltas=(), leads=())))
    return msgspec.convert(notes, Reflection)


def _remember_rulings(project: Project, run: Reflection, earlier: frozenset[str]) -> set[str]:
    """So that a run without the model does not undo its work. Returns the ids of what it wrote."""
    if not run.judged:
        return set()
    left = {mark_of(delta): delta.id for delta in run.deltas}
    project.database.remember(_OVERRULED, sorted(earlier.union(run.judged) - left.keys()))
    return {id for mark, id in left.items() if mark not in run.judged}


def _keep(project: Project, run: Reflection, rewritten: set[str], replaces: set[str]) -> None:
    """A full run withdraws what earlier ones queued, except a model's words, which cost money.

    Only what was waiting when it began: it knows nothing of a decision that was undone meanwhile.
    """
    earlier = set(project.database.fact(_QUEUED) or ())
    queued = items.offer(project, run.deltas, withdraw=earlier & replaces)
    ours = {delta.id for delta in queued if delta.origin != ORIGIN}
    undoable = earlier.intersection(item.delta.id for item in items.own(project))
    project.database.remember(_QUEUED, sorted((ours | undoable) - rewritten))
    project.database.remember(_LAST_RUN, msgspec.to_builtins(run))
