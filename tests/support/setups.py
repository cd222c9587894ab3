"""Seeded set-ups of settings, agents and plugins, in the form of `tests/recorded/agents.json`.

Each starts from sound values and spoils a few. An agent's description says where its file lies.
"""

import copy
import json

from garden_tui.host import plugin_schema, settings_schema
from support.project import Repository, agent_text, write_files

_NOWHERE = "http://127.0.0.1:9"
_ODD = [None, True, False, 0, 7, -1, 0.5, "", "x", "a b", "./x", "./x.md", "./x.json", "."]
_ODD += [[], ["x"], ["./x"], ["./x.md"], [7], [{}], {}, {"name": "x"}, {"x": 7}, {"x": {}}]
_HOOKS = [
    {"type": "command", "command": "true", "timeout": 5, "async": False, "shell": "bash"},
    {"type": "prompt", "prompt": "Safe?", "model": "haiku", "once": True, "if": "Bash(x)"},
    {"type": "agent", "prompt": "Safe?", "statusMessage": "Asking"},
    {"type": "http", "url": _NOWHERE, "headers": {"a": "b"}, "allowedEnvVars": ["A"]},
    {"type": "mcp_tool", "server": "s", "tool": "t", "input": {}, "onFailure": "block"},
]
_NESTING = "a b hooks hooks PreToolUse PermissionRequest PreCompact matcher type metadata env"
_SETTINGS = {
    "attribution": {"commit": "", "pr": "", "sessionUrl": False},
    "autoMode": {"allow": ["x"], "environment": ["x"]},
    "claudeMdExcludes": ["**/x.md"],
    "enabledPlugins": {"x@y": False},
    "env": {"A": "b"},
    "extraKnownMarketplaces": {"x": {"source": {"source": "directory", "path": "${ROOT}/x"}}},
    "fileSuggestion": {"type": "command", "command": "true"},
    "permissions": {"allow": ["Read"], "defaultMode": "plan", "additionalDirectories": []},
    "pluginConfigs": {"x@y": {"options": {"a": 1}}},
    "sandbox": {
        "enabled": False,
        "excludedCommands": ["x"],
        "network": {"allowedDomains": ["localhost"], "deniedDomains": [], "httpProxyPort": 9},
        "filesystem": {"allowWrite": ["x"], "denyRead": ["x"]},
    },
    "skillOverrides": {"x": "off"},
    "spinnerVerbs": {"mode": "append", "verbs": ["x"]},
    "statusLine": {"type": "command", "command": "true", "padding": 0, "refreshInterval": 5},
    "subagentStatusLine": {"type": "command", "command": "true"},
    "voice": {"enabled": False, "mode": "tap"},
    "worktree": {"sparsePaths": ["x"], "baseRef": "head", "location": "x"},
    **dict.fromkeys(("theme", "effortLevel", "viewMode", "teammateMode", "unknown"), "x"),
}
_MANIFEST = {
    "agents": ["./x.md"],
    "author": {"name": "Pat", "email": "pat@example.com"},
    "channels": [{"server": "s"}],
    "commands": {"a": {"source": "./x.md", "description": "x"}, "b": {"content": "x"}},
    "experimental": {"themes": "./x", "monitors": "./x.json"},
    "homepage": _NOWHERE,
    "lspServers": {"l": {"command": "true", "args": [], "extensionToLanguage": {".x": "x"}}},
    "mcpServers": {"s": {"command": "true", "args": []}, "h": {"type": "http", "url": _NOWHERE}},
    "outputStyles": "./x",
    "skills": ["./x"],
    "userConfig": {"a": {"type": "string", "title": "A", "description": "x", "default": "x"}},
    "version": "1.2.0",
}
_CATALOGUE = {"metadata": {"pluginRoot": "./plugins", "version": "1"}, "description": "x"}
_PLUGINS = "home/.claude/plugins"
_SETTINGS_FILES = (
    "home/.claude/settings.json",
    "project/sub/.claude/settings.json",
    "project/sub/.claude/settings.local.json",
    "project/.claude/settings.local.json",
)


def lay_out(case, root):
    """Write a case's files and links under `root`, and return its repository."""
    project, sizes = Repository(root / "project"), case.get("pad", {})
    for name, text in case["files"].items():
        write_files(root, {name: filled(text, root).encode().ljust(sizes.get(name, 0), b"x")})
    for name, target in case.get("symlinks", {}).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).symlink_to(filled(target, root))
    (root / case["cwd"]).mkdir(parents=True, exist_ok=True)
    return project


def filled(text, root):
    return text.replace("${ROOT}", root.as_posix())


def settings_case(random):
    """Every settings file denies an agent of its own, which shows whether the file counts."""
    files = {}
    for number, path in enumerate(_SETTINGS_FILES):
        values = _some_keys(random, _SETTINGS, settings_schema.SETTINGS)
        if isinstance(permissions := values.setdefault("permissions", {}), dict):
            permissions["deny"] = [f"Agent(a{number})"]
        files |= {path: values, f"project/.claude/agents/a{number}.md": agent_text(f"a{number}")}
    return _case(files, "project/sub")


