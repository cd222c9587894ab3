"""Making experts, giving them teams, and keeping the table and the routing current."""

from collections.abc import Sequence
from pathlib import Path

from garden_tui.errors import BadFile, Refusal
from garden_tui.experts.curator.new_expert import expertise_path
from garden_tui.experts.discovery import find_expert, find_experts
from garden_tui.experts.formats import verbatim, yaml_reader
from garden_tui.experts.model import Document, Expert
from garden_tui.experts.routing import triggers
from garden_tui.experts.teams import first_knowledge, registries, survey, table
from garden_tui.experts.teams.members import ROLES, agent_name, agent_text, member
from garden_tui.host.agents.roster import load_roster
from garden_tui.host.instructions import placement
from garden_tui.project import Project
from garden_tui.store.change import Change, Draft
from garden_tui.text.wording import shorten, slug


def plan_create(
    project: Project, domain: str, embedded: bool = False, globs: Sequence[str] = ()
) -> Change:
    draft, path = Draft(), new_expertise(project, domain)
    found = survey.survey(project, domain, globs)
    purpose = first_knowledge.describe(domain, found)
    if not found.scope:
        draft.notes.append(f"No code is named after {domain}, so it starts empty; see --path")
    if embedded:
        folder = project.places.root / ".claude/commands/experts" / f"{domain}-expert"
        stem = f"{slug(domain, '_')}_expert"
        commands = first_knowledge.command_texts(domain, found, project.today().isoformat())
        for role, text in commands.items():
            write_new(draft, folder / f"{stem}_{role}.md", text)
        row = _row(project, domain, purpose, folder, list(commands))
        register(project, draft, row, f"/experts:{folder.name}:{stem}_{{role}}")
    else:
        write_new(draft, path, first_knowledge.expertise_text(purpose, found))
        add_team(project, draft, domain, path, purpose, found.is_operational)
    registries.note_outdated(project, draft, domain, has_team=not embedded)
    return draft.change(f"Create the expert {domain}", f"{domain} joins the experts")


def plan_team(project: Project, domain: str) -> Change:
    """Give a YAML expert the agents that it lacks."""
    draft, expert = Draft(), find_expert(project, domain)
    if expert.kind != "yaml":
        hint = "; convert it first" if expert.kind == "embedded" else ""
        raise Refusal(f"{domain} has no expertise.yaml for a team to work from{hint}")
    complete_team(project, draft, expert)
    return draft.change(f"Give {domain} its team", f"{domain} gets its team")


def complete_team(
    project: Project,
    draft: Draft,
    expert: Expert,
    roles: Sequence[str] = tuple(ROLES),
    model: str = "",
) -> dict[str, Path]:
    """Write those of these agents that the expert lacks. Returns their files, by role."""
    # The second of two namesakes is called by its path, which cannot be part of an agent's name.
    name = slug(expert.domain) if "/" in expert.domain else expert.domain
    taken = _project_agents(project)
    wanted = [r for r in roles if not member(expert, r) and agent_name(name, r) not in taken]
    return add_team(project, draft, name, expert.path, purpose_of(expert), True, wanted, model)


def new_expertise(project: Project, domain: str) -> Path:
    """Where a new expert's file goes. Refuses a name that is unsafe or taken."""
    path = expertise_path(project.places.root, domain)
    if "---" in domain:  # the host would end the agents' frontmatter there
        raise Refusal(f"“{domain}” cannot name an expert: it has three hyphens in a row")
    if any(slug(expert.domain) == slug(domain) for expert in find_experts(project)):
        raise Refusal(f"there is an expert named {domain} already; choose another name")
    return path


def add_team(
    project: Project,
    draft: Draft,
    domain: str,
    expertise: Path,
    purpose: str,
    is_operational: bool = True,
    wanted: Sequence[str] = tuple(ROLES),
    model: str = "",
) -> dict[str, Path]:
    """Write the agents, and register the expert. Returns their files, by role."""
    folder = expertise_path(project.places.root, domain).parent
    team = {role: folder / f"{agent_name(domain, role)}.md" for role in wanted}
    others = _project_agents(project)
    for role, path in team.items():
        name = agent_name(domain, role)
        if name in others and draft.read(others[name]) is not None:
            raise BadFile(others[name], f"is named {name} already; nothing was changed")
        text = agent_text(domain, role, project.places.relative(expertise), is_operational, model)
        write_new(draft, path, text)
    row = _row(project, domain, purpose, expertise.parent, tuple(ROLES))
    register(project, draft, row, agent_name(domain, "{role}"))
    return team


def register(project: Project, draft: Draft, row: table.ExpertRow, agent_pattern: str) -> None:
    """Put the expert into the table in the project's instructions, and into the routing."""
    root = project.places.root
    rule_file = root / ".claude/rules/experts.md"
    places = [*placement.loaded_root_files(project, draft), rule_file]
    holders = [path for path in places if table.has_table(draft.read(path) or "")]
    path = holders[0] if holders else placement.root_file(project, draft, rule_file)
    others = [] if holders else [e for e in find_experts(project) if e.kind != "instructions"]
    rows = [*(row_of(project, e) for e in others if e.domain != row.domain), row]
    if "\0" not in (text := draft.read(path) or "") and (changed := table.with_rows(text, rows)):
        draft.write(path, changed)
        placement.note_if_unread(project, draft, path)
    else:
        draft.notes.append(f"{path.name} cannot take the table of experts, and is left as it is")
    path, _ = triggers.table(project)
    rule = triggers.Triggers((slug(row.domain, " "),), agent_pattern)
    draft.write(path, triggers.with_rule(path, draft.read(path) or "", row.domain, rule))


def row_of(project: Project, expert: Expert) -> table.ExpertRow:
    members = [role for role in ROLES if member(expert, role)]
    return _row(project, expert.domain, purpose_of(expert), expert.path.parent, members)


def purpose_of(expert: Expert) -> str:
    described = (e for e in expert.entries if e.text.startswith("description:"))
    words = next((e.text for e in described if e.section == "overview"), "")
    return words.removeprefix("description:").strip() or f"Work on {expert.domain}"


def write_new(draft: Draft, path: Path, text: str) -> None:
    if draft.read(path) is not None or path.is_symlink():
        raise BadFile(path, "is in the way; nothing was changed")
    draft.write(path, text)


def write_expertise(draft: Draft, path: Path, lines: Sequence[str]) -> Document:
    document = valid_expertise(path, verbatim.joined(lines))
    write_new(draft, path, document.text)
    return document


def valid_expertise(path: Path, text: str) -> Document:
    """An expertise file that is about to be written, refused unless it is valid."""
    document = yaml_reader.read(path, text)
    for problem in (problem for problem in document.problems if problem.severity == "error"):
        raise BadFile(path, f"would be {problem.message}; nothing was changed", problem.line)
    return document


def _row(
    project: Project, domain: str, purpose: str, folder: Path, members: Sequence[str]
) -> table.ExpertRow:
    """The purpose is cut at a word, since half a path would look like one that is gone."""
    sentence = " ".join(purpose.split()).partition(". ")[0]
    short = sentence if len(sentence) <= 120 else f"{shorten(sentence, 120).rpartition(' ')[0]} …"
    return table.ExpertRow(domain, short, f"{project.places.relative(folder)}/", ", ".join(members))


def _project_agents(project: Project) -> dict[str, Path]:
    return {a.name: a.path for a in load_roster(project).agents if a.scope == "project"}
