"""Adopting an expert: its improve agent submits deltas, and no longer edits the expertise."""

import re

from garden_tui.errors import BadText, Refusal, in_file
from garden_tui.experts.discovery import find_expert
from garden_tui.experts.teams import creation, members, submitting_tools
from garden_tui.project import Project
from garden_tui.store.change import Change, Draft
from garden_tui.text import bullets, markdown
from garden_tui.text.lines import Splice, indent_of, splice
from garden_tui.text.markdown import Markdown

_SUBMITS = "garden-tui queue add"
# Titles that the editing step may have, the surest first.
_TITLES = (
    re.compile(r"(?i)(\W*(step|phase) )?[\d\W]*(update|edit|write|save|rewrite)\b.{0,40}expertise"),
    re.compile(r"(?i).*\b(update|apply|edit|record|write)\b.{0,40}(expert|learning|knowledge)"),
)
_ORDER_TO_EDIT = re.compile(
    r"(?i)\W*(edit|write|update|modify|save)\b.{0,80}(expertise\.yaml|## Expertise|expertise.file)"
)


def plan_adopt(project: Project, domain: str) -> Change:
    draft, expert = Draft(), find_expert(project, domain)
    if (path := members.member(expert, "improve")) is None:
        raise Refusal(f"{domain} has no improve agent; `experts team {domain}` gives it one")
    limit = (
        submitting_tools.for_command if members.command_name(path) else submitting_tools.for_agent
    )
    with in_file(path):
        draft.write(path, limit(adopt(draft.read(path) or "", domain)))
    model = members.member(expert, "question") or members.member(expert, "plan") or path
    name = "".join(members.command_name(model)) or model.stem
    pattern = re.sub(r"(question|plan|improve)(?=(-agent)?$)", "{role}", name)
    creation.register(project, draft, creation.row_of(project, expert), pattern)
    return draft.change(f"Adopt {domain}", f"the improve step of {domain} now submits deltas")


def adopt(text: str, domain: str) -> str:
    """Replace the step that edits, but keep its advice on what to record. Raises `BadText`."""
    if _SUBMITS in text:
        return text
    page = markdown.parse(text)
    lines, steps = page.lines, _steps(page)
    titled = (
        n for title in _TITLES for n in steps if title.match(steps[n]) and n not in page.sealed
    )
    if (start := next(titled, None)) is None:
        if markdown.ends_in_code(text):
            raise BadText("it ends in a code block or a comment that is never closed")
        new = ["## Submitting changes", "", *members.submitting(domain, 0)]
        return markdown.append(text, new)
    headings = {heading.start: heading for heading in page.headings}
    marker, is_heading = lines[start].partition(steps[start])[0], start in headings
    later = (n for n in steps if n > start and (n in headings or not is_heading))
    body = headings[start].body_start if is_heading else start + 1
    inside = {*range(body, next(later, len(lines)))} - page.code - page.sealed
    orders = [n for n in inside if _is_bare_order(lines, n)]
    marker = f"{'#' * headings[start].level} " if is_heading else marker
    title = f"{marker}Submit deltas" if is_heading else f"{marker}**Submit deltas**"
    step = [title, "", *members.submitting(domain, 0 if is_heading else len(marker))]
    step += [""] if any(lines[body : body + 1]) else []
    return splice(text, Splice(start, body, step), *(Splice(n, n + 1) for n in orders))


def _steps(page: Markdown) -> dict[int, str]:
    """By line, the titles of the numbered items and of the `##` headings and below."""
    items = (block.start for block in page.blocks if page.is_numbered(block))
    titles = {n: bullets.read(page.lines[n : n + 1]) for n in items}
    titles |= {h.start: h.title for h in page.headings if h.level > 1}
    return dict(sorted(titles.items()))


def _is_bare_order(lines: list[str], number: int) -> bool:
    """An order to edit the expertise, unless it introduces the indented lines under it."""
    following = lines[number + 1] if number + 1 < len(lines) else ""
    has_more = following.strip() and indent_of(following) > indent_of(lines[number])
    return bool(_ORDER_TO_EDIT.match(lines[number])) and not has_more
