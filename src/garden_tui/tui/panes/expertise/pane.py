"""The expertise pane: a tree of experts, sections and entries."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from garden_tui.doctor.examination import FROM_READING, examine
from garden_tui.errors import Refusal
from garden_tui.experts import freshness, search
from garden_tui.experts.curator import revisions
from garden_tui.experts.discovery import find_experts
from garden_tui.experts.freshness import Freshness
from garden_tui.experts.links import links_of
from garden_tui.experts.model import Entry, Expert, Section
from garden_tui.experts.teams import adoption, conversion, creation, split
from garden_tui.findings import Code, Finding, findings_by_file
from garden_tui.learning import runs
from garden_tui.learning.track_record import TrackRecord
from garden_tui.project import Project
from garden_tui.store.change import Change
from garden_tui.text.wording import one_line
from garden_tui.tui.content import Page, Row, Span
from garden_tui.tui.dialogs.form import Field
from garden_tui.tui.dialogs.picker import Choice, Picker
from garden_tui.tui.panes.expertise import pages
from garden_tui.tui.panes.pane import Pane, Topic
from garden_tui.tui.prompts import confirm, fill_in
from garden_tui.tui.session import Session

_MUTABILITY = {"mutable": "dim", "stable": "info", "immutable": "warn"}
_COUNTED: dict[str, tuple[Code, ...]] = {
    "cut": ("cut-value", "cut-description"),
    "conflict": ("conflict",),
    "stale": ("stale-path", "stale-symbol", "stale-tool"),
}
"""The badges on a row, and the findings that each one counts."""


@dataclass(frozen=True)
class Place:
    """What a row stands for."""

    expert: Expert
    section: Section | None = None
    entry: Entry | None = None


class ExpertiseStudy(NamedTuple):
    findings: dict[Path, list[Finding]]
    records: dict[str, TrackRecord]
    freshness: dict[str, Freshness]


class ExpertisePane(Pane[list[Expert], ExpertiseStudy]):
    name = "expertise"
    topics = frozenset({Topic.EXPERTS, Topic.CONFIG})
    study_topics = frozenset({Topic.EXPERTS, Topic.HISTORY, Topic.CONFIG})

    def __init__(self, session: Session) -> None:
        super().__init__(session, ExpertiseStudy({}, {}, {}))

    def load(self) -> list[Expert]:
        return find_experts(self.project)

    def study(self) -> ExpertiseStudy:
        found = findings_by_file(examine(self.project))
        measured = freshness.measure(self.project, find_experts(self.project))
        return ExpertiseStudy(found, runs.track_records(self.project), measured)

    def summary(self, data: list[Expert]) -> str:
        invalid = sum(not expert.valid for expert in data)
        entries = sum(len(expert.entries) for expert in data)
        size = f"{entries:,} entries" if data else ""
        if not invalid:
            return size
        return f"{invalid} invalid" if self.session.is_narrow else f"{size} · {invalid} invalid"

    def empty(self) -> str:
        reflect = self.key("reflect")
        return f"No experts yet: {reflect} proposes lessons. Accepting one creates an expert."

    def rows(self, data: list[Expert]) -> Sequence[Row]:
        return [self._expert_row(expert) for expert in data]

    def describe(self, data: list[Expert]) -> Page:
        value = self.selected(Place, "an expert")
        found, keys = self._found(value), self.session.keys
        if value.entry:
            record = self.studied.records.get(value.entry.id)
            return pages.entry(self.project, value.expert, value.entry, found, record, keys)
        if value.section:
            return pages.section(value.expert, value.section, found)
        return pages.expert(self.project, value.expert, found, self.studied.freshness, keys)

    def go_to(self, expert: Expert, entry: Entry | None) -> None:
        section = expert.document(entry.file).section_at(entry.line) if entry else None
        places = Place(expert), Place(expert, section), Place(expert, section, entry)
        self.tree.reveal(*map(_key, places[: 3 if entry else 1]))
        self.focus()

    def edit(self) -> None:
        place = self.selected(Place, "an expert")
        spot = place.entry or place.section or next(iter(self._found(place)), None)
        self.session.edit(spot.file if spot else place.expert.path, spot.line if spot else 1)
        self.reload()

    def pick(self) -> None:
        expert, entry = self._entry()
        self.session.apply(partial(revisions.plan_pick, self.project, expert, entry))

    def follow(self) -> None:
        expert, entry = self._entry()
        links = links_of(expert.document(entry.file), entry)
        targets = [target for link in links if (target := link.follow(self.data or ()))]
        if not targets:
            raise Refusal("its see_also leads nowhere" if links else "this entry has no see_also")
        if len(targets) == 1:
            return self.go_to(*targets[0])
        choices = [
            Choice((x, e), [(f"{x.domain}  ", "info"), (e.statement if e else "", "")])
            for x, e in targets
        ]
        return self.session.open(Picker("See also", choices, lambda target: self.go_to(*target)))

    def ask(self) -> None:
        def find(question: str) -> list[Choice[tuple[Expert, Entry]]]:
            experts = {expert.domain: expert for expert in find_experts(self.project)}
            short = self.project.places.short
            return [
                Choice(
                    (experts[a.domain], a.entry),
                    [(f"{a.domain} ", "info"), (a.entry.statement, "")],
                    about=f"{short(a.entry.file)}:{a.entry.line}\n{a.entry.text}",
                )
                for a in search.ask(self.project, question, limit=30)
                if a.domain in experts
            ]

        def start(text: str, show: Callable[[list[Choice[tuple[Expert, Entry]]]], None]) -> None:
            self.session.jobs.start("ask", partial(find, text), show, "question")

        self.session.open(Picker("Ask the experts", start, lambda found: self.go_to(*found)))

    def create(self, domain: str = "", paths: str = "") -> None:
        def plan(domain: str, paths: str, kind: str) -> Change:
            globs = tuple(paths.split())
            return creation.plan_create(self.project, domain, kind == "embedded", globs)

        fields = [
            Field("Domain", "database", domain),
            Field("Paths", "src/db/**; found by its name if empty", paths),
            Field("Kind", value="yaml", choices=("yaml", "embedded")),
        ]
        fill_in(self.session, "Create an expert", fields, plan, partial(confirm, self.session))

    def add_team(self) -> None:
        self._reshape(creation.plan_team)

    def adopt(self) -> None:
        self._reshape(adoption.plan_adopt)

    def split(self) -> None:
        self._reshape(split.plan_split)

    def convert(self) -> None:
        self._reshape(conversion.plan_convert)

    def _reshape(self, plan: Callable[[Project, str], Change]) -> None:
        """Plan a change to the expert under the cursor, and show its diff for a yes."""
        work = partial(plan, self.project, self.selected(Place, "an expert").expert.domain)
        self.session.work("Planning", work, partial(confirm, self.session))

    def _entry(self) -> tuple[Expert, Entry]:
        place = self.selected(Place, "an entry")
        if place.entry is None:
            raise Refusal("this key acts on an entry; open the row and go to one")
        return place.expert, place.entry

    def _found(self, place: Place) -> list[Finding]:
        """The expert's own problems, and the doctor's other findings from the last study."""
        paths = (document.path for document in place.expert.documents)
        later = (f for path in paths for f in self.studied.findings.get(path, ()))
        found = [*place.expert.problems, *(f for f in later if f.code not in FROM_READING)]
        if part := place.entry or place.section:
            inside = (f for f in found if f.line in range(part.line, part.end_line + 1))
            return [f for f in inside if f.file == part.file and f.code != "removed-entry"]
        return found

    def _badges(self, place: Place) -> list[Span]:
        codes = Counter(finding.code for finding in self._found(place))
        counts = {word: sum(codes[code] for code in of) for word, of in _COUNTED.items()}
        badges = [(f"{number} {word} ", "warn") for word, number in counts.items() if number]
        return badges + [("✗ invalid ", "bad")] * bool(codes["invalid-yaml"] + codes["unreadable"])

    def _behind(self, expert: Expert) -> list[Span]:
        """The one furthest behind stands out, and is the only one that a narrow screen shows."""
        measured = self.studied.freshness.get(expert.domain)
        if not measured or not measured.commits:
            return []
        if expert.domain == freshness.furthest_behind(self.studied.freshness):
            return [(f"▲ {measured.figure} behind ", "warn")]
        return [] if self.session.is_narrow else [(f"{measured.figure} behind ", "dim")]

    def _expert_row(self, expert: Expert) -> Row:
        budget, place = expert.budget(self.project.config_or_defaults().budget), Place(expert)
        size = f"{expert.lines}{'>' if expert.lines > budget else '/'}{budget}"
        right = [*self._badges(place), *self._behind(expert)]
        right.append((f"{size:>7}", "warn" if expert.lines > budget else "dim"))
        children = partial(self._section_rows, expert)
        return Row(_key(place), [(expert.domain, "bold")], right, place, children)

    def _section_rows(self, expert: Expert) -> list[Row]:
        rows = []
        for section in expert.sections:
            place = Place(expert, section)
            left = [(section.name, ""), (f" {len(section.entries)}", "dim")]
            right = [*self._badges(place), (section.mutability, _MUTABILITY[section.mutability])]
            rows.append(
                Row(_key(place), left, right, place, partial(self._entry_rows, expert, section))
            )
        return rows

    def _entry_rows(self, expert: Expert, section: Section) -> list[Row]:
        rows = []
        for entry in section.entries:
            place = Place(expert, section, entry)
            right = [(entry.date, "dim")] if entry.date else []
            if record := self.studied.records.get(entry.id):
                score = f"held {record.held}/{len(record.trials)}" if record.trials else "untried"
                right.append((f" {score}", "warn" if record.is_failing else "info"))
            badges = [("≠ conflict", "warn")] if entry.id in expert.rivals else self._badges(place)
            left = [("  · ", "dim"), (one_line(entry.statement[:300]), "")]
            right += [(f" {text.strip()}", style) for text, style in badges]
            rows.append(Row(_key(place), left, right, place, words=f"{entry.topic} {entry.text}"))
        return rows


def _key(place: Place) -> tuple[object, ...]:
    section = place.section
    namesakes = [s for s in place.expert.sections if section and s.name == section.name]
    which = next((n for n, s in enumerate(namesakes) if s is section), 0)
    return place.expert.path, section and section.name, which, place.entry and place.entry.id
