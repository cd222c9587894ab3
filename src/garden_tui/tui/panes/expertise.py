"""The expertise pane: a tree of experts, sections and entries."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from garden_tui.doctor import examination
from garden_tui.errors import Refusal
from garden_tui.experts.curator import revisions
from garden_tui.experts.discovery import find_experts
from garden_tui.experts.links import links_of
from garden_tui.experts.model import Entry, Expert, Section
from garden_tui.findings import Finding, findings_by_file
from garden_tui.learning import runs
from garden_tui.learning.track_record import TrackRecord
from garden_tui.text.wording import one_line
from garden_tui.tui.content import Page, Row, Span
from garden_tui.tui.pages import experts as pages
from garden_tui.tui.panes.pane import Pane
from garden_tui.tui.session import Session

_MUTABILITY = {"mutable": "dim", "stable": "info", "immutable": "warn"}


@dataclass(frozen=True)
class Place:
    """What a row stands for."""

    expert: Expert
    section: Section | None = None
    entry: Entry | None = None


class ExpertisePane(Pane[list[Expert]]):
    topics = frozenset({"experts", "config"})
    study_topics = frozenset({"experts", "history", "config"})

    def __init__(self, session: Session, name: str) -> None:
        super().__init__(session, name)
        self._findings: dict[Path, list[Finding]] = {}
        self._records: dict[str, TrackRecord] = {}

    def load(self) -> list[Expert]:
        return find_experts(self.project)

    def study(self) -> tuple[dict[Path, list[Finding]], dict[str, TrackRecord]]:
        return findings_by_file(examination.examine(self.project)), runs.track_records(self.project)

    def learn(self, result: tuple[dict[Path, list[Finding]], dict[str, TrackRecord]]) -> None:
        self._findings, self._records = result

    def summary(self, data: list[Expert]) -> str:
        invalid = sum(not expert.valid for expert in data)
        entries = sum(len(expert.entries) for expert in data)
        size = f"{entries:,} entries" if data else ""
        if not invalid:
            return size
        return f"{invalid} invalid" if self.session.is_narrow else f"{size} · {invalid} invalid"

    def empty(self) -> str:
        reflect = self.key("reflect")
        return f"No experts yet: {reflect} proposes lessons. Accepting one plants the first expert."

    def rows(self, data: list[Expert]) -> Sequence[Row]:
        return [self._expert_row(expert) for expert in data]

    def describe(self, data: list[Expert], value: Place) -> Page:
        found, keys = self._found(value), self.session.keys
        if value.entry:
            record = self._records.get(value.entry.id)
            return pages.entry(self.project, value.expert, value.entry, found, record, keys)
        if value.section:
            return pages.section(value.expert, value.section, found)
        return pages.expert(self.project, value.expert, found, keys)

    def go_to(self, expert: Expert, entry: Entry | None) -> None:
        section = expert.document(entry.file).section_at(entry.line) if entry else None
        keys = [
            _key(Place(expert)),
            _key(Place(expert, section)),
            _key(Place(expert, section, entry)),
        ]
        self.tree.reveal(*keys[: 3 if entry else 1])
        self.session.focus(self.name)

    def do_edit(self) -> None:
        place = self.selected(Place, "an expert")
        spot = place.entry or place.section or next(iter(self._found(place)), None)
        self.session.app.edit(spot.file if spot else place.expert.path, spot.line if spot else 1)
        self.reload()

    def do_pick(self) -> None:
        expert, entry = self._entry()
        self.session.apply(partial(revisions.plan_pick, self.project, expert, entry))

    def do_follow(self) -> None:
        expert, entry = self._entry()
        links = links_of(expert.document(entry.file), entry)
        targets = [target for link in links if (target := link.follow(self.data or ()))]
        if not targets:
            raise Refusal("its see_also leads nowhere" if links else "this entry has no see_also")
        if len(targets) == 1:
            return self.go_to(*targets[0])
        from garden_tui.tui.dialogs.picker import Picker, among

        rows = [
            Row(n, [(f"{x.domain}  ", "info"), (e.statement if e else "", "")], (), (x, e))
            for n, (x, e) in enumerate(targets)
        ]
        return self.session.app.open_dialog(
            Picker("See also", among(rows), lambda t: self.go_to(*t))
        )

    def _entry(self) -> tuple[Expert, Entry]:
        place = self.selected(Place, "an entry")
        if place.entry is None:
            raise Refusal("this key acts on an entry; open the row and go to one")
        return place.expert, place.entry

    def _found(self, place: Place) -> list[Finding]:
        """What reading found is fresh. The doctor's other findings follow a moment later."""
        paths = (document.path for document in place.expert.documents)
        later = (f for path in paths for f in self._findings.get(path, ()))
        found = [
            *place.expert.problems,
            *(f for f in later if f.code not in examination.FROM_READING),
        ]
        if part := place.entry or place.section:
            inside = range(part.line, part.end_line + 1)
            return [
                f
                for f in found
                if f.file == part.file and f.line in inside and f.code != "removed-entry"
            ]
        return found

    def _badges(self, place: Place) -> list[Span]:
        codes = Counter(f.code.partition("-")[0] for f in self._found(place))
        badges = [
            (f"{codes[code]} {code} ", "warn")
            for code in ("cut", "conflict", "stale")
            if codes[code]
        ]
        return badges + [("✗ invalid ", "bad")] * bool(codes["invalid"] + codes["unreadable"])

    def _expert_row(self, expert: Expert) -> Row:
        budget, place = expert.budget(self.project.config_or_defaults().budget), Place(expert)
        size = f"{expert.lines}{'>' if expert.lines > budget else '/'}{budget}"
        right = [*self._badges(place), (f"{size:>7}", "warn" if expert.lines > budget else "dim")]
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
            if record := self._records.get(entry.id):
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
