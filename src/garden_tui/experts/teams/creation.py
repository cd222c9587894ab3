"""Making experts, giving them teams, and keeping the table and the routing current."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from garden_tui.errors import BadFile, Refusal
from garden_tui.experts.curator.new_expert import expertise_path
from garden_tui.experts.discovery import find_expert, find_experts
from garden_tui.experts.formats import yaml_reader
from garden_tui.experts.model import Document, Expert
from garden_tui.experts.routing import triggers
from garden_tui.experts.teams import first_knowledge, members, survey, table
from garden_tui.experts.teams.members import ROLES, member
from garden_tui.experts.teams.survey import Survey
from garden_tui.git.checkout import working_files
from garden_tui.git.commits import recent_commits
from garden_tui.git.kinds import is_ordinary
from garden_tui.host.agents.roster import load_roster
from garden_tui.project import Project
from garden_tui.store import files
from garden_tui.store.change import Change, Draft
from garden_tui.text.globs import matching
from garden_tui.text.wording import shorten, slug

_COMMITS = 1000


def plan_create(
    project: Project, domain: str, embedded: bool = False, globs: Sequence[str] = ()
) -> Change:
    """Filled from the files that `globs` match, or else from those that bear the domain's name."""
    draft, path = Draft(), new_expertise(project, domain)
    found = look_at(project, domain, globs)
    purpose = first_knowledge.describe(domain, found)
    if not found.scope:
        draft.notes.append(f"No file bears the name {domain}, so it starts empty; see --path")
    if embedded:
        folder = project.places.root / ".claude/commands/experts" / f"{domain}-expert"
        stem = f"{slug(domain, '_')}_expert"
        for role, text in first_knowledge.command_texts(
            domain, found, project.today().isoformat()
        ).items():
            write_new(draft, folder / f"{stem}_{role}.md", text)
        pattern = f"/experts:{folder.name}:{stem}_{{role}}"
        register(
            project,
            draft,
            _row(project, domain, purpose, folder, ("plan", "build", "improve")),
            pattern,
        )
    else:
        write_new(draft, path, first_knowledge.expertise_text(purpose, found))
        add_team(project, draft, domain, path, purpose, found.is_operational)
    return draft.change(f"Create the expert {domain}", f"{domain} joins the experts")


def missing_roles(project: Project, expert: Expert) -> list[str]:
    """What `plan_team` would add."""
    names = {agent.name for agent in load_roster(project).agents if agent.scope == "project"}
    return [
        role
        for role in members.ROLES
        if expert.kind == "yaml"
        and members.member(expert, role) is None
        and members.agent_name(_short(expert), role) not in names
    ]


def plan_team(project: Project, domain: str) -> Change:
    """Give a YAML expert the agents that it lacks."""
    draft, expert = Draft(), find_expert(project, domain)
    if expert.kind != "yaml":
        hint = "; convert it first" if expert.kind == "embedded" else ""
        raise Refusal(f"{domain} has no expertise.yaml for a team to work from{hint}")
    wanted = missing_roles(project, expert)
    add_team(project, draft, _short(expert), expert.path, purpose_of(expert), True, wanted)
    return draft.change(f"Give {domain} its team", f"{domain} gets its team")


def new_expertise(project: Project, domain: str) -> Path:
    """Where a new expert's file goes. Refuses a name that is unsafe or taken."""
    path = expertise_path(project.places.root, domain)
    if "---" in domain:  # the host would end the agents' frontmatter there
        raise Refusal(f"“{domain}” cannot name an expert: it has three hyphens in a row")
    if any(slug(expert.domain) == slug(domain) for expert in find_experts(project)):
        raise Refusal(f"there is an expert named {domain} already; choose another name")
    return path


def look_at(project: Project, domain: str, globs: Sequence[str] = ()) -> Survey:
    root, paths, commits = project.places.root, working_files(project.git), []
    paths = [p for p in paths if p.isprintable() and (root / p).is_file()]
    with suppress(Refusal):  # the files alone are enough
        commits = list(filter(is_ordinary, recent_commits(project.git, _COMMITS)))
    own = [] if globs else survey.named_after(domain, paths, commits)
    for glob in globs:
        if not (found := matching([glob], paths)):
            raise Refusal(f"no file matches {glob}; give paths from the project's root")
        own += found

    def read(path: str) -> str:
        is_inside = (root / path).resolve().is_relative_to(root)
        return files.read_if_possible(root / path) if is_inside else ""

    return survey.survey(sorted(set(own)), paths, commits, read)


def add_team(
    project: Project,
    draft: Draft,
    domain: str,
    expertise: Path,
    purpose: str,
    is_operational: bool = True,
    wanted: Sequence[str] = tuple(members.ROLES),
) -> dict[str, Path]:
    """Write the agents, and register the expert. Returns their files, by role."""
    folder = expertise_path(project.places.root, domain).parent
    team = {role: folder / f"{members.agent_name(domain, role)}.md" for role in wanted}
    others = {a.name: a.path for a in load_roster(project).agents if a.scope == "project"}
    for role, path in team.items():
        name = members.agent_name(domain, role)
        if name in others and draft.read(others[name]) is not None:
            raise BadFile(others[name], f"is named {name} already; nothing was changed")
        text = members.agent_text(domain, role, project.places.relative(expertise), is_operational)
        write_new(draft, path, text)
    row = _row(project, domain, purpose, expertise.parent, tuple(members.ROLES))
    register(project, draft, row, members.agent_name(domain, "{role}"))
    return team


def register(project: Project, draft: Draft, row: table.ExpertRow, agent_pattern: str) -> None:
    """Put the expert into the table in `CLAUDE.md`, and into the routing."""
    root = project.places.root
    texts = {root / name: draft.read(root / name) for name in ("CLAUDE.md", ".claude/CLAUDE.md")}
    holders = [path for path, text in texts.items() if text and table.has_table(text)]
    path = next(iter([*holders, *(p for p in texts if texts[p] is not None), *texts]))
    others = [] if holders else [e for e in find_experts(project) if e.kind != "instructions"]
    rows = [*(row_of(project, e) for e in others if e.domain != row.domain), row]
    if "\0" not in (text := texts[path] or "") and (changed := table.with_rows(text, rows)):
        draft.write(path, changed)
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


def sound(path: Path, text: str) -> Document:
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


def _short(expert: Expert) -> str:
    """Of two experts with one name, the second is called by its path, which names no agent."""
    return slug(expert.domain) if "/" in expert.domain else expert.domain
