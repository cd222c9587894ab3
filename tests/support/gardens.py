"""Seeded gardens, in the form of `tests/recorded/context.json`.

Names are drawn from small pools, so that parts shadow, import and switch one another. Each text
says where its file lies. The only program that a garden starts is `tiny_server.py`.
"""

import json
import posixpath
import sys
from pathlib import Path

SERVER = Path(__file__).with_name("tiny_server.py")
_FOLDERS = ("home/.claude", "project/.claude", "project/sub/.claude")
_SETTINGS = [f"{folder}/settings.json" for folder in _FOLDERS]
_SETTINGS += [f"{folder}/settings.local.json" for folder in _FOLDERS[1:]]
_PLUGINS = ("kit", "box", "tin")
_SERVERS = ("db", "web", "my.api", "files")
_SKILLS = ("deploy", "Deploy", "lint", "ship", "notes", "a b", "v1.2", "café", "docs", "plan_it")
_NOTES = ("docs/a.md", "docs/b.md", "docs/c d.md", "docs/e.txt", "docs/f", "docs/g.png")
_NOTES = [f"{f}/{note}" for f in ("project", "project/sub", "home") for note in _NOTES]
_IMPORTS = (
    *["@{}", "See @{} first"] * 3,
    *("See @{}.", "(see @{})", "**@{}**", "- @{}", "> @{}", "# @{}", "[@{}](x)", "@{}#top"),
    *("`@{}`", "```\n@{}\n```", "    @{}", "<!-- @{} -->", "x@{}", "| a |\n|---|\n| @{} |"),
)
_PROSE = (
    *("Keep it short.", "# Title", "- one\n- two", "Naïve 🌱 text", "---", "a <!-- inside --> b"),
    *("<!-- gone -->", "<!--\ngone\n\ntoo\n-->", "<!-- gone --> stays", "- <!-- in a list -->"),
    *(
        "```\n<!-- in code -->\n```",
        "trailing  ",
        "> quote\n>\n>tight",
        "\ttabbed",
        "<div>\nhtml\n</div>",
    ),
)
_PATHS = (
    *("paths: src/**", 'paths: "*.py"', "paths:\n  - src/*.py\n  - lib", 'paths: ["a", "b"]'),
    *('paths: "**"', "paths:", "paths: []", "paths: 7", "paths:\n  - *.py", "globs: src/**"),
    *("paths: *.py", 'paths: "**/*"', "paths: src/*.{ts,tsx}", 'paths: ["**", "a"]', "title: x"),
)
_DESCRIPTIONS = (
    *["From {}"] * 6,
    *('"  From {} "', "From {}: with a colon", "Use <b> & 🌱 in {}", "|\n  From {}\n\n  and more"),
    *(">\n  From {}\n  folded", "", "[a, b]", "7", "true", "From {} # cut", "{} " + "long " * 330),
)
_SKILL_KEYS = (
    *("when_to_use: When asked", "name: other", "name: lint", "user-invocable: false"),
    *("disable-model-invocation: true", 'disable-model-invocation: "yes"', "paths: src/**"),
    *("disable-model-invocation: false", "argument-hint: [a] [b]", "allowed-tools: Read, Grep"),
)
_AGENT_KEYS = (
    *("tools: Read, Bash", "tools: [Grep, Edit]", 'tools: "*, Read"', "tools: Bash(git *), Read"),
    *("disallowedTools: Bash", "disallowedTools: [Read, Write]", "memory: project", "model: haiku"),
)
_BODIES = ("Steps of {}.\n", "\n## Title of {}\n\nSteps.\n", "", "{} " + "word " * 30)
_EXCLUDES = (
    "**/CLAUDE.md",
    "**/sub/**",
    "**/rules/*.md",
    "**/{a,b}.md",
    "CLAUDE.md",
    "**/*.local.*",
)


