"""The sample project's garden and experts, with the kinds of fault that real ones have."""

import json


def _agent(name: str, description: str, *keys: str) -> str:
    head = "\n".join([f"name: {name}", f"description: {description}", *keys])
    return f"---\n{head}\n---\n{description}.\n\nReport each finding with its file and line.\n"


def _skill(description: str, *steps: str) -> str:
    return f"---\ndescription: {description}\n---\n" + "".join(f"- {step}\n" for step in steps)


_SETTINGS = {
    "permissions": {"deny": ["Agent(docs-scraper)"]},
    "hooks": {
        "PostToolUse": [
            {"matcher": "Edit|Write", "hooks": [{"type": "command", "command": "ruff format ."}]}
        ]
    },
    "enabledMcpjsonServers": ["catalogue"],
}
_SERVERS = {"mcpServers": {"catalogue": {"command": "catalogue-mcp", "args": ["--read-only"]}}}
_READS = "tools: Read, Glob, Grep"
_API = """overview:
  description: The shop's HTTP API
  scope: api/
core_implementation:
  primary_files:
    - path: api/app.py
      purpose: Where the application starts
    - path: api/auth.py
      purpose: Finds the signed-in user
safety_protocols:
  - protocol: Never log a card number
    rationale: Logs are kept for a year, and many people read them
best_practices:
  - category: Responses
    practices:
      - practice: Return 404, not 403, for another user's order
        evidence: A 403 would confirm that the order exists
        timestamp: 2026-03-02
known_issues:
  - issue: Search ignores accents
    status: open
    timestamp: 2026-04-11
"""
_DATABASE = """overview:
  description: The shop's tables and how they are filled
  scope: db/
best_practices:
  schema:
    - Name tables in the plural
    - Index every foreign key
known_issues:
  - issue: Seeding twice doubles the rows
    status: Fixed in #14
"""
_INSTRUCTIONS = """# Bookshop

## Layout

```
api/
├── app.py       # mounts the routes
├── auth.py      # who is signed in
└── routes/      # one for each resource
db/
├── schema.sql
└── seed.py
```

## Conventions

- Run `pytest` before you commit
- Fill the tables with `make seed`
- Sign-in lives in `api/auth.py`
- Never run `git push --force`
- For the API, read `.claude/agents/experts/api/expertise.yaml`
- For the tables, read `.claude/agents/experts/database/expertise.yaml`
"""

PROJECT = {
    "CLAUDE.md": _INSTRUCTIONS,
    ".claude/settings.json": json.dumps(_SETTINGS, indent=2) + "\n",
    ".mcp.json": json.dumps(_SERVERS, indent=2) + "\n",
    ".claude/rules/tests.md": "---\npaths:\n  - tests/**\n---\n# Tests\n\n"
    "- Name each test after the behaviour that it holds\n",
    ".claude/skills/release/SKILL.md": _skill(
        "Cuts a release. Use it when asked to ship, tag or publish a version",
        *("Run the tests", "Raise the version", "Tag the commit"),
    ),
    ".claude/skills/import-books/SKILL.md": _skill(
        "Loads a publisher's price list into the catalogue, and reports the rows that it skipped",
        *("Check each ISBN", "Load the rows in one transaction"),
    ),
    ".claude/commands/standup.md": _skill("Sums up yesterday's commits", "One line for each"),
    ".claude/agents/api-reviewer.md": _agent(
        "api-reviewer",
        "Reviews routes for missing checks and unclear errors",
        *(_READS, "priority: 10", "commands: [review]", "tech_stack: [python, flask]"),
    ),
    ".claude/agents/migration-checker.md": _agent(
        "migration-checker",
        "Checks that a schema change is safe on a live database",
        *(_READS, "priority: 5", "commands: [review, plan]"),
    ),
    ".claude/agents/docs-scraper.md": _agent(
        "docs-scraper", "Saves library documentation as Markdown", "enabled: false"
    ),
    ".claude/agents/release-notes.md": "\n" + _agent("release-notes", "Drafts the release notes"),
    ".claude/agents/experts/api/expertise.yaml": _API,
    ".claude/agents/experts/database/expertise.yaml": _DATABASE,
}
HOME = {
    ".claude/agents/api-reviewer.md": _agent("api-reviewer", "Reviews any HTTP API", _READS),
    ".claude/agents/rails-upgrader.md": _agent(
        "rails-upgrader", "Plans an upgrade of Rails", "tech_stack: [rails]"
    ),
    ".claude/skills/kit/.claude-plugin/plugin.json": '{"name": "kit", "version": "1.0.0"}\n',
    ".claude/skills/kit/skills/flaky/SKILL.md": _skill(
        "Finds out why a test fails only now and then", "Run it fifty times, in random order"
    ),
    ".claude/skills/kit/agents/test-writer.md": _agent(
        "test-writer", "Writes the test that a bug report calls for"
    ),
}
