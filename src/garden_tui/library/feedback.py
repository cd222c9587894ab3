"""What a person said about an agent's work: a proposal, and then a dated note in its prompt."""

from pathlib import Path

from garden_tui.errors import Refusal
from garden_tui.host.agents import agent as agents
from garden_tui.host.agents import composition, management, switches
from garden_tui.host.agents.agent import Agent
from garden_tui.host.agents.roster import Roster, load_roster
from garden_tui.project import Project
from garden_tui.queue import items
from garden_tui.queue.delta import Delta
from garden_tui.queue.details import AgentNote, Evidence
from garden_tui.store.change import Change, Draft
from garden_tui.text import bullets, markdown
from garden_tui.text.lines import Splice, lines_of, splice
from garden_tui.text.secrets import mask
from garden_tui.text.wording import one_line, shorten, slug

ORIGIN = "feedback"
_LONGEST = 1000
_HEADING = "## Feedback on your earlier work"


def submit(project: Project, name: str, quotation: str, finding: str = "") -> list[Delta]:
    """Queue it, unless it was decided before or is in the agent's file already."""
    delta, change = _typed(project, name, quotation, finding)
    return items.offer(project, [delta] if change.edits else [])


def plan_note(project: Project, name: str, quotation: str, finding: str = "") -> Change:
    """For a person who is at the screen, and so needs no queue."""
    return _typed(project, name, quotation, finding)[1]


def _typed(project: Project, name: str, quotation: str, finding: str) -> tuple[Delta, Change]:
    if not quotation.strip():
        raise Refusal("the quotation is empty; give the person's own words")
    if max(len(quotation.strip()), len(finding)) > _LONGEST:
        raise Refusal(f"a quotation or a finding is longer than {_LONGEST:,} characters")
    agent, day = load_roster(project).find(name), project.today().isoformat()
    delta = proposal(AgentNote(agent.name, day, quotation, finding), day)
    assert isinstance(delta.details, AgentNote)
    plan_item(project, draft := Draft(), delta.details)
    return delta, draft.change(f"Give feedback to {agent.name}")


def proposal(note: AgentNote, where: str) -> Delta:
    """`where` says when and where the words were said."""
    words, finding, task = (one_line(mask(t)) for t in (note.quotation, note.finding, note.task))
    return Delta(
        kind="agent",
        origin=ORIGIN,
        key=f"{ORIGIN} {note.name} {slug(words) or words} {slug(finding)}",
        text=f"Tell {note.name}: “{words}”",
        why=f"You dismissed its finding “{finding}”" if finding else "You corrected its work",
        confidence=0.9,
        evidence=(Evidence(f"{where}: “{words}”"),),
        details=AgentNote(note.name, note.day, words, finding, shorten(task, 120)),
        more="The note goes into the agent's prompt, so it costs tokens only when the agent runs. "
        "A plugin's file is never edited: the note goes to an agent that extends it.",
    )


def plan_item(project: Project, draft: Draft, note: AgentNote) -> None:
    roster = load_roster(project)
    agent = roster.find(note.name)
    if agent.state == "broken":
        raise Refusal(f"{agent.name} does not load: {agent.reason}")
    name, path = agent.name, agent.path
    if not switches.is_editable(agent):
        name, path = _stand_in(project, draft, roster, agent)
    text = draft.read(path) or ""
    if _sentence(note) in text:
        return
    draft.write(path, _with_line(text, name, f"- {note.day}: {_sentence(note)}"))


def _sentence(note: AgentNote) -> str:
    if note.finding:
        return bullets.escape(f"You reported “{note.finding}”, and were told: “{note.quotation}”")
    task = f" “{note.task}”" if note.task else " your work"
    return bullets.escape(f"After{task}, you were told: “{note.quotation}”")


def _with_line(text: str, name: str, line: str) -> str:
    """At the end of the agent's own section. One that it carries from its base is the base's."""
    lines = lines_of(text)  # not parsed: real prompts nest fences, and so seem to end in code
    own = range(composition.own_start(name, lines), len(lines))
    start = next((n for n in own if lines[n].strip() == _HEADING), None)
    if start is None:
        return markdown.append(text, [_HEADING, "", line])
    stop = next((n for n in own if n > start and lines[n].startswith("#")), len(lines))
    while not lines[stop - 1].strip():
        stop -= 1
    return splice(text, Splice(stop, stop, [line]))


def _stand_in(project: Project, draft: Draft, roster: Roster, base: Agent) -> tuple[str, Path]:
    """The name and file of the agent that extends this one. It is made if there is none."""
    heirs = [a for a in roster.select() if a.extends == base.name and switches.is_editable(a)]
    if heirs:
        heir = max(heirs, key=lambda a: (a.commands == base.commands, a.scope == "project"))
        return heir.name, heir.path
    is_taken = any(agent.name == slug(base.short_name) for agent in roster.agents)
    name = slug(f"our {base.short_name}" if is_taken else base.short_name)
    for path in draft.written():  # by another note of the same change
        if (made := agents.loadable(draft.read(path) or "")) and made.extends == base.name:
            return made.name, path
    keys = {"description": f"Use in place of {base.name}. {base.description}"}
    text = composition.extension(roster, base, name, keys)
    draft.notes.append(f"{base.name} cannot be edited, so the new agent {name} extends it")
    return name, management.place(project, draft, name, "project", text)