def garden_case(random):
    cwd = random.choice(("project", "project", "project/sub"))
    files = _instructions(random) | _memory(random) | _plugins(random) | _servers(random, cwd)
    for folder in _FOLDERS:
        files |= _skills(random, folder) | _styles(random, folder) | _agents(random, folder)
    files |= {path: _settings(random) for path in _SETTINGS}
    files[_SETTINGS[0]]["autoMemoryDirectory"] = "~/memory"
    files[_SETTINGS[0]]["enabledPlugins"] = {f"{p}@acme": random.random() < 0.8 for p in _PLUGINS}
    texts = {name: v if isinstance(v, str) else json.dumps(v) for name, v in files.items()}
    return {"files": texts, "symlinks": _links(random, files), "cwd": cwd}


def _some(random, pool, most):
    return random.sample(list(pool), random.randint(0, most))


def _instructions(random):
    names = ["AGENTS.md", ".claude/AGENTS.md"]
    names += ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"] * (random.random() < 0.7)
    mains = [f"{folder}{name}" for folder in ("", "project/", "project/sub/") for name in names]
    mains = [path for path in (*mains, "home/.claude/CLAUDE.md") if random.random() < 0.5]
    rules = ("a.md", "deep/b.md", ".hidden.md", "c.MD", "d.txt", "e.md")
    rules = [f"{folder}/rules/{rule}" for folder in _FOLDERS for rule in _some(random, rules, 5)]
    return {
        path: _prose(random, path, random.choice(_PATHS) if random.random() < share else None)
        for paths, share in ((mains, 0.15), (rules, 0.7), (random.sample(_NOTES, 14), 0.15))
        for path in paths
    }


def _prose(random, path, frontmatter):
    blocks = [f"From {path}", *_some(random, _PROSE, 3)] if random.random() < 0.92 else []
    for target in _some(random, _NOTES, 2):
        ways = [posixpath.relpath(target, posixpath.dirname(path) or "."), f"${{ROOT}}/{target}"]
        ways += [target.replace("home/", "~/")] * target.startswith("home/")
        blocks.append(random.choice(_IMPORTS).format(random.choice(ways).replace(" ", "\\ ")))
    random.shuffle(blocks)
    return _saved(random, frontmatter, "\n\n".join(blocks) + random.choice(("", "\n", "\n\n")))


def _saved(random, frontmatter, body):
    text = body if frontmatter is None else f"---\n{frontmatter}\n---\n{body}"
    return random.choice([text] * 12 + [text.replace("\n", "\r\n"), f"\ufeff{text}", f"\n{text}"])


def _memory(random):
    lines, width = random.choice(((0, 0), (5, 3), (5, 3), (200, 3), (230, 3), (150, 50)))
    text = "".join(f"- {number} {'fact ' * width}\n" for number in range(lines))
    return {"home/memory/MEMORY.md": text + _prose(random, "home/memory/MEMORY.md", None)}


def _skills(random, folder):
    paths = [f"{folder}/skills/{name}/SKILL.md" for name in _some(random, _SKILLS, 6)]
    commands = (*_SKILLS, "git/push", "git/deep/pull", "group/SKILL", "group/other")
    paths += [f"{folder}/commands/{name}.md" for name in _some(random, commands, 6)]
    return {path: _skill(random, path) for path in paths}


def _skill(random, path):
    keys = {key.partition(":")[0]: key for key in _some(random, _SKILL_KEYS, 2)}
    if random.random() < 0.85:
        keys["description"] = f"description: {random.choice(_DESCRIPTIONS).format(path)}"
    return _saved(random, "\n".join(keys.values()) or None, random.choice(_BODIES).format(path))


def _agents(random, folder):
    def agent(name):
        keys = {key.partition(":")[0]: key for key in _some(random, _AGENT_KEYS, 3)}
        lines = (f"name: {name}", f"description: From {folder}", *keys.values())
        return _saved(random, "\n".join(lines), "Work.")

    return {f"{folder}/agents/{name}.md": agent(name) for name in _some(random, "abcd", 3)}


def _styles(random, folder):
    keys = ("name: terse", "name: Warm", "description: x")
    paths = [f"{folder}/output-styles/{name}.md" for name in _some(random, ("terse", "plain"), 2)]
    return {path: _saved(random, random.choice(keys), f"Style of {path}\n") for path in paths}


