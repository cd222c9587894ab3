"""`entries`: curate the entries of an expert or an instruction file yourself."""

import click

from garden_tui.cli.output import writes
from garden_tui.project import Project
from garden_tui.review import curation
from garden_tui.review.curation import Destination
from garden_tui.store.change import Change

_domain, _entry = click.argument("domain"), click.argument("entry")
_entries = click.argument("ids", metavar="ENTRY...", nargs=-1, required=True)
_reason = click.option("--reason", default="", help="Why, for your team's record.")
_section = click.option("--section", default="", help="A section, or `section/topic`; may be new.")


@click.group()
def entries() -> None:
    """Curate entries yourself. `experts show DOMAIN` gives their ids.

    Example: garden-tui entries retire CLAUDE.md 9c41 --reason "we left Heroku"
    """


@entries.command()
@_domain
@click.argument("text")
@_section
@click.option("--reason", default="", help="Why it holds; written beside it.")
@writes
def add(project: Project, domain: str, text: str, section: str, reason: str) -> Change:
    """Add an entry, with today's date, to an expert or an instruction file.

    Example: garden-tui entries add database "Index each foreign key" --reason "joins crawl"
    """
    return curation.add(project, Destination(domain, section), text, reason).change


@entries.command()
@_domain
@_entry
@click.argument("text")
@click.option("--field", default="", help="The field of a YAML entry, if not its main text.")
@_reason
@writes
def reword(project: Project, domain: str, entry: str, text: str, field: str, reason: str) -> Change:
    """Give an entry new words. It keeps its date, its source and its check.

    Example: garden-tui entries reword database 9c41 "Bind every parameter"
    """
    return curation.reword(project, domain, entry, text, reason, field).change


@entries.command()
@_domain
@_entries
@click.option("--reason", required=True, help="Why, for your team's record.")
@writes
def retire(project: Project, domain: str, ids: tuple[str, ...], reason: str) -> Change:
    """Remove entries, and their checks.

    Example: garden-tui entries retire database 9c41 --reason "the pool is gone"
    """
    return curation.retire(project, domain, ids, reason).change


@entries.command()
@_domain
@_entries
@click.option("--text", default="", help="New words for the entry that stays.")
@_reason
@writes
def merge(project: Project, domain: str, ids: tuple[str, ...], text: str, reason: str) -> Change:
    """Keep the first entry, with the dates, sources and checks of the others.

    Example: garden-tui entries merge database 9c41 07be
    """
    return curation.merge(project, domain, ids, text, reason).change


@entries.command()
@_domain
@_entry
@click.option("--to", default="", metavar="DOMAIN", help="Another expert or instruction file.")
@_section
@_reason
@writes
def move(project: Project, domain: str, entry: str, to: str, section: str, reason: str) -> Change:
    """Move an entry, with its date and its check.

    Example: garden-tui entries move CLAUDE.md 9c41 --to database --section known_issues
    """
    if not (to or section):
        raise click.UsageError("say where it goes, with --to or --section")
    return curation.move(project, domain, entry, Destination(to, section), reason).change


@entries.command()
@_domain
@_entry
@click.option("--reason", required=True, help="How it was resolved; written into the entry.")
@writes
def resolve(project: Project, domain: str, entry: str, reason: str) -> Change:
    """Mark a known issue as resolved today.

    Example: garden-tui entries resolve database 9c41 --reason "fixed in 5af086f"
    """
    return curation.resolve(project, domain, entry, reason).change