def agents_case(random, count=300):
    files = {}
    for name in (f"a{number}" for number in range(count)):
        keys = {key: json.dumps(value) for key, value in _hook_keys(random).items()}
        files[f"project/.claude/agents/{name}.md"] = agent_text(name, **keys)
    return _case(files)


def plugins_case(random, count=40):
    files, known, records, switches = {}, {}, {}, ({}, {})
    for market in (f"m{number}" for number in range(count)):
        kind = random.choice(("directory", "directory", "file", "git", "url"))
        folder = f"{_PLUGINS}/marketplaces/{market}"
        file = folder if kind == "url" else f"{folder}/.claude-plugin/marketplace.json"
        where = {
            "directory": {"path": f"${{ROOT}}/{folder}"},
            "file": {"path": f"${{ROOT}}/{file}"},
        }
        known[market] = {
            "source": {"source": kind, **where.get(kind, {"url": f"{_NOWHERE}/{market}"})},
            "installLocation": f"${{ROOT}}/{folder}",
            "lastUpdated": "2026-01-01T00:00:00.000Z",
        }
        names = [f"{market}p{number}" for number in range(4)]
        catalogue = {"name": market, "owner": {"name": "Pat"}, **_some(random, _CATALOGUE)}
        catalogue = _spoilt(random, catalogue) if random.random() < 0.15 else catalogue
        files[file] = catalogue | {
            "plugins": [_entry(random, name, names) for name in names],
            "renames": {f"old-{name}": name for name in names},
        }
        for name in names:
            if kind != "url":
                files |= _plugin(random, f"{folder}/plugins/{name}", name, names)
            if random.random() < (0.8 if kind in ("git", "url") else 0.3):
                cached = f"{_PLUGINS}/cache/{market}/{name}/1.2.0"
                files |= _plugin(random, cached, name, names)
                record = {"scope": "user", "installPath": f"${{ROOT}}/{cached}", "version": "1.2.0"}
                records[f"{name}@{market}"] = [record]
            for called in random.choices((name, f"old-{name}"), (6, 1), k=random.randint(1, 2)):
                random.choice(switches)[f"{called}@{market}"] = random.random() < 0.9
    files[f"{_PLUGINS}/known_marketplaces.json"] = known
    files[f"{_PLUGINS}/installed_plugins.json"] = {"version": 2, "plugins": records}
    for folder, enabled in zip(("home", "project"), switches, strict=True):
        files[f"{folder}/.claude/settings.json"] = {"enabledPlugins": enabled}
    return _case(files)


def _case(files, cwd="project"):
    texts = {name: v if isinstance(v, str) else json.dumps(v) for name, v in files.items()}
    return {"files": texts, "cwd": cwd}


def _entry(random, name, siblings):
    sources = [f"./plugins/{name}"] * 12 + [name, name, f"./{name}", f"plugins/{name}"]
    source = random.choice([*sources, {"source": "url", "url": f"{_NOWHERE}/{name}.git"}])
    strict = random.choice([{}, {}, {"strict": True}, {"strict": False}])
    return {"source": source, **strict, **_options(random, siblings), "name": name}


def _plugin(random, folder, name, siblings):
    files = {f"{folder}/{p}.md": agent_text(p[-1], folder) for p in ("agents/a", "x")}
    if random.random() < 0.8:
        files[f"{folder}/.claude-plugin/plugin.json"] = _options(random, siblings) | {"name": name}
    return files


def _options(random, siblings):
    if random.random() < 0.1:
        other = random.choice(siblings)
        forms = [other, {"name": other}, {"name": other, "version": random.choice(("^1", "^2"))}]
        return {"dependencies": [random.choice(forms)]}
    return _some_keys(random, _MANIFEST, plugin_schema.ENTRY) if random.random() < 0.6 else {}


def _some_keys(random, sound, shape):
    roll = random.random()
    if roll < 0.2:
        return _hook_keys(random)
    if roll < 0.4:
        return {random.choice(sorted(shape.keys)): copy.deepcopy(random.choice(_ODD))}
    values = _some(random, sound)
    return _spoilt(random, values) if roll < 0.85 else values


def _hook_keys(random):
    if random.random() < 0.5:
        return {random.choice(_NESTING.split()): _nested(random, random.randint(1, 6))}
    event = random.choice(("PreToolUse", "PermissionRequest", "PreCompact"))
    return _spoilt(random, {"hooks": {event: [{"matcher": "x", "hooks": [random.choice(_HOOKS)]}]}})


def _nested(random, levels):
    if not levels:
        return copy.deepcopy(random.choice(_ODD))
    if random.random() < 0.25:
        return [_nested(random, levels - 1)]
    keys = random.sample(_NESTING.split(), random.choice((1, 1, 2)))
    return {key: _nested(random, levels - 1) for key in keys}


def _some(random, values):
    keys = random.sample(sorted(values), random.randint(1, 2))
    return {key: copy.deepcopy(values[key]) for key in keys}


def _spoilt(random, values):
    """A copy with one value, at any depth, replaced or left out."""
    values = copy.deepcopy(values)
    holder, key = random.choice(list(_places(values)))
    if random.random() < 0.2:
        del holder[key]
    else:
        holder[key] = copy.deepcopy(random.choice(_ODD))
    return values


def _places(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from _places(value[key])
