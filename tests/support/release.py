"""The project on which scripts/record_release.py runs a release, and the files that it left.

The recording cites these commits by name, so any change to them calls for a new recording.
"""

import hashlib
import json
import re
import sqlite3
from contextlib import closing
from pathlib import Path

from support.project import Repository, agent_text, write_files

RECORDED = Path(__file__).parents[1] / "recorded"
DATABASE = "state/garden-tui/state.db"
EXPERT = ".claude/agents/experts/api/expertise.yaml"

CONFIG = """\
theme: mine
themes:
  mine:
    base: dusk
    accent: "#ffb86c"
keys:
  undo: u ctrl+z
agents:
  kit:lint:
    commands: [plan]
budget: 12
model: openai:local
model_url: {model_url}
model_tokens: 9000
model_timeout: 30
"""
API = """\
overview:
  description: The HTTP API
  scope: api/
core_implementation:
  primary_files:
    - path: api/auth.py
      purpose: Finds the user
    - path: api/legacy.py
      purpose: Serves old clients
best_practices:
  - Validate every request body against its schema
  - Validate every request body against its schema first
  - Answer with JSON
  - Keep handlers short
  - Version each route
  - Put a version in each address
decision_trees:
  commit_type:
    entry_point: Which type?
    observed_usage: fix 90%, feat 10%
"""
CHECKS = "Look for:\n- leaks\n- races\n- typos\n\nReturn findings."
WRITE_UP = "---\ntitle: A label breaks\ntags: [printing]\n---\n"


def team_agent(version, body, **keys):
    return agent_text("leak-finder", body=body, version=f'"{version}"', **keys)


def server(*tools):
    return "".join(f'tools.push({{\n  name: "{tool}",\n}});\n' for tool in tools)


def scripts(call):
    return {f"tools/{name}.js": f"const out = {call}(command);\n" for name in "abc"}


START = {
    EXPERT: API,
    ".claude/agents/experts/billing/expertise.yaml": "known_issues:\n  - issue: Tax: twice\n",
    ".claude/agents/unloaded.md": "\n" + agent_text("unloaded"),
    ".claude/agents/cut.md": agent_text("cut", "Sorts tickets #1 first"),
    ".claude/agents/flagged.md": agent_text("flagged", enabled="false"),
    ".claude/agents/finder.md": agent_text("finder", tools="Read, mcp__srv__find, mcp__srv__list"),
    ".claude/agents/spare.md": agent_text("spare").replace("\n", "\r\n"),
    ".claude/agents/style-reviewer.md": agent_text("style-reviewer"),
    ".claude/agents/leak-finder.md": team_agent(
        1, CHECKS.replace("leak", "my leak"), source="predefined", library="team"
    ),
    "team/agents/leak-finder.md": team_agent(1, CHECKS),
    "docs/solutions/a.md": WRITE_UP,
    "docs/solutions/b.md": WRITE_UP,
    "go.mod": "module shop\n",
    "server.ts": server("find", "list"),
    "api/auth.py": "def current_user(request):\n    return request.user\n",
    "api/legacy.py": "OLD_CLIENTS = 3\n",
    "src/store.py": "def read():\n    return load()\n",
    **{f"src/{name}.py": "total = sum(rounded)\n" for name in ("cart", "tax", "fees")},
    **scripts("execSync"),
}
HOME = {
    ".claude/agents/views.md": agent_text("views", tech_stack="[django]"),
    ".claude/agents/templates.md": agent_text("templates", tech_stack="[django]"),
    ".claude/skills/kit/.claude-plugin/plugin.json": '{"name": "kit"}\n',
    ".claude/skills/kit/agents/lint.md": agent_text("lint"),
}


def append(project, message, line, *names):
    old = {n: (project.root / n).read_text() if (project.root / n).exists() else "" for n in names}
    project.commit(message, {name: f"{text}{line}\n" for name, text in old.items()})


def add_part(project, kind, name, registered=True):
    project.write({f"src/{kind}s/{name}.py": f"def run():\n    return {name!r}\n"})
    registry = [f"src/{kind}_registry.py"] if registered else []
    append(project, f"feat: add the {name} {kind}", f"from {kind}s import {name}", *registry)


