"""Which of a file's false claims a repair may touch, and which need a person."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from garden_tui.doctor.stale.claim import FalseClaim
from garden_tui.store import files
from garden_tui.text import frontmatter
from garden_tui.text.lines import lines_of
from garden_tui.text.mending import restraint
from garden_tui.text.mending.mentions import Mention


@dataclass(frozen=True)
class CitingPage:
    lines: list[str]
    mentions: dict[FalseClaim, Mention]
    held: set[Mention]

    def spots(self, claims: Iterable[FalseClaim]) -> Iterator[tuple[Mention, bool]]:
        """Each claim's mention, and whether it needs a person."""
        return ((m, m in self.held) for claim in claims if (m := self.mentions.get(claim)))


def page(path: Path, claims: Sequence[FalseClaim]) -> CitingPage:
    """`claims` are all of the file's, whatever their causes."""
    text = files.read_if_possible(path)
    lines = lines_of(text)
    mentions = {
        claim: Mention(claim.line - 1, claim.start, claim.stop, claim.now).whole(line)
        for claim in claims
        for line in lines[claim.line - 1 : claim.line]
    }
    # A grant of a tool that is gone does nothing, so it goes whatever becomes of the prose.
    grants = {number for place in frontmatter.key_lines(text, "tools") for number in place}
    prose = {c: m for c, m in mentions.items() if c.code != "stale-tool" or m.line not in grants}
    stuck = {m for claim, m in prose.items() if _needs_a_person(claim, m, lines)}
    changes = {m: claim.commit.sha if claim.commit else "" for claim, m in prose.items()}
    held = restraint.withheld(text, path.suffix, changes, stuck)
    # A file that moved out of a folder is not followed while the folder is still cited.
    folders = tuple(c.subject for c, m in prose.items() if m in held and c.subject.endswith("/"))
    held |= {m for claim, m in prose.items() if claim.subject.startswith(folders)}
    return CitingPage(lines, mentions, held)


def _needs_a_person(claim: FalseClaim, mention: Mention, lines: Sequence[str]) -> bool:
    line = lines[mention.line]
    # A name that stands alone on a line may be a reply that a program parses.
    if claim.code == "stale-name" and line[mention.start : mention.stop] in lines:
        return True
    if not claim.now:
        return not _is_gone(claim)
    lacks_run = claim.code == "stale-command" and claim.subject.split()[-2:-1] == ["npm"]
    return lacks_run or claim.now == line[claim.start : claim.stop]


def _is_gone(claim: FalseClaim) -> bool:
    """Only what a commit took away for good. A wrong line number leaves its file there."""
    return bool(claim.commit) and not claim.lives_on and claim.code != "stale-line"
