"""The user's own Claude Code, run with `-p` as a plain model: no tools, files, hooks or memory."""

import json
import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from garden_tui.errors import Refusal
from garden_tui.host.program import find_claude
from garden_tui.llm.protocol import (
    Connection,
    ModelFailure,
    Reply,
    Request,
    declined,
    refused,
    timed_out,
)

_OPTIONS = (
    "--print",
    "--safe-mode",
    "--tools=",
    "--strict-mcp-config",
    "--disable-slash-commands",
    "--no-session-persistence",
    "--output-format=json",
)
_ENVIRONMENT = {
    "CLAUDE_CODE_DISABLE_ATTACHMENTS": "1",  # or an `@path` in a diff would send that file
    "CLAUDE_CODE_MAX_RETRIES": "1",
}
_OPENING = "The material:\n\n"  # a prompt that starts with `/` would be taken as a command


class _ProgramUsage(msgspec.Struct, frozen=True):
    input_tokens: int = 0
    cache_creation_input_tokens: int = 0
    cache_read_input_tokens: int = 0
    output_tokens: int = 0


class _ProgramEvent(msgspec.Struct):
    type: str = ""


class _Result(msgspec.Struct):
    is_error: bool
    stop_reason: str | None = None
    errors: list[str] = []
    result: str = ""
    api_error_status: int | None = None
    structured_output: Any = None
    usage: _ProgramUsage = _ProgramUsage()


@dataclass(frozen=True)
class ClaudeProgram:
    connection: Connection

    @property
    def destination(self) -> str:
        return "your Claude Code's model provider"

    def send(self, request: Request) -> Reply:
        done = self._run(request)
        if not done.stdout.startswith((b"{", b"[")):
            words = (done.stderr or done.stdout).decode(errors="replace")
            raise ModelFailure(f"Claude Code ended with status {done.returncode}: {words}")
        result = _result_in(done.stdout)
        usage = result.usage
        cached = usage.cache_creation_input_tokens + usage.cache_read_input_tokens
        answer = json.dumps(result.structured_output)
        return Reply(answer, usage.input_tokens + cached, usage.output_tokens, _failure(result))

    def _run(self, request: Request) -> subprocess.CompletedProcess[bytes]:
        try:
            program = find_claude()
        except Refusal as error:
            raise ModelFailure(str(error)) from error
        model = [f"--model={self.connection.name}"] if self.connection.name else []
        # Away from the project, whose settings could name a server or a program to run.
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            instructions = Path(folder, "instructions.txt")
            instructions.write_text(request.instructions, "utf-8")
            question = [
                f"--system-prompt-file={instructions}",
                f"--json-schema={json.dumps(request.schema)}",
            ]
            try:
                return subprocess.run(
                    [program, *_OPTIONS, *model, *question],
                    input=(_OPENING + request.prompt).encode(),
                    cwd=folder,
                    env=os.environ | _ENVIRONMENT,
                    capture_output=True,
                    timeout=self.connection.timeout,
                )
            except subprocess.TimeoutExpired as error:
                raise timed_out(self.connection) from error
            except OSError as error:
                raise ModelFailure(f"{program} does not start: {error.strerror}") from error


def _result_in(output: bytes) -> _Result:
    """With `verbose` in the user's settings, it is one in a list of all the session's events."""
    if output.startswith(b"{"):
        return msgspec.json.decode(output, type=_Result)
    for event in reversed(msgspec.json.decode(output, type=list[msgspec.Raw])):
        if msgspec.json.decode(event, type=_ProgramEvent).type == "result":
            return msgspec.json.decode(event, type=_Result)
    raise ModelFailure("Claude Code ended without a result")


def _failure(result: _Result) -> ModelFailure | None:
    if result.stop_reason == "refusal":
        return declined()
    if not result.is_error:
        return None
    words = result.result or "; ".join(result.errors) or "Claude Code gave no cause"
    return refused(result.api_error_status, words, "Claude Code's sign-in")
