"""What the model is shown, within a budget of tokens. Whatever does not fit is named."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from garden_tui.experts.model import Document, Expert
from garden_tui.host.instructions.imports import real
from garden_tui.host.instructions.loading import load_instructions
from garden_tui.learning.candidate import Candidate
from garden_tui.learning.material import Material
from garden_tui.learning.model import excerpts
from garden_tui.project import Project
from garden_tui.queue.check import described
from garden_tui.queue.details import Evidence
from garden_tui.text.secrets import mask
from garden_tui.text.wording import count, estimate_tokens, one_line, printable, shorten

_FRAME = 150  # tokens for the headings, and for saying what is left out
_FOR_EVIDENCE = 0.25  # the share of the room that instructions leave to the evidence
_MOST_CITED = 5


@dataclass(frozen=True)
class Briefing:
    candidates: Mapping[str, Candidate]
    """By the label that the model knows them by, such as P1 or L2."""
    instructions: Mapping[str, str]
    """Each file that is shown, by its path."""
    evidence: Sequence[str]
    left_out: str = ""

    @property
    def text(self) -> str:
        parts = {
            "Instructions as they stand": list(self.instructions.values()),
            "Evidence": self.evidence,
            "Proposals": [_described(k, c) for k, c in self.candidates.items() if not c.lead],
            "Leads": [_described(k, c) for k, c in self.candidates.items() if c.lead],
        }
        shown = (
            "\n\n".join((f"# {title}", *(texts or ["None."]))) for title, texts in parts.items()
        )
        gap = [f"Left out for lack of room: {self.left_out}."] * bool(self.left_out)
        return "\n\n".join((*shown, *gap))

    @property
    def contents(self) -> str:
        leads = sum(bool(candidate.lead) for candidate in self.candidates.values())
        return (
            f"{count(len(self.candidates) - leads, 'proposal')}, {count(leads, 'lead')}, "
            f"{count(len(self.instructions), 'file')} of instructions, "
            f"and {count(len(self.evidence), 'excerpt')} of files and commits"
        )


def brief(
    project: Project,
    material: Material,
    proposals: Sequence[Candidate],
    leads: Sequence[Candidate],
    tokens: int,
) -> Briefing:
    """An instruction file is shown whole, or not at all."""
    room = _Room(tokens - _FRAME)
    lessons = [proposal for proposal in proposals if proposal.kind == "add"]
    every = {f"P{n}": proposal for n, proposal in enumerate(lessons, 1)}
    every |= {f"L{n}": lead for n, lead in enumerate(leads, 1)}
    candidates = {k: c for k, c in every.items() if room.takes(_described(k, c), tokens // 2)}

    evidence = excerpts.behind(list(candidates.values()), material)
    spared = min(int(room.left * _FOR_EVIDENCE), sum(map(_cost, evidence)))
    files = {
        path: printable(mask(f'<file path="{path}">\n{document.text.strip()}\n</file>'))
        for path, document in _shared_instructions(project, material).items()
    }
    instructions = {path: text for path, text in files.items() if room.takes(text, spared)}
    shown = [text for text in evidence if room.takes(text)]

    unseen, unshown = len(every) - len(candidates), len(evidence) - len(shown)
    unread = [shorten(path, 70) for path in files if path not in instructions]
    gaps = (
        f"{unseen} of the proposals and leads" * bool(unseen),
        *unread[:3],
        f"{count(len(unread[3:]), 'more file')} of instructions" * bool(unread[3:]),
        count(unshown, "excerpt") * bool(unshown),
    )
    return Briefing(candidates, instructions, shown, ", ".join(filter(None, gaps)))


@dataclass
class _Room:
    left: int

    def takes(self, text: str, sparing: int = 0) -> bool:
        if fits := _cost(text) <= self.left - sparing:
            self.left -= _cost(text)
        return fits


def _cost(text: str) -> int:
    return estimate_tokens(text + "\n\n")


def _shared_instructions(project: Project, material: Material) -> dict[str, Document]:
    """First those that every session gets. Never `material.private`, nor what git ignores."""
    root, tracked = real(project.places.root), material.history.files
    loaded = load_instructions(project, start=project.places.root).files
    always = {real(file.path) for file in loaded if file.loads == "start"}

    def order(expert: Expert) -> tuple[bool, ...]:
        is_asked_for, is_expert = expert.domain == material.domain, expert.kind != "instructions"
        return real(expert.path) not in always, not is_asked_for, is_expert

    documents = {
        real(document.path).relative_to(root).as_posix(): document
        for expert in sorted(material.experts, key=order)
        for document in expert.documents
        if document.text.strip() and real(document.path).is_relative_to(root)
    }
    ignored = project.git.ignored([path for path in documents if path not in tracked])
    return {path: document for path, document in documents.items() if path not in ignored}


def _described(label: str, candidate: Candidate) -> str:
    fields = {
        label: candidate.text,
        "why": candidate.why,
        "only a lead": candidate.lead,
        "paths": ", ".join(candidate.scope),
        "check": described(candidate.check) if candidate.check else "",
        f"mined by {candidate.origin}": candidate.support or "no counts",
        "for": "; ".join(_cited(candidate.evidence)),
        "against": "; ".join(_cited(candidate.counter)),
    }
    return "\n  ".join(
        one_line(mask(f"{name}: {value}")) for name, value in fields.items() if value
    )


def _cited(evidence: Sequence[Evidence]) -> Iterator[str]:
    for item in evidence[:_MOST_CITED]:
        said = (shorten(mask(words or ""), 200) for words in (item.note, item.quote))
        yield " ".join(filter(None, ((item.commit or "")[:7], item.path, *said)))
