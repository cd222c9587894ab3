"""In how many sessions an agent tripped over a false claim."""

import os
import re
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from garden_tui.doctor.stale.checkout import UNCOMMITTED
from garden_tui.findings import Finding
from garden_tui.git.commits import History
from garden_tui.host.transcripts.calls import ToolCall, conversations
from garden_tui.project import Project
from garden_tui.text.wording import count

_CAN_TRIP = ("stale-path", "stale-command")
_WORD_END = r"(?![\w-]|[.:]\w)"


def counted(project: Project, findings: list[Finding]) -> list[Finding]:
    if not any(finding.code in _CAN_TRIP for finding in findings):
        return findings
    history = project.history()
    misses = [
        (conversation.session, call)
        for conversation in conversations(project)
        for call in conversation.calls
        if call.outcome != "done" and call.absences
    ]

    def with_sessions(finding: Finding) -> Finding:
        if finding.code not in _CAN_TRIP or not finding.subject:
            return finding
        start = _false_since(history, finding)
        folder = os.path.dirname(project.places.relative(finding.file))
        sessions = {
            session.id
            for session, call in misses
            if call.time >= start and _is_about(call, finding, session.root, folder)
        }
        if not sessions:
            return finding
        note = f"agents tripped over it in {count(len(sessions), 'session')}"
        return replace(finding, sessions=len(sessions), message=f"{finding.message} ({note})")

    return list(map(with_sessions, findings))


def _false_since(history: History, finding: Finding) -> str:
    """As transcripts write times. An earlier failure had some other cause."""
    commit = history.by_sha.get(history.head if finding.commit == UNCOMMITTED else finding.commit)
    return f"{datetime.fromtimestamp(commit.time, UTC):%Y-%m-%dT%H:%M:%S}" if commit else ""


def _is_about(call: ToolCall, finding: Finding, root: Path, folder: str) -> bool:
    subject = finding.subject.removeprefix("./").strip("/")
    if call.path:
        tried = (root / call.path).as_posix()
        places = (root / subject, Path(os.path.normpath(root / folder / subject)))
        is_its_end = "/" in subject and tried.startswith(f"{root.as_posix()}/")
        return any(map(Path(tried).is_relative_to, places)) or (
            is_its_end and tried.endswith(f"/{subject}")
        )
    # The complaint must name it too: a long command can fail for another of its words.
    name = re.split("[ /]", subject)[-1]
    command = call.command.replace(f"{root.as_posix()}/", "")
    return _names(command, subject) and any(
        re.search(rf"(?<![\w.-]){re.escape(name)}{_WORD_END}", line) for line in call.absences
    )


def _names(command: str, subject: str) -> bool:
    """A bare name counts only on its own, since many folders have a file of that name."""
    start = r"(?<![\w.-])" if "/" in subject else r"(?<![\w./-])(?:\./)?"
    return subject in command and bool(re.search(start + re.escape(subject) + _WORD_END, command))
