"""Adding, rewording, retiring, merging, moving and resolving the entry under the cursor."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from garden_tui.errors import Refusal
from garden_tui.experts.curator import by_hand
from garden_tui.experts.model import Entry, Expert, Section
from garden_tui.review import curation
from garden_tui.review.curation import Curated, Destination
from garden_tui.store import files
from garden_tui.store.change import Change
from garden_tui.text import meaning
from garden_tui.text.lines import encode, lines_of
from garden_tui.text.wording import one_line, shorten
from garden_tui.tui.dialogs.form import Field
from garden_tui.tui.dialogs.picker import Choice, Picker
from garden_tui.tui.panes.expertise.pane import ExpertisePane
from garden_tui.tui.panes.expertise.rows import Place
from garden_tui.tui.prompts import confirm, fill_in

_REASON = Field("Reason", "optional; for your team's record")


class EntryKeys:
    def __init__(self, pane: ExpertisePane) -> None:
        self.pane, self.session, self.project = pane, pane.session, pane.project

    def add(self) -> None:
        def plan(text: str, reason: str, section: str, domain: str) -> Curated:
            return curation.add(self.project, Destination(domain, section, line), text, reason)

        place = self.pane.value if isinstance(self.pane.value, Place) else None
        section = place and place.section
        if section and section.protected:
            raise Refusal(f"{section.name} is protected: the curator never adds to it")
        topic = f"/{place.entry.topic}" if place and place.entry and place.entry.topic else ""
        line = section.line if section else None
        fields = [
            Field("Lesson", "When you add a column, bump the schema version"),
            Field("Why", "optional; written beside it"),
            Field("Section", "the usual one, if empty", section.name + topic if section else ""),
            Field(
                "In", "an expert or instruction file", place.expert.domain if place else "CLAUDE.md"
            ),
        ]
        self._ask("Add an entry", fields, plan)

    def reword(self) -> None:
        expert, entry = self._entry()
        wordings = by_hand.wordings(expert, entry)

        def ask(field: str) -> None:
            old = wordings[field]
            plan = partial(curation.reword, self.project, expert.domain, entry.id, field=field)
            if "\n" not in old.strip():
                fields = [Field(field.capitalize() or "Text", value=old), _REASON]
                self._ask(_title("Reword", entry), fields, plan)
            else:
                self._ask(_title("Reword", entry), [_REASON], partial(plan, self._edited(old)))

        if not wordings:
            raise Refusal(f"this entry holds only lists; {self.pane.key('edit')} opens the file")
        if len(wordings) == 1:
            return ask(*wordings)
        choices = [
            Choice(key, [(f"{key}  ", "info"), (one_line(words), "")], about=words)
            for key, words in wordings.items()
        ]
        return self.session.open(Picker("Reword which part?", choices, ask))

    def retire(self) -> None:
        expert, entry = self._entry()
        plan = partial(curation.retire, self.project, expert.domain, [entry.id])
        self._ask(_title("Retire", entry), [Field("Reason", "why it no longer holds")], plan)

    def resolve(self) -> None:
        expert, entry = self._entry()
        by_hand.ensure_open_issue(entry)
        plan = partial(curation.resolve, self.project, expert.domain, entry.id)
        self._ask(_title("Resolve", entry), [Field("How", "fixed in 5af086f")], plan)

    def merge(self) -> None:
        expert, entry = self._entry()
        words = next(iter(by_hand.wordings(expert, entry).values()), "")

        def ask(other: Entry) -> None:
            plan = partial(curation.merge, self.project, expert.domain, [entry.id, other.id])
            shown = words if words == one_line(words) else ""
            text = Field("Text", "words for both; as it is, if empty", shown)
            self._ask(_title("Merge in", other), [text, _REASON], plan)

        others = [e for s in _open(expert) for e in s.entries if e != entry]
        if not others:
            raise Refusal(f"{expert.domain} has no other entry to merge")
        others.sort(key=lambda other: -meaning.similarity(entry.text, other.text))
        choices = [
            Choice(e, [(one_line(e.statement), "")], [(e.section, "dim")], e.text) for e in others
        ]
        self.session.open(Picker(_title("Merge which entry into", entry), choices, ask))

    def move(self) -> None:
        expert, entry = self._entry()
        plan = partial(curation.move, self.project, expert.domain, entry.id)

        def go(to: Destination) -> None:
            if to.domain:
                self.session.work("Planning", partial(plan, to), self._confirm)
            else:
                fields = [
                    Field("To", "an expert, or a file such as rules/db.md", expert.domain),
                    Field("Section", "a name, or section/topic"),
                ]
                self._ask(_title("Move", entry), fields, lambda *to: plan(Destination(*to)))

        experts = sorted(self.pane.data or (), key=lambda other: other.domain != expert.domain)
        choices = [choice for other in experts for choice in _places(other, entry)]
        choices.append(Choice(Destination(""), [("A new section or file…", "")]))
        self.session.open(Picker(_title("Move", entry), choices, go))

    def _entry(self) -> tuple[Expert, Entry]:
        """Refuses before anything is typed."""
        self.project.ensure_writable()
        expert, entry = self.pane.entry_here()
        by_hand.ensure_open(expert, entry)
        return expert, entry

    def _edited(self, words: str) -> str:
        """A form's field holds one line, so longer text goes to the editor."""
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "entry.md")
            path.write_bytes(encode(f"{words}\n"))
            self.session.edit(path)
            edited = "\n".join(lines_of(files.read(path) or ""))
        if edited.strip() == words.strip():
            raise Refusal("the text was not changed")
        return edited

    def _ask(self, title: str, fields: Sequence[Field], plan: Callable[..., Curated]) -> None:
        fill_in(self.session, title, fields, plan, self._confirm)

    def _confirm(self, curated: Curated) -> None:
        def follow(_: Change) -> None:
            for expert in self.pane.data or ():
                if curated.entry in expert.entries:
                    self.pane.go_to(expert, curated.entry)

        confirm(self.session, curated.change, follow)


def _title(act: str, entry: Entry) -> str:
    return f"{act} “{shorten(entry.statement, 45)}”"


def _open(expert: Expert) -> list[Section]:
    return [section for section in expert.sections if not (section.protected or expert.read_only)]


def _places(expert: Expert, entry: Entry) -> Iterator[Choice[Destination]]:
    for section in (s for s in _open(expert) if entry not in s.entries):
        left = [(f"{expert.domain} › ", "info"), (expert.label(section), "")]
        to = Destination(expert.domain, section.name, section.line)
        yield Choice(to, left, [(str(len(section.entries)), "dim")])
