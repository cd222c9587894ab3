"""Questions about entries: what the experts say, and where an entry came from."""

from contextlib import suppress

from garden_tui.errors import Refusal
from garden_tui.expertise.model import Entry, Expert
from garden_tui.expertise.search import Answer, search
from garden_tui.history.commits import Commit
from garden_tui.history.search import introduction
from garden_tui.text.lines import lines_of
from garden_tui.workbench.bench import Workbench


def ask(
    bench: Workbench, question: str, domain: str | None = None, limit: int = 10
) -> list[Answer]:
    return search([bench.expert(domain)] if domain else bench.experts(), question, limit)


def introduced_by(bench: Workbench, expert: Expert, entry: Entry) -> Commit | None:
    """None if the entry is not committed yet."""
    first_line = lines_of(expert.document(entry.file).text)[entry.line - 1].strip()
    with suppress(Refusal):
        history = bench.history()
        sha = introduction(bench.git, bench.places.relative(entry.file), first_line[:200])
        return history.by_sha.get(sha or "")
    return None