def build(project, model_url):
    """The project, with a home and a library beside it. The tag `early` is halfway."""
    folder = project.root.parent
    write_files(folder / "home", HOME)
    write_files(folder, {"home/.config/garden-tui/config.yaml": CONFIG.format(model_url=model_url)})
    go = agent_text("go-reviewer", tech_stack="[go]")
    Repository(folder / "remote").commit("Start", {"agents/go-reviewer.md": go})
    _early_history(project)
    project.git("tag", "early")
    _later_history(project)


def _early_history(project):
    project.commit("chore: start", START | {"src/command_registry.py": ""})
    for name in ("refund", "invoice", "export", "restock"):
        add_part(project, "command", name)
    for n in range(6):
        append(project, f"feat: add column {n}", f"column_{n}", "db/schema.sql", "src/models.py")


def _later_history(project):
    """It breaks the two early rules, and has a lesson for each miner."""
    for name in ("audit", "prune", "merge"):
        add_part(project, "command", name, registered=False)
    append(project, "feat: add a column", "late_column", "db/schema.sql", "src/models.py")
    for n in range(3):
        append(project, "refactor: tidy the models", f"# part {n}", "src/models.py")
    project.commit("chore: list the reports", {"src/report_registry.py": ""})
    for name in ("sales", "stock", "returns", "margins"):
        add_part(project, "report", name)
    for n in range(6):
        append(project, f"feat: add label {n}", f"label_{n}", "web/form.js", "web/labels.json")
    for n in range(3):
        append(project, f"feat: retry mail {n}", "retry", f"app/jobs/mail{n}_job.rb")
    project.commit("refactor: use execFileSync instead of execSync", scripts("execFileSync"))
    for name, rule in (("cart", "round once"), ("tax", "sum exact rates"), ("fees", "keep cents")):
        cause = f"The {name} total was off by a cent because each line was rounded before the sum."
        fixed = {f"src/{name}.py": f"total = round(sum({name}_lines), 2)\n"}
        project.commit(f"fix({name}): always {rule}\n\n{cause}", fixed)
    locked = {"src/store.py": "def read():\n    with lock:\n        return load()\n"}
    tried = project.commit("feat: lock the store on reads", locked)
    project.commit(
        f'Revert "feat: lock the store on reads"\n\nThis reverts commit {tried}.\n\n'
        "Reads slow to a crawl on NFS because every request takes the lock.",
        {"src/store.py": START["src/store.py"]},
    )
    project.git("mv", "api/auth.py", "api/sessions.py")
    project.commit("refactor: give sessions a module")
    project.commit("chore: drop the old clients", {"api/legacy.py": None})
    project.commit("chore: drop a tool", {"server.ts": server("list")})
    newer = team_agent(2, CHECKS.replace("Return", "List"))
    project.commit("docs: reword an agent", {"team/agents/leak-finder.md": newer})


def filled(text, folder, model_url):
    """`${sha256:8:text}` stands for the first 8 digits of a hash, whose text holds a path."""
    text = text.replace("${URI}", folder.as_uri()).replace("${ROOT}", folder.as_posix())
    return re.sub(
        r"\$\{sha256:(\d+):(.*?)\}",
        lambda match: hashlib.sha256(match[2].encode()).hexdigest()[: int(match[1])],
        text.replace("${MODEL_URL}", model_url),
    )


def lay_down(project, model_url):
    """Put the recorded files around a built project. Returns what the release said of them."""
    folder = project.root.parent
    dump, files, answers = (
        filled((RECORDED / "format-1" / name).read_text("utf-8"), folder, model_url)
        for name in ("state.sql", "files.json", "answers.json")
    )
    answers = json.loads(answers)
    assert project.git("rev-parse", "HEAD") == answers["head"], "not the recorded history"
    write_files(folder, json.loads(files))
    with closing(sqlite3.connect(folder / DATABASE)) as database:
        database.executescript(dump)
    return answers
