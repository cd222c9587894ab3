"""The sessions in which Claude made the latest commits. In some, it forgot to run the tests."""

import json
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from garden_tui.demo.story import Scene
from garden_tui.rules.dates import in_utc

_HOW_MANY = 12
_NO_TESTS = (2, 7, 9)
_PAUSE = 20  # seconds between two rows

_Call = tuple[str, dict[str, str]]


def transcripts(root: Path, commits: list[tuple[int, Scene]]) -> Iterator[tuple[str, str]]:
    """Each one's file name and text. A commit comes with its time."""
    edited = [(time, scene) for time, scene in commits if scene.appends]
    for number, (time, scene) in enumerate(edited[-_HOW_MANY:]):
        id = str(uuid.uuid5(uuid.NAMESPACE_OID, scene.message))
        turns = list(_turns(id, scene, _calls(root, scene, number)))
        rows = (
            {
                "type": role,
                "uuid": f"{id}-{at}",
                "timestamp": f"{in_utc(time - (len(turns) - at) * _PAUSE)}.000Z",
                "cwd": str(root),
                "message": {"role": role, "content": [block]},
            }
            for at, (role, block) in enumerate(turns)
        )
        yield f"{id}.jsonl", "".join(f"{json.dumps(row)}\n" for row in rows)


def _calls(root: Path, scene: Scene, number: int) -> list[_Call]:
    def run(*commands: str) -> list[_Call]:
        return [("Bash", {"command": command}) for command in commands]

    edits = [("Edit", {"file_path": str(root / path)}) for path in scene.appends]
    work = edits + run("pytest -q") * (number not in _NO_TESTS)
    return work + run("git diff --stat", "git add -A", f'git commit -m "{_subject(scene)}"')


def _turns(id: str, scene: Scene, calls: list[_Call]) -> Iterator[tuple[str, dict[str, Any]]]:
    yield "user", {"type": "text", "text": f"Make and commit this: {_subject(scene)}"}
    for number, (tool, arguments) in enumerate(calls):
        call = f"toolu_{id}_{number}"
        yield "assistant", {"type": "tool_use", "id": call, "name": tool, "input": arguments}
        yield "user", {"type": "tool_result", "tool_use_id": call, "content": ""}
    yield "assistant", {"type": "text", "text": "It is committed."}


def _subject(scene: Scene) -> str:
    return scene.message.partition("\n")[0]
