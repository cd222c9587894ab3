"""The page of a part that is not an agent."""

from collections.abc import Callable, Sequence

from garden_tui.groups import grouped
from garden_tui.host.part import KINDS, Part
from garden_tui.host.transcripts.usage import Usage
from garden_tui.project import Project
from garden_tui.text.wording import compact, count
from garden_tui.tui.content import (
    GAP,
    Highlighted,
    Page,
    Paragraph,
    Span,
    bullet,
    fact,
    heading,
    prose,
)
from garden_tui.tui.panes.garden.pages import GLYPHS, TITLES, problems, within_limit

_WHEN = {"start": "at start", "on-demand": "on demand", "never": "never"}
_BODIES = {"skill": "Sent when it is called", "hook": "Runs", "server": "Set-up"}


def glyph(part: Part) -> Span:
    is_faulty = part.state == "on" and any(fault.severity != "note" for fault in part.faults)
    return ("!", "warn bold") if is_faulty else _state_glyph(part)


def _state_glyph(part: Part) -> Span:
    if part.state != "on":
        return GLYPHS["disabled" if part.state == "off" else part.state]
    return {"start": ("●", "good"), "on-demand": ("◐", "info"), "never": ("◌", "dim")}[part.loads]


def when(part: Part) -> Span:
    return (_WHEN[part.loads], "dim") if part.state == "on" else (part.state, glyph(part)[1])


def calls(part: Part, use: Usage) -> str:
    return count(use.calls, "load" if part.kind == "instructions" else "call")


def part(
    project: Project,
    part: Part,
    use: Callable[[Part], Usage | None],
    fix: str,
    brought: Sequence[Part],
) -> Page:
    """`brought` is what a plugin brings."""
    why = part.reason
    if part.state == "broken":
        why = f"broken{f' at line {part.line}' if part.line else ''}: {why}"
    sign, style = _state_glyph(part)
    faults = [fault for fault in part.faults if fault.message != part.reason]
    body = [
        bullet(sign, why, style),
        *problems(faults, fix if part.faults else ""),
        GAP,
        *fact("loads", _WHEN[part.loads] + ("" if part.state == "on" else f": {part.state}")),
        *fact("scope", part.scope),
        *fact("plugin", part.plugin if part.kind != "plugin" else ""),
        *fact("file", project.places.short(part.path)),
        *fact("cost", _cost(part)),
        *_use(part, use(part)),
    ]
    by_kind = grouped(brought, lambda p: p.kind)
    for kind in filter(by_kind.__contains__, KINDS):
        tokens = sum(p.tokens_at_start for p in by_kind[kind])
        body += heading(TITLES[kind], f"~{compact(tokens)} tokens at start" if tokens else "")
        body += [_brought(p, use(p)) for p in by_kind[kind]]
    if part.sent and part.kind != "plugin":
        title = "Would be sent" if part.loads == "never" else f"Sent {_WHEN[part.loads]}"
        body += [*heading(title), *_text(part, part.sent)]
    if part.body.strip() and part.body.strip() != (part.sent or "").strip():
        title = _BODIES.get(part.kind, "About" if part.kind == "plugin" else "The file")
        body += [*heading(title), *_text(part, part.body)]
    return Page(f"{part.kind.title()} · {part.name}", body)


def _text(part: Part, text: str) -> list[Paragraph]:
    text = within_limit(text)
    return [Highlighted(text=text)] if part.path.suffix == ".md" else prose(text)


def _cost(part: Part) -> str:
    if part.loads == "never":
        return "nothing" + (
            f"; about {count(part.tokens, 'token')} if it loaded" if part.tokens else ""
        )
    if part.kind == "hook" and not part.tokens:
        return "not known: it depends on what the hook prints, and garden-tui never runs one"
    if part.tokens is None:
        return "not known: no session has shown it yet, and garden-tui starts no server"
    span = "a request" if part.loads == "start" else "a request, once it has loaded"
    return f"about {count(part.tokens, 'token')} {span}" if part.tokens else "nothing"


def _use(part: Part, use: Usage | None) -> list[Paragraph]:
    if use is None:
        return []
    times = f"{count(use.calls, 'time')}, last on {use.last[:10]}"
    label = "loaded" if part.kind == "instructions" else "called"
    return fact(label, times if use.calls else "not in recent sessions")


def _brought(part: Part, use: Usage | None) -> Paragraph:
    cost = "?" if part.tokens is None else compact(part.tokens_at_start)
    notes = [when(part)[0]] if part.loads != "start" else []
    notes += [calls(part, use)] if use and use.calls else []
    spans = [(f"{cost:>6}  ", "dim"), glyph(part), (f" {part.name}", "")]
    return Paragraph([*spans, (f"  {' · '.join(notes)}", "dim")], 10)