def _plugins(random):
    folder = "${ROOT}/market"
    entries = [{"name": name, "source": f"./{name}"} for name in _PLUGINS]
    files = {
        "home/.claude/plugins/known_marketplaces.json": {
            "acme": {
                "source": {"source": "directory", "path": folder},
                "installLocation": folder,
                "lastUpdated": "2026-01-01T00:00:00.000Z",
            }
        },
        "market/.claude-plugin/marketplace.json": {
            "name": "acme",
            "owner": {"name": "Pat"},
            "plugins": entries,
        },
    }
    options = {
        "skills": random.choice(("./more/skills", ["./more/skills/lint"])),
        "commands": random.choice(("./more/commands", ["./more/commands/ship.md"])),
        "mcpServers": _some_servers(random),
    }
    for name in _PLUGINS:
        manifest = {"name": name, **dict(_some(random, options.items(), 2))}
        files[f"market/{name}/.claude-plugin/plugin.json"] = manifest
        files |= _skills(random, f"market/{name}") | _skills(random, f"market/{name}/more")
        files |= _styles(random, f"market/{name}") | _agents(random, f"market/{name}")
        if random.random() < 0.4:
            servers = _some_servers(random)
            files[f"market/{name}/.mcp.json"] = random.choice((servers, {"mcpServers": servers}))
    return files


def _servers(random, cwd):
    here = {
        "mcpServers": _some_servers(random),
        "disabledMcpServers": _some(random, (*_SERVERS, "plugin:kit:db"), 1),
        "disabledMcpjsonServers": _some(random, _SERVERS, 1),
    }
    state = {"mcpServers": _some_servers(random), "projects": {"${ROOT}/project": here}}
    paths = _some(random, (".mcp.json", "project/.mcp.json", f"{cwd}/.mcp.json"), 2)
    return {"home/.claude.json": state} | {p: {"mcpServers": _some_servers(random)} for p in paths}


def _some_servers(random):
    def server():
        arguments = ["-IS", str(SERVER), "Use me.", f"tool{random.randint(1, 8)}"]
        odd = random.choice([{}] * 6 + [{"type": "stdio"}, {"type": "odd"}, {"disabled": True}])
        return {"command": sys.executable, "args": arguments, **odd}

    return {name: server() for name in _some(random, _SERVERS, 2)}


def _settings(random):
    overrides = ("on", "off", "name-only", "user-invocable-only")
    values = {
        "skillOverrides": {
            name: random.choice(overrides)
            for name in _some(random, (*_SKILLS, "git:push", "kit:lint", "other"), 4)
        },
        "claudeMdExcludes": _some(random, _EXCLUDES, 1),
        "enabledPlugins": {f"{random.choice(_PLUGINS)}@acme": random.random() < 0.5},
        "outputStyle": random.choice(("terse", "plain", "Warm", "kit:terse", "box:Warm", "gone")),
        "autoMemoryEnabled": random.random() < 0.7,
        "disabledMcpjsonServers": _some(random, _SERVERS, 1),
        "deniedMcpServers": [{"serverName": random.choice(("db", "web"))}],
        "permissions": {"deny": [random.choice(("Skill(lint)", "mcp__db", "Read(x)"))]},
        "skillListingMaxDescChars": random.choice((40, 300)),
        "skillListingBudgetFraction": random.choice((0.003, 0.005, 0.02)),
    }
    return dict(_some(random, values.items(), 4))


def _links(random, files):
    links = {
        "project/CLAUDE.md": "project/AGENTS.md",
        "project/.claude/rules/linked.md": random.choice(_NOTES),
        "home/.claude/rules/linked.md": random.choice(_NOTES),
        "project/.claude/skills/linked": "home/.claude/skills/lint",
        "project/.claude/commands/linked.md": "project/.claude/commands/ship.md",
    }
    chosen = _some(random, links.items(), 3)
    return {link: f"${{ROOT}}/{target}" for link, target in chosen if link not in files}
