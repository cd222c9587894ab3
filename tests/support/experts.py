"""Small experts for tests, and a short way to put a proposal through the queue."""

import json

EXPERT = ".claude/agents/experts/db/expertise.yaml"
TEMPLATE = """\
# Knowledge about the database
overview:
  description: Tables and queries

core_implementation:
  primary_files:
    - path: db/schema.sql
      purpose: The tables
    - path: db/pool.py
      purpose: Connections

decision_trees:
  index_or_not:
    entry_point: A query is slow
    observed_usage: rare

safety_protocols:
  - protocol: Never drop a table in a migration
    timestamp: 2025-01-01

best_practices:
  - category: Queries
    practices:
      - practice: Always bind query parameters  # not negotiable
        evidence: the audit
        timestamp: 2025-02-02

known_issues:
  - issue: Vacuum locks the file
    status: open
    timestamp: 2025-03-03
"""
COMMAND = ".claude/commands/experts/db-expert/db_expert_build.md"
EMBEDDED = """\
---
description: Build database changes
---
# Database expert

## Expertise

### Queries

**Bind parameters** (the audit)
*[2025-02-02]*: Always bind query parameters

```markdown
## Workflow
- not a heading, and not a bullet
```

### Schema

- Name tables in the plural

## Workflow

1. Read the spec

## Report

Say what changed.
"""
SAVED_AS = {
    "clean": lambda text: text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "bom": lambda text: "\ufeff" + text,
    "no final newline": lambda text: text.rstrip("\n"),
}


def propose(project, text, status=0, **fields):
    """Returns the queued item, or with a `status`, the refusal."""
    proposal = {"kind": "add", "domain": "db", "section": "best_practices", "text": text, **fields}
    result = project.run("queue", "add", "-", "--json", stdin=json.dumps(proposal), status=status)
    return result.stderr if status else next(iter(json.loads(result.stdout)), None)


def accept(project, text, **fields):
    item = propose(project, text, **fields)
    project.run("queue", "accept", item["id"])
    return item


def entries(project, domain="db"):
    return project.json("experts", "show", domain)["entries"]


def entry_id(project, words, domain="db"):
    return next(entry["id"] for entry in entries(project, domain) if words in entry["text"])


def only_gained_lines(before, after):
    remaining = iter(after.removeprefix("\ufeff").splitlines())
    return all(line in remaining for line in before.removeprefix("\ufeff").splitlines())
