"""What every lesson about gates is made from, and made into."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property

from garden_tui.host.instructions import content
from garden_tui.learning.candidate import Candidate
from garden_tui.learning.material import Material
from garden_tui.learning.tree.gates import demands
from garden_tui.learning.tree.gates.workshop import Run, Workshop
from garden_tui.queue.check import Check
from garden_tui.queue.details import Evidence

NAME = "gates"

_INSTRUCTIONS = ("CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md")
_MANAGERS = re.compile(r"\b(?:npm|pnpm|yarn|bun)(?: run)? |\bmise (?:run |r )?")
_MAKE = re.compile(r"(?:^|`)make ([\w :-]{1,100}+)", re.M)  # which takes several tasks at once
_BARE_NAME = re.compile(r" (check|run)$|(?<=ruff) format$|^cargo (?=clippy)")
_BY_HOOKS = (
    r"\b(hooks?|pre-commit|prek|lefthook|husky|lint-staged|on commit)\b",
    r"\b(runs|(hooks|will|are|is) run|automatically|enforce[sd])\b",
    r"lint|format|ruff|prettier|biome|clippy",
)
_LEAST_WORDS = 30


class Setting:
    def __init__(self, material: Material) -> None:
        self.material = material
        self.workshop = Workshop(material.snapshot)
        jobs = material.jobs
        self.jobs = [job for job in jobs if job.on_pull_request] or jobs
        self.demands = demands.of_ci(self.jobs, self.workshop)

    @property
    def has_instructions(self) -> bool:
        return len(self._own_instructions.split()) >= _LEAST_WORDS

    @cached_property
    def leaves_lint_to_hooks(self) -> bool:
        """A line of the instructions says that hooks run the linters."""
        lines = (line for line in self._said.split("\n") if not re.search(r"\bnot run", line))
        return any(all(re.search(sign, line) for sign in _BY_HOOKS) for line in lines)

    def is_said(self, *phrases: str) -> bool:
        """Commands mostly stand in code fences and tables, which no entry's advice holds."""
        patterns = (rf"(?<![\w-]){re.escape(_plain(p))}(?![\w-]|:\w)" for p in phrases)
        return any(re.search(pattern, self._said) for pattern in patterns)

    def is_told(self, run: Run) -> bool:
        """The instructions name it, a task that overlaps it, or most of its tools."""
        programs = {_BARE_NAME.sub("", name) for name in run.names}
        if self.is_said(run.command) or 2 * sum(map(self.is_said, programs)) > len(programs):
            return True
        words = set(re.findall(r"(?:make|just|task|rake|run) ([\w:-]++)", self._said))
        named = self.workshop.tasks(run.folder, "|".join(words))
        return any(task.includes(run) or run.includes(task) for task in named if task.kind)

    @cached_property
    def _own_instructions(self) -> str:
        return "\n".join(self.material.snapshot.read(_INSTRUCTIONS).values())

    @cached_property
    def _said(self) -> str:
        loaded = (*self.material.experts, *self.material.private)
        experts = (expert for expert in loaded if expert.kind == "instructions")
        texts = [document.text for expert in experts for document in expert.documents]
        sent = "\n".join(content.parse(text).sent for text in (self._own_instructions, *texts))
        calls = (f"make {word}" for line in _MAKE.findall(sent) for word in line.split())
        return _plain("\n".join([sent, *calls]))


def lesson(
    topic: str,
    text: str,
    why: str,
    rank: float,
    evidence: Iterable[Evidence],
    subjects: Sequence[str],
    *,
    is_known: bool = False,
    check: Check | None = None,
    scope: tuple[str, ...] = (),
    lead: str = "",
) -> Candidate:
    """The topic is its key, which stays when the commands change."""
    cited = tuple({one.path: one for one in evidence}.values())
    return Candidate(
        "add",
        NAME,
        f"{NAME}:{topic}",
        text,
        why,
        section="best_practices",
        confidence=rank,
        evidence=cited,
        support=f"read from {cited[0].path}",
        paths=tuple(one.path for one in cited if one.path),
        check=check,
        scope=scope,
        checked=True,
        lead=lead,
        obvious="the instructions already cover it" * is_known,
        subjects=tuple(subjects),
    )


def defined(run: Run) -> list[Evidence]:
    return [Evidence(f"defines `{run.command}`", path=run.file)] if run.file else []


def _plain(text: str) -> str:
    """`pnpm lint` and `npm run lint` are one command."""
    return _MANAGERS.sub("run ", text.lower())
