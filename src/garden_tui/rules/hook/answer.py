"""From the event that Claude Code sends to the hook's answer, which is nearly always nothing."""

import json
import os
import sys

from garden_tui.rules.hook import memory
from garden_tui.rules.hook.referee import Referee, Ruling
from garden_tui.rules.hook.steps import AgentStep, MomentStep, steps_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Json = dict[str, Any]

SIGNATURE = "garden-tui:"
"""Starts all that the hook says, so that the replay knows its refusals."""
_MOST_REASONS = 10
_MOST_OPEN_CALLS = 20


def main() -> None:
    """Whatever goes wrong, the agent's call goes ahead in silence."""
    try:
        if reply := answer(json.load(sys.stdin.buffer)):
            sys.stdout.write(json.dumps(reply))
            sys.stdout.flush()
    finally:
        os._exit(0)  # this also spares the time that Python takes to clean up


def answer(event: "Json") -> "Json | None":
    session = str(event["session_id"])
    notes: Json = {"debts": {}, "started_in": {}} | memory.load("session", session)
    before = json.dumps(notes)
    reply = _at_stop(event, notes) if event["hook_event_name"] == "Stop" else _at_call(event, notes)
    if json.dumps(notes) != before:  # first, or a refusal that was not noted would never end
        memory.save("session", session, notes)
    return reply


def _at_stop(event: "Json", notes: "Json") -> "Json | None":
    if any(task.get("type") == "subagent" for task in event.get("background_tasks") or ()):
        return None  # the work goes on
    finish, broken = [MomentStep("", "finish")], []
    referees = [_referee(root, notes) for root in notes["debts"] if memory.root_of(root) == root]
    if not event.get("stop_hook_active"):
        broken = [ruling for referee in referees for ruling in referee.foresee(finish)]
    if broken:
        return {"decision": "block", "reason": _said(broken)}
    for referee in referees:
        referee.follow(finish)
    return None


def _at_call(event: "Json", notes: "Json") -> "Json | None":
    name, call, started_in = event["hook_event_name"], event.get("tool_use_id"), notes["started_in"]
    arguments, result = event["tool_input"], event.get("tool_response")
    is_new = isinstance(result, dict) and result.get("type") == "create"
    cwd = started_in.get(call, event["cwd"])
    by_root = _placed(steps_of(event["tool_name"], arguments, cwd, is_new))
    if name != "PreToolUse":
        if name == "PostToolUse" or event["tool_name"] == "Bash":
            for root, steps in by_root.items():
                _referee(root, notes).follow(steps, has_failed=name != "PostToolUse")
        return None
    attempt = str(arguments.get("command", ""))
    if by_root and call and ("cd " in attempt or "pushd " in attempt):
        # After the call, the host gives the folder that it ended in.
        notes["started_in"] = dict([*started_in.items(), (call, cwd)][-_MOST_OPEN_CALLS:])
    broken = [
        r for root in by_root for r in _unheard(_referee(root, notes), by_root[root], attempt)
    ]
    if refused := [ruling for ruling in broken if ruling.check["kind"] != "change-with"]:
        way_out = any(ruling.check["kind"] == "run-first" for ruling in refused)
        reason = _said(broken) + "\nIf it cannot be run, repeat this exact call." * way_out
        output = {"permissionDecision": "deny", "permissionDecisionReason": reason}
    elif broken:
        output = {"additionalContext": _said(broken)}
    else:
        return None
    return {"hookSpecificOutput": {"hookEventName": name, **output}}


def _unheard(referee: Referee, steps: list[AgentStep], attempt: str) -> list[Ruling]:
    """What this call would break, less the debts that this same attempt was told of."""
    found = []
    for ruling in referee.foresee(steps):
        if ruling.check["before"]:
            debt = referee.debts.setdefault(ruling.check["id"], {"parts": []})
            if debt.get("told") == attempt:
                continue
            debt["told"] = attempt
        found.append(ruling)
    return found


def _placed(steps: list[AgentStep]) -> dict[str, list[AgentStep]]:
    """By checkout, with paths from its root. A worktree has its own checks and its own debts."""
    by_root: dict[str, list[AgentStep]] = {}
    for step in steps:
        path = os.path.realpath(step.path)
        if root := memory.root_of(path):
            step.path = path[len(root) + 1 :].replace(os.sep, "/")
            by_root.setdefault(root, []).append(step)
    return by_root


def _referee(root: str, notes: "Json") -> Referee:
    return Referee(memory.book_for(root), notes["debts"].setdefault(root, {}))


def _said(rulings: list[Ruling]) -> str:
    reasons = (ruling.check["advice"].replace("\0", ruling.file) for ruling in rulings)
    return "\n".join(f"{SIGNATURE} {r}" for r in list(dict.fromkeys(reasons))[:_MOST_REASONS])
