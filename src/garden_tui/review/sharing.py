"""`share`, and the refusals that it puts in the team's record."""

from garden_tui.project import Project
from garden_tui.queue import items, records
from garden_tui.queue.records import Refused, Sharing
from garden_tui.review import decisions, recording
from garden_tui.store import team_files
from garden_tui.store.change import Change, Draft
from garden_tui.text.wording import count


def plan_share(project: Project, earlier: bool = False) -> Change:
    """Earlier refusals were given in private: they go only if asked for, and without reasons."""
    draft, root = Draft(), project.places.root
    if not records.is_shared(root):
        team_files.write(draft, records.sharing_file(root), Sharing(refusals=True))
        draft.notes.append(f"From now on, refusals are written under {team_files.FOLDER}/")
        draft.notes.append(recording.how_it_travels(project, records.sharing_file(root)))
    known = {(r.id, r.answer) for r in records.refusals(root).values()}
    private = [
        item
        for item in items.own(project)
        if item.status in ("declined", "never") and (item.delta.id, item.status) not in known
        if decisions.concerns_the_team(project, item.delta)
    ]
    for item in private if earlier else ():
        refused = Refused.of(item.delta, item.day, item.status == "never")
        recording.add(project, draft, records.REFUSALS, refused.id, refused)
    if private and not earlier:
        left = count(len(private), "earlier refusal")
        draft.notes.append(f"Still private: {left}. `share --earlier` writes those too")
    return draft.change("Share refusals with the team")
