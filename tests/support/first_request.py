"""What the real Claude Code sends when a session starts, part by part.

The transcript only tells where each part begins and ends: every text must be in the request too.
"""

import json
import re
import tempfile
import uuid
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from support.endpoint import texts_in
from support.host import Host

WAIT_FOR_SERVERS = {"MCP_CONNECTION_NONBLOCKING": "0"}
# Its quoted lines, down to the host's own warning if it was cut.
_MEMORY = re.compile(
    r"(?s)<system-reminder>\nAuto-memory.*?Contents of (.+?MEMORY\.md) .*?\n\n(>.*?)"
    r"(?:\n[> ]*\n[> ]*WARNING: MEMORY\.md [^\n]*)?\n</system-reminder>"
)


@dataclass(frozen=True)
class FirstRequest:
    texts: dict
    """By kind, then by path for files and by name for the rest. Built-in parts are left out."""
    servers: set
    """The names of those that were started."""
    wrapped: dict
    """By kind, the length of the whole block, with the host's headings and built-in parts."""


def first_request(host, cwd):
    request, init, rows = _start(host, cwd)
    sent, skills = "\n".join(texts_in(request)), _skills(rows)
    files = [file for part in _attachments(rows, "instructions") for file in part["files"]]
    built_in = _built_in_skills()
    texts = {
        "instructions": {f["path"]: f["content"] for f in files if f["type"] != "AutoMem"},
        "memory": dict(_MEMORY.findall(sent)),
        "skill": {
            name: line
            for name, line in skills.items()
            if not built_in.get(name, "").startswith(line.removesuffix("…"))
        },
        "agent": {
            name: line
            for part in _attachments(rows, "agent_listing_delta")
            for name, line in zip(part["addedTypes"], part["addedLines"], strict=True)
            if name not in part["builtInTypes"]
        },
        "style": {
            part["style"]["name"]: "# Output Style: {name}\n{prompt}".format_map(part["style"])
            for part in _attachments(rows, "output_style_instructions")
        },
    }
    for name, text in (part for parts in texts.values() for part in parts.items()):
        assert text in sent, f"{name} was not sent"
    servers = {server["name"] for server in init["mcp_servers"] if server["status"] != "disabled"}
    return FirstRequest(texts, servers, _wrapped(rows))


def texts_at_start(parts):
    """Our own parts, in the form of `FirstRequest.texts`."""
    texts = {kind: {} for kind in ("instructions", "memory", "skill", "agent", "style")}
    for part in (part for part in parts if part.kind in texts and part.loads == "start"):
        is_file = part.kind in ("instructions", "memory")
        text = part.sent.removesuffix("\n")  # a listing's line counts its line break
        texts[part.kind][str(part.path) if is_file else part.name] = text
    return texts


def _start(host, cwd):
    session = str(uuid.uuid4())
    options = ("--output-format=stream-json", "--verbose", "--session-id", session)
    done = host.run("claude", "-p", "hello", *options, cwd=cwd, env=WAIT_FOR_SERVERS)
    [transcript] = host.home.glob(f".claude/projects/*/{session}.jsonl")
    [init] = [event for event in _json_lines(done.stdout) if event.get("subtype") == "init"]
    rows = [row for row in _json_lines(transcript.read_text("utf-8")) if "attachment" in row]
    return next(request for request in done.requests if request.get("tools")), init, rows


def _json_lines(text):
    return [json.loads(line) for line in text.split("\n") if line]


def _attachments(rows, type):
    return [row["attachment"] for row in rows if row["attachment"]["type"] == type]


def _skills(rows):
    found = {}
    for listing in _attachments(rows, "skill_listing"):
        entries = "\n".join(rf"(- {re.escape(name)}(?:[ :].*?)??)" for name in listing["names"])
        texts = re.fullmatch(entries, listing["content"], re.DOTALL).groups()
        found |= zip(listing["names"], texts, strict=True)
    return found


@cache
def _built_in_skills():
    with tempfile.TemporaryDirectory() as empty:
        return _skills(_start(Host(empty), Path(empty).resolve())[2])


def _wrapped(rows):
    kinds = {
        "instructions": "instructions",
        "skill_listing": "skill",
        "agent_listing_delta": "agent",
    }
    sizes = dict.fromkeys((*kinds.values(), "memory"), 0)
    for row in (row for row in rows if row["attachment"]["type"] in kinds):
        for content in (message["content"] for message in row["rendered"]):
            for text in [content] if isinstance(content, str) else [b["text"] for b in content]:
                is_memory = text.startswith("<system-reminder>\nAuto-memory")
                sizes["memory" if is_memory else kinds[row["attachment"]["type"]]] += len(text)
    return sizes
