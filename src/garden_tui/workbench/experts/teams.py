"""Making experts, giving them teams, and keeping the table and the routing current."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from garden_tui.errors import BadFile, Refusal
from garden_tui.expertise import yaml_reading
from garden_tui.expertise.model import Document, Expert
from garden_tui.growth.routing import triggers
from garden_tui.growth.teams import founding, roles, survey, table
from garden_tui.growth.teams.survey import Survey
from garden_tui.history.commits import recent_commits
from garden_tui.learning.curator.planting import expertise_path
from garden_tui.learning.traces import is_ordinary
from garden_tui.store import files
from garden_tui.store.change import Change, Draft
from garden_tui.text.wording import shorten, slug
from garden_tui.workbench.bench import Workbench
from garden_tui.workbench.experts import routing
from garden_tui.workbench.growing.stack import project_files

_COMMITS = 1000


def plan_create(
    bench: Workbench, domain: str, embedded: bool = False, globs: Sequence[str] = ()
) -> Change:
    """Filled from the files that `globs` match, or else from those that bear the domain's name."""
    draft, path = Draft(), new_expertise(bench, domain)
    found = look_at(bench, domain, globs)
    purpose = founding.describe(domain, found)
    if not found.scope:
        draft.notes.append(f"No file bears the name {domain}, so it starts empty; see --path")
    if embedded:
        folder = bench.places.root / ".claude/commands/experts" / f"{domain}-expert"
        stem = f"{slug(domain, '_')}_expert"
        for role, text in founding.command_texts(domain, found, bench.today().isoformat()).items():
            write_new(draft, folder / f"{stem}_{role}.md", text)
        pattern = f"/experts:{folder.name}:{stem}_{{role}}"
        register(
            bench,
            draft,
            _row(bench, domain, purpose, folder, ("plan", "build", "improve")),
            pattern,
        )
    else:
        write_new(draft, path, founding.expertise_text(purpose, found))
        add_team(bench, draft, domain, path, purpose, found.is_operational)
    return draft.change(f"Create the expert {domain}", f"{domain} joins the experts")


def missing_roles(bench: Workbench, expert: Expert) -> list[str]:
    """What `plan_team` would add."""
    names = {agent.name for agent in bench.roster().agents if agent.scope == "project"}
    return [
        role
        for role in roles.ROLES
        if expert.kind == "yaml"
        and roles.member(expert, role) is None
        and roles.agent_name(_short(expert), role) not in names
    ]


def plan_team(bench: Workbench, domain: str) -> Change:
    """Give a YAML expert the agents that it lacks."""
    draft, expert = Draft(), bench.expert(domain)
    if expert.kind != "yaml":
        hint = "; convert it first" if expert.kind == "embedded" else ""
        raise Refusal(f"{domain} has no expertise.yaml for a team to work from{hint}")
    wanted = missing_roles(bench, expert)
    add_team(bench, draft, _short(expert), expert.path, purpose_of(expert), True, wanted)
    return draft.change(f"Give {domain} its team", f"{domain} gets its team")


def new_expertise(bench: Workbench, domain: str) -> Path:
    """Where a new expert's file goes. Refuses a name that is unsafe or taken."""
    path = expertise_path(bench.places.root, domain)
    if "---" in domain:  # the host would end the agents' frontmatter there
        raise Refusal(f"“{domain}” cannot name an expert: it has three hyphens in a row")
    if any(slug(expert.domain) == slug(domain) for expert in bench.experts()):
        raise Refusal(f"there is an expert named {domain} already; choose another name")
    return path


def look_at(bench: Workbench, domain: str, globs: Sequence[str] = ()) -> Survey:
    root, paths, commits = bench.places.root, project_files(bench), []
    paths = [p for p in paths if p.isprintable() and (root / p).is_file()]
    with suppress(Refusal):  # the files alone are enough
        commits = list(filter(is_ordinary, recent_commits(bench.git, _COMMITS)))
    own = [] if globs else survey.named_after(domain, paths, commits)
    for glob in globs:
        if not (found := survey.matching(glob, paths)):
            raise Refusal(f"no file matches {glob}; give paths from the project's root")
        own += found

    def read(path: str) -> str:
        with suppress(BadFile):
            is_inside = (root / path).resolve().is_relative_to(root)
            return (files.read(root / path) or "") if is_inside else ""
        return ""

    return survey.survey(sorted(set(own)), paths, commits, read)


def add_team(
    bench: Workbench,
    draft: Draft,
    domain: str,
    expertise: Path,
    purpose: str,
    is_operational: bool = True,
    wanted: Sequence[str] = tuple(roles.ROLES),
) -> dict[str, Path]:
    """Write the agents, and register the expert. Returns their files, by role."""
    folder = expertise_path(bench.places.root, domain).parent
    team = {role: folder / f"{roles.agent_name(domain, role)}.md" for role in wanted}
    others = {a.name: a.path for a in bench.roster().agents if a.scope == "project"}
    for role, path in team.items():
        name = roles.agent_name(domain, role)
        if name in others and draft.read(others[name]) is not None:
            raise BadFile(others[name], f"is named {name} already; nothing was changed")
        text = roles.agent_text(domain, role, bench.places.relative(expertise), is_operational)
        write_new(draft, path, text)
    row = _row(bench, domain, purpose, expertise.parent, tuple(roles.ROLES))
    register(bench, draft, row, roles.agent_name(domain, "{role}"))
    return team


def register(bench: Workbench, draft: Draft, row: table.Row, agent_pattern: str) -> None:
    """Put the expert into the table in `CLAUDE.md`, and into the routing."""
    root = bench.places.root
    texts = {root / name: draft.read(root / name) for name in ("CLAUDE.md", ".claude/CLAUDE.md")}
    holders = [path for path, text in texts.items() if text and table.has_table(text)]
    path = next(iter([*holders, *(p for p in texts if texts[p] is not None), *texts]))
    others = [] if holders else [e for e in bench.experts() if e.kind != "instructions"]
    rows = [*(row_of(bench, e) for e in others if e.domain != row.domain), row]
    if "\0" not in (text := texts[path] or "") and (changed := table.with_rows(text, rows)):
        draft.write(path, changed)
    else:
        draft.notes.append(f"{path.name} cannot take the table of experts, and is left as it is")
    path, _ = routing.table(bench)
    rule = triggers.Rule((slug(row.domain, " "),), agent_pattern)
    draft.write(path, triggers.with_rule(path, draft.read(path) or "", row.domain, rule))


def row_of(bench: Workbench, expert: Expert) -> table.Row:
    members = [role for role in roles.ROLES if roles.member(expert, role)]
    return _row(bench, expert.domain, purpose_of(expert), expert.path.parent, members)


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
    document = yaml_reading.read(path, text)
    for problem in (problem for problem in document.problems if problem.severity == "error"):
        raise BadFile(path, f"would be {problem.message}; nothing was changed", problem.line)
    return document


def _row(
    bench: Workbench, domain: str, purpose: str, folder: Path, members: Sequence[str]
) -> table.Row:
    """The purpose is cut at a word, since half a path would look like one that is gone."""
    sentence = " ".join(purpose.split()).partition(". ")[0]
    short = sentence if len(sentence) <= 120 else f"{shorten(sentence, 120).rpartition(' ')[0]} …"
    return table.Row(domain, short, f"{bench.places.relative(folder)}/", ", ".join(members))


def _short(expert: Expert) -> str:
    """Of two experts with one name, the second is called by its path, which names no agent."""
    return slug(expert.domain) if "/" in expert.domain else expert.domain
