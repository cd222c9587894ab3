"""The script that a hook's command runs, where that can be told for certain."""

import re
import shlex
from collections.abc import Mapping
from itertools import dropwhile
from pathlib import Path
from typing import Any

_INTERPRETER = re.compile(r"python[\d.]*|(?:ba|z|da)?sh|node|bun|deno|tsx|ruby|perl|php|uv")
_HARMLESS = ("run", "-u", "--script", "--quiet")
SCRIPT = re.compile(r".+\.(?:py|sh|bash|zsh|[cm]?[jt]s|rb|pl|php)")
_VARIABLE = re.compile(r"\$\{(\w+)\}|\$(\w+)")


def words_of(hook: dict[str, Any]) -> list[str]:
    """The program and its arguments, past any `NAME=value`. Empty if the quotes do not close."""
    if "args" in hook:  # run without a shell
        return [hook["command"], *hook["args"]]
    try:
        words = shlex.split(hook["command"], comments=True)
    except ValueError:
        return []
    return list(dropwhile(re.compile(r"\w+=|(?:/usr/bin/)?env$").match, words))


def script_of(hook: dict[str, Any]) -> str:
    """As written. Empty if there is none, or if the shell has a say in whether it runs."""
    is_compound = re.search(r"[|&;(`\n\\]", hook["command"].replace("2>&1", ""))
    if is_compound or hook.get("shell") == "powershell" or not (words := words_of(hook)):
        return ""
    if not _INTERPRETER.fullmatch(Path(words[0]).name):
        return words[0] if "/" in words[0] else ""
    script = next((word for word in words[1:] if word not in _HARMLESS), "")
    return script if SCRIPT.fullmatch(script) and not script.startswith("-") else ""


def resolved(script: str, variables: Mapping[str, Path]) -> Path | None:
    """None if it has a variable or a pattern whose value is not known."""
    script = re.sub(r"^~/", "$HOME/", script)
    rest = _VARIABLE.sub(lambda v: "" if (v[1] or v[2]) in variables else "$", script)
    if re.search(r"[$*?\[{<>~%:\0]", rest):
        return None
    return Path(_VARIABLE.sub(lambda v: str(variables[v[1] or v[2]]), script))
