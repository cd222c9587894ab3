"""One lesson for each generator, and the screen that keeps other miners off its files."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from garden_tui.git import roles
from garden_tui.git.cochange import Traces, union
from garden_tui.git.rules import stem_in
from garden_tui.groups import grouped
from garden_tui.host.instructions import rule_paths
from garden_tui.learning import weights
from garden_tui.learning.candidate import Candidate, Revision, change, drop
from garden_tui.learning.material import Material
from garden_tui.learning.miners.miner import Miner
from garden_tui.learning.miners.phrases import code, listing
from garden_tui.learning.tree.generated.commands import Command, Commands, plain
from garden_tui.learning.tree.generated.generators import Generator
from garden_tui.learning.tree.generated.names import names_for
from garden_tui.learning.tree.generated.snapshots import Recorder
from garden_tui.queue.check import NeverEdit
from garden_tui.queue.details import Evidence
from garden_tui.text.wording import count

NAME = "generated"

_INPUTS = ("code", "config")
_SAYS_GENERATED = re.compile(
    r"(?i)generat|codegen|(not|never|n't) (\w++[ -])?(edit|modif|touch|change)|by hand|manually"
    r"|(built|derived|produced|written|emitted|rendered|synced) (by|from)|overwrit|output of"
)
_SAYS_RECORDED = re.compile(r"(?i)updat|accept|review|record|generat|bless")
_SNAPSHOTS = re.compile(r"(?i)snapshot|golden")
_TRIAL_FOLDER = re.compile(r"(?i)(^|[/_-])(tests?|e2e|fixtures?|examples?|templates?|starters?)/")
_FROM_A_SAMPLE = re.compile(r"\bcp (?:-\w++ )?\S{0,200}[._-](?:example|sample|template|dist)[. ]")
_MANIFESTS = ("package.json", "Cargo.toml", "pyproject.toml")


def _mine(material: Material) -> Iterator[Candidate]:
    if material.only is not None:
        return
    generators = material.generators
    lessons = [_lesson(g, material) for g in _joined(generators.found, generators.commands)]
    lessons.sort(key=lambda one: (bool(one.lead) or _is_said(one, material), -one.merit))
    for place, lesson in enumerate(lessons):
        is_surplus = place >= weights.MOST_GENERATORS and not lesson.lead
        yield replace(lesson, lead="other generated files change more") if is_surplus else lesson
    yield from (_on_snapshots(recorder, material) for recorder in generators.recorders)
    yield from (_on_workflow(*pair, material) for pair in generators.committed.items())
    if paths := generators.unexplained:
        names = names_for(paths, material.snapshot.blobs)[: weights.SUPPORT]
        yield Candidate(
            "add",
            NAME,
            f"{NAME}:unexplained",
            f"Do not edit {listing(names, 'or')} by hand.",
            evidence=tuple(Evidence("says that it is generated", path=p) for p in paths[:3]),
            support=f"{count(len(paths), 'file')} marked as generated",
            paths=tuple(paths[:3]),
            lead="nothing shows which command writes them",
        )


def _joined(generators: Sequence[Generator], commands: Commands) -> Iterator[Generator]:
    """Under the task that people run: the one that calls `go generate`, or that CI compares."""
    tasks = [c for c in commands.all if c.kind == "task"]
    umbrellas = {
        task: commands.started_by(task.text, task.folder)
        for task in tasks
        if task.says_it_generates and commands.compared_in(task)
    }

    def caller(generator: Generator) -> Command:
        own = generator.command
        if own.kind == "directive":
            above = (task for task in tasks if task.folder in roles.upwards(own.folder))
            every = (task for task in above if task.script.lstrip("@") == "go generate ./...")
            return next(every, own)
        wider = [u for u in umbrellas if u.folder == own.folder and plain(own.text) in umbrellas[u]]
        is_apart = generator.sources or not wider
        return own if is_apart else max(wider, key=lambda task: len(umbrellas[task]))

    for parts in grouped(generators, lambda g: (caller(g).text, caller(g).folder)).values():
        whole = tuple(path for part in parts for path in part.whole)
        partly = tuple(path for part in parts for path in part.partly)
        sources = parts[0].sources if len(parts) == 1 else ()
        yield Generator(caller(parts[0]), whole, partly, sources)


def _lesson(generator: Generator, material: Material) -> Candidate:
    command, files, traces = generator.command, material.snapshot.blobs, material.traces
    whole, partly = names_for(generator.whole, files), names_for(generator.partly, files)
    names, outputs = [*whole, *partly], [*generator.whole, *generator.partly]
    changes = union(traces.changed.get(path, 0) for path in outputs)
    lately = (changes >> max(len(traces.ordinary) - weights.GENERATED_WINDOW, 0)).bit_count()
    call = _call(command)
    workflow = material.generators.commands.compared_in(command)
    lead = "" if lately else "its files have not changed for long"
    if len(names) > weights.MOST_OUTPUTS:
        whole, partly = whole[: weights.SUPPORT], partly[: weights.SUPPORT]
        lead = "its files are too scattered to name"
    elif not whole and not generator.sources:
        lead = "it writes only parts of files, from sources that are not shown"
    lead = _doubt(command, outputs, changes, material) or lead
    triggers = () if generator.sources or not whole else _triggers(changes, outputs, traces)
    made = material.generators.outputs
    triggers = tuple(p for p in triggers if p.startswith(command.folder) and p not in made)
    globs = tuple(_glob(name) for name in whole)
    return Candidate(
        "add",
        NAME,
        f"{NAME}:{call}",
        _wording(call, whole, partly, generator.sources)
        + (f" Do so after changing {listing(triggers)}." if triggers else ""),
        "A hand edit is lost at the next run"
        + (", and CI fails on a stale file." if workflow else "."),
        section="known_issues",
        confidence=weights.GENERATED_RANK,
        evidence=(
            Evidence(f"defines {code(call)}", path=command.file),
            *([Evidence("runs it, and looks for a difference", path=workflow)] if workflow else []),
            *(Evidence("is written by it", path=path) for path in outputs[:3]),
        ),
        support=f"writes {count(len(outputs), 'tracked file')}",
        paths=tuple(filter(None, map(_place, (*whole, *partly)))),
        rank=weights.GENERATED_RANK - weights.SELDOM_GENERATED / (1 + lately),
        check=NeverEdit(globs, call) if globs and not lead else None,
        scope=(*globs, *map(_glob, (*partly, *generator.sources, *triggers))),
        lead=lead,
        subjects=(command.name if command.kind == "script" else command.text,),
    )


def _doubt(command: Command, outputs: Sequence[str], changes: int, material: Material) -> str:
    away = [path for path in outputs if not path.startswith(f"{command.folder}/")]
    if _TRIAL_FOLDER.search(f"{command.folder}/") and not away:
        return "it belongs to a fixture or an example"
    if _FROM_A_SAMPLE.search(command.script):
        return "it is copied from a sample, to be edited"
    since = len(material.traces.ordinary) - changes.bit_length()
    if changes.bit_count() == 1 and since > weights.SCAFFOLD_AGE:
        return "its files were generated once, like a scaffold"
    twins = (c for c in material.generators.commands.all if c.script == command.script)
    others = tuple(f"{c.folder}/" for c in twins if c.folder != command.folder)
    if command.kind == "task" and command.folder and any(p.startswith(others) for p in away):
        return "each package generates its own"
    return ""


def _on_snapshots(recorder: Recorder, material: Material) -> Candidate:
    command, paths = recorder
    names, call = names_for(paths, material.snapshot.blobs), _call(command)
    endings = {roles.extension(path) for path in paths}
    if len(names) > weights.SUPPORT and endings <= {".golden", ".snap", ".ambr"}:
        names = sorted(f"**/*{ending}" for ending in endings)
    lead = "its files are too scattered to name" if len(names) > weights.SUPPORT else ""
    names = names[: weights.SUPPORT]
    return Candidate(
        "add",
        NAME,
        f"{NAME}:snapshots {call}",
        f"When expected output changes, update {listing(names)} with {code(call)}, "
        "not by hand, and review the diff.",
        "They are recorded output: a hand edit can differ from what the code produces.",
        section="known_issues",
        confidence=weights.GENERATED_RANK,
        evidence=(
            Evidence(f"defines {code(call)}", path=command.file),
            *(Evidence("is written by it", path=path) for path in paths[:3]),
        ),
        support=f"records {count(len(paths), 'tracked file')}",
        paths=tuple(filter(None, map(_place, names))),
        lead=lead or ("it records few files" if len(paths) < weights.SUPPORT else ""),
        subjects=(command.text,),
    )


def _on_workflow(file: str, paths: list[str], material: Material) -> Candidate:
    names = names_for(paths, material.snapshot.blobs)
    return Candidate(
        "add",
        NAME,
        f"{NAME}:{file}",
        f"Do not edit {listing(names, 'or')} by hand: {code(file)} regenerates and commits "
        f"{'it' if len(paths) == 1 else 'them'}.",
        "A hand edit is lost at the workflow's next run.",
        section="known_issues",
        confidence=weights.GENERATED_RANK,
        evidence=(
            Evidence("generates and commits", path=file),
            *(Evidence("is written by it", path=path) for path in paths[:3]),
        ),
        support=f"writes {count(len(paths), 'tracked file')}",
        paths=tuple(filter(None, map(_place, names))),
        scope=tuple(map(_glob, names)),
        lead="its files are too scattered to name" if len(names) > weights.MOST_OUTPUTS else "",
    )


def _triggers(changes: int, outputs: Sequence[str], traces: Traces) -> tuple[str, ...]:
    """The one file or folder whose commits are nearly the same as those of the outputs."""
    start = (changes & -changes).bit_length()  # past the commit that added them
    along = (path for path, _ in traces.tally(changes).most_common(weights.CAP))
    paths = [
        p for p in along if p in traces.files and p not in outputs and roles.role(p) in _INPUTS
    ]
    paths = [path for path in paths if roles.name(path) not in _MANIFESTS]  # releases change both
    likeness = {}
    for place in filter(None, dict.fromkeys([*paths, *map(roles.folder, paths)])):
        own = union(traces.changed[path] for path in traces.under(place)) >> start
        both, either = own & changes >> start, own | changes >> start
        is_apart = not any(output.startswith(place) for output in outputs)
        if is_apart and both.bit_count() >= weights.JOINT_CHANGES:
            likeness[place] = both.bit_count() / either.bit_count()
    best = sorted(likeness, key=lambda place: -likeness[place])[:1]
    return tuple(place for place in best if likeness[place] >= weights.SOURCE_LIKENESS)


def _call(command: Command) -> str:
    if command.kind == "directive":
        return f"go generate ./{command.folder}".removesuffix(" ./")
    return f"cd {command.folder} && {command.text}" if command.folder else command.text


def _wording(call: str, whole: list[str], partly: list[str], sources: Sequence[str]) -> str:
    if not whole:
        after = f"After changing {listing(sources, 'or')}, run" if sources else "Run"
        return f"{after} {code(call)} to update the generated parts of {listing(partly)}."
    is_one = len(whole) == 1 and not re.search(r"\*|/$", whole[0])
    source = f" from {listing(sources)}" if sources else ""
    text = f"Do not edit {listing(whole, 'or')} by hand: regenerate {'it' if is_one else 'them'}"
    also = f", which also updates parts of {listing(partly)}" if partly else ""
    return f"{text}{source} with {code(call)}{also}."


def _place(name: str) -> str:
    return roles.folder(name.partition("*")[0]) if "*" in name else name


def _glob(name: str) -> str:
    return rule_paths.for_path(name, keep_stars=True)


def _check(candidates: Sequence[Candidate], material: Material) -> Iterator[Revision]:
    for candidate in candidates:
        if _is_said(candidate, material):
            yield drop(candidate, "the instructions already say that it is generated")
        else:
            yield change(candidate, "its files are tracked today", checked=True)


def _is_said(lesson: Candidate, material: Material) -> bool:
    experts = (*material.experts, *material.private)
    entries = [entry.text for expert in experts for entry in expert.entries]
    if lesson.key.startswith(f"{NAME}:snapshots "):
        return any(_SAYS_RECORDED.search(e) and _SNAPSHOTS.search(e) for e in entries)
    lines = (line for entry in entries for line in entry.split("\n"))
    told = "\n".join(filter(_SAYS_GENERATED.search, lines))
    names = re.findall(r"`([^`]++)`", lesson.text.partition(" by hand")[0])
    return 2 * sum(_short_name(name) in told for name in names) >= len(names) > 0


def _short_name(name: str) -> str:
    """What people call it: the last part that tells it from others."""
    parts = name.rstrip("/").split("/")
    if re.fullmatch(r"(index|mod|__init__|\*)\.\w++", parts[-1]) and parts[1:]:
        return next((part for part in parts[-2::-1] if "*" not in part), "") + "/"
    return parts[-1].rpartition("*")[2] or name


def drop_links(candidates: Sequence[Candidate], material: Material) -> Iterator[Revision]:
    """A link from or into a generated file would send people to edit it by hand."""
    for candidate in (c for c in candidates if c.is_mined and c.kind == "add" and c.rules):
        outputs = material.generators.outputs
        for end in dict.fromkeys(end for rule in candidate.rules for end in (rule.when, rule.then)):
            if end in outputs or _is_mostly_generated(end, material):
                yield drop(candidate, f"{end} is generated, and follows its source by a command")
                break


def _is_mostly_generated(pattern: str, material: Material) -> bool:
    pattern += "**" * pattern.endswith("/")
    if "*" not in pattern:
        return False
    generated = sum(stem_in(pattern, path) is not None for path in material.generators.outputs)
    every = (stem_in(pattern, path) is not None for path in material.snapshot.blobs)
    return generated > 0 and 2 * generated > sum(every)


MINER = Miner(NAME, _mine, _check)
