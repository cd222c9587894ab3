"""The expertise pane: a tree of experts, their rules, sections and entries."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from garden_tui.doctor.examination import examine
from garden_tui.errors import Refusal
from garden_tui.experts import freshness, search
from garden_tui.experts.curator import by_hand, revisions
from garden_tui.experts.discovery import find_experts
from garden_tui.experts.links import links_of
from garden_tui.experts.model import Entry, Expert
from garden_tui.experts.teams import adoption, conversion, creation
from garden_tui.findings import findings_by_file
from garden_tui.learning import runs
from garden_tui.project import Project
from garden_tui.rules.rulebook import CheckableLine
from garden_tui.store.change import Change
from garden_tui.text.wording import count
from garden_tui.tui.content import Page, Row
from garden_tui.tui.dialogs.form import Field
from garden_tui.tui.dialogs.picker import Choice, Picker
from garden_tui.tui.keymap import Action
from garden_tui.tui.panes.expertise import pages
from garden_tui.tui.panes.expertise.rows import ExpertiseStudy, ExpertRows, Place, key_of, rules_key
from garden_tui.tui.panes.pane import Pane, Topic
from garden_tui.tui.prompts import confirm, fill_in
from garden_tui.tui.rules import pages as rule_pages
from garden_tui.tui.rules.hook import HookMenu
from garden_tui.tui.rules.ledger import Ledger
from garden_tui.tui.rules.rows import Breach, RuleGroup
from garden_tui.tui.session import Session

_ON_A_RULE = "expertise.accept expertise.check hook edit undo filter help quit"
_ON_AN_ENTRY = [f"expertise.{act}" for act in ("resolve", "reword", "retire", "move", "merge")]


class ExpertisePane(Pane[list[Expert], ExpertiseStudy]):
    name = "expertise"
    topics = frozenset({Topic.EXPERTS, Topic.CONFIG})
    study_topics = frozenset({Topic.EXPERTS, Topic.HISTORY, Topic.CONFIG})

    def __init__(self, session: Session) -> None:
        super().__init__(session, ExpertiseStudy({}, {}, {}))
        self.ledger = Ledger(session, self.redraw)
        self.hook: HookMenu = HookMenu(session, self.ledger)

    def load(self) -> list[Expert]:
        return find_experts(self.project)

    def study(self) -> ExpertiseStudy:
        found = findings_by_file(self.project.apart(examine))
        measured = self.project.apart(freshness.measure, find_experts(self.project))
        return ExpertiseStudy(found, self.project.apart(runs.track_records), measured)

    def start_studying(self) -> None:
        self.ledger.reload()
        super().start_studying()

    def summary(self, data: list[Expert]) -> str:
        invalid = sum(not expert.valid for expert in data)
        entries = sum(len(expert.entries) for expert in data)
        broken = self.ledger.breaches(self.ledger.rules)
        facts = [count(entries, "entry", "entries")] * bool(data)
        facts += [count(broken, "breach", "breaches")] * bool(broken)
        facts += [f"{invalid} invalid"] * bool(invalid)
        return " · ".join(facts[-1:] if self.session.is_narrow else facts)

    def empty(self) -> str:
        reflect = self.key("reflect")
        return f"No experts yet: {reflect} proposes lessons. Accepting one creates an expert."

    def rows(self, data: list[Expert]) -> Sequence[Row]:
        return self._rows.of_experts(data)

    def describe(self, data: list[Expert]) -> Page:
        project, ledger, keys = self.project, self.ledger, self.session.keys
        match self.value:
            case RuleGroup(rules):
                return rule_pages.group(ledger, rules, keys)
            case CheckableLine() as rule:
                return rule_pages.rule(project, ledger, rule, keys)
            case Breach(rule, trial):
                return rule_pages.breach(project, rule, trial)
        value = self.selected(Place, "an expert")
        found = self._rows.found(value)
        held = rule_pages.summary(ledger, self.rules_here(), f"{self.key('fold')} opens them")
        if value.entry:
            return pages.entry(project, value.expert, value.entry, found, held, keys)
        if value.section:
            return pages.section(value.expert, value.section, found)
        return pages.expert(project, value.expert, found, self.studied.freshness, held, keys)

    def hinted(self) -> list[Action]:
        rules, value = self.rules_here(), self.value
        shown = {
            "expertise.accept": any(not rule.stored for rule in rules),
            "expertise.check": bool(rules or (isinstance(value, Place) and value.entry)),
            "expertise.consolidate": isinstance(value, Place)
            and value.expert.lines > value.expert.budget(self.project.config_or_defaults().budget),
            "hook": any(rule.stored for rule in rules),
        }
        actions = {action.id: action for action in self.session.keys.actions}
        if rules and not isinstance(value, Place):
            ids = _ON_A_RULE.split()
        elif isinstance(value, Place) and value.entry and value.section:
            shown |= dict.fromkeys(_ON_AN_ENTRY, not value.section.protected)
            shown["expertise.resolve"] &= by_hand.is_open_issue(value.entry)
            ids = ["expertise.accept", *_ON_AN_ENTRY, "expertise.add", "expertise.check"]
            ids += ["edit", "undo", "filter", "help", "quit"]
        else:
            ids = ["rules"] * bool(self.ledger.rules) + [a.id for a in super().hinted()]
            ids = [id for id in ids if id not in _ON_AN_ENTRY]
        hints = (actions[id] for id in ids if actions[id].keys and shown.get(id, True))
        return [replace(action, hint=action.hint or action.id) for action in hints]

    def show_cursor(self) -> None:
        super().show_cursor()
        if self.session.active == self.name:
            self.show_hints()

    def rules_here(self) -> list[CheckableLine]:
        """Those that the row under the cursor stands for, or holds."""
        match self.value:
            case RuleGroup(rules):
                return rules
            case (CheckableLine() as rule) | Breach(rule, _):
                return [rule]
            case Place() as place:
                return self._rows.rules(place)
        return []

    def go_to_rules(self, rule: CheckableLine | None = None) -> None:
        if not (rules := self.ledger.rules):
            write = self.key("expertise.check")
            raise Refusal(f"no line here can be tested yet; on an entry, {write} adds a check")
        rule = rule or max(rules, key=lambda rule: self.ledger.breaches([rule]))
        home = next((e for e in self.data or () if rule in self._rows.rules(Place(e))), None)
        group = rules_key(home)
        self.tree.reveal(*([key_of(Place(home))] if home else []), group, (group, rule.id))
        self.focus()

    def go_to(self, expert: Expert, entry: Entry | None) -> None:
        section = expert.document(entry.file).section_at(entry.line) if entry else None
        places = Place(expert), Place(expert, section), Place(expert, section, entry)
        self.tree.reveal(*map(key_of, places[: 3 if entry else 1]))
        self.focus()

    def edit(self) -> None:
        if not isinstance(self.value, Place) and (rules := self.rules_here()):
            rule = rules[0]
            self.session.edit(rule.file if rule.line else rule.stored or rule.file, rule.line)
        else:
            place = self.selected(Place, "an expert")
            spot = place.entry or place.section or next(iter(self._rows.found(place)), None)
            self.session.edit(spot.file if spot else place.expert.path, spot.line if spot else 1)
        self.reload()

    def pick(self) -> None:
        expert, entry = self.entry_here()
        self.session.apply(partial(revisions.plan_pick, self.project, expert, entry))

    def follow(self) -> None:
        expert, entry = self.entry_here()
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

    def convert(self) -> None:
        self._reshape(conversion.plan_convert)

    def _reshape(self, plan: Callable[[Project, str], Change]) -> None:
        """Plan a change to the expert under the cursor, and show its diff for a yes."""
        work = partial(plan, self.project, self.selected(Place, "an expert").expert.domain)
        self.session.work("Planning", work, partial(confirm, self.session))

    def entry_here(self) -> tuple[Expert, Entry]:
        place = self.selected(Place, "an entry")
        if place.entry is None:
            raise Refusal("this key acts on an entry; open the row and go to one")
        return place.expert, place.entry

    @property
    def _rows(self) -> ExpertRows:
        return ExpertRows(self.session, self.studied, self.ledger)
