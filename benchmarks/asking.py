"""Whether `ask` answers what kotadb's experts know, and is silent on what they do not.

    python benchmarks/asking.py KOTADB_CLONE

A model wrote the questions, and the thresholds were chosen on them.
Each that has an answer comes with words that the answer holds.
"""

import re
import sys
from pathlib import Path

from garden_tui.experts import search
from garden_tui.project import Project

KNOWN = {
    "how do I escape a search term?": "escap",
    "Why does the WAL file keep growing?": "grow WAL|checkpoint",
    "How do I add a migration?": "user_version",
    "Which branch should I start my work from?": "branch from|from develop",
    "How should I name a new git branch?": "<issue-number>|branch.nam",
    "Can I mock the file system in tests?": "mock file system",
    "why are my tests flaky": "flaky",
    "Is it OK to use console.log?": r"console\.",
    "How do we publish a release to npm?": "publish",
    "What happens when an import cannot be resolved?": "unresolvable",
    "Do I need to touch the sitemap for a new page?": "sitemap",
    "The SDK query times out on long workflows, what can I do?": "maxTurns",
    "how to delete many files atomically": "deleteFilesByPaths",
    "Which parser do we use for TypeScript?": "typescript-eslint",
    "Should foreign keys have indexes?": "indexes on FKs|foreign key",
    "squash or rebase when merging a PR?": "squash",
    "How do I add a new MCP tool?": "mcp.tool",
    "where does logging go in stdio mode": "stderr",
    "fts5": "fts5",
    "How do I write a blog post?": "blog",
    "I keep getting database is locked errors, any idea what is going on?": "busy|locked",
    "Which model should a question agent use?": "haiku",
    "How do I create a slash command?": "slash.command",
    "How are circular dependencies detected?": "circular",
    "Could someone remind me how long a PR title may be?": "70 char|72 char",
    "What is the right way to set up a fresh database for each test?": "beforeEach",
    "Which directories does the indexer ignore?": "ignored dir",
    "How does the homepage get its GitHub stars?": "GitHub API|stars",
    "Are re-exports tracked in the dependency graph?": "re-export",
    "What exit code makes a hook block?": "exit",
    "best way to insert lots of rows quickly": "batch|bulk",
    "What tools should a plan agent have?": "plan",
    "How do I clean up temp directories after a test?": "temp",
    "Where do I change the colors of the website?": "css|color",
    "When should I use an IMMEDIATE transaction?": "immediate",
    "What format do commit messages follow?": "conventional|<type>",
    "How do I bump the schema version?": "user_version|schema.version",
    "Should tests use an in-memory database?": "memory",
    "What goes in an agent's frontmatter?": "frontmatter",
    "how do I label a bug report": "label",
    "Where is the API key validated before running automation?": "ANTHROPIC_API_KEY",
    "How are symbols extracted from the AST?": "symbol",
    "Do we use a connection pool?": "pool",
    "How can I look up a repository by its full name?": "full_name",
    "What should I run before opening a pull request?": "validat",
    "How does the docs page do routing?": "hash",
    "Is a failed GitHub comment fatal?": "fatal",
    "how do path aliases get resolved": "alias",
    "What color should a build agent be?": "green",
    "How do I register a hook in settings.json?": "hook",
    "Should AI-written commits have a co-author?": "co-authored",
    "How do I cut a snippet around a search match?": "snippet",
    "What does the KOTADB_PATH variable do?": "KOTADB_PATH",
    "How do I keep the API docs in sync with the code?": "doc",
    "how do worktrees get cleaned up": "worktree",
    "what does the toolset flag control": "toolset",
}
UNKNOWN = [
    "How do I configure Kubernetes ingress?",
    "What is our policy on parental leave?",
    "How do we handle Stripe refunds?",
    "How do I rotate the Kafka cluster certificates?",
    "What is the best recipe for banana bread?",
    "How do I build the Android app?",
    "Which Terraform module creates the load balancer?",
    "How do I write a GraphQL resolver?",
    "How are user passwords hashed?",
    "How do I run the Django admin server?",
    "Where are the translations for French stored?",
    "How do I send push notifications to users?",
    "What is the Redis cache eviction policy?",
    "How do I train the recommendation model on a GPU?",
    "Who is on call this weekend?",
    "How do I test the iOS widget?",
    "How do we shard the MongoDB database?",
    "How is sales tax calculated on an invoice?",
    "How do I resize uploaded images?",
    "what time is the team lunch",
    "How do I fix a Rust borrow checker error?",
    "How do I set up single sign-on with Okta?",
    "What is the weather in Paris today?",
    "How do I export a report as PDF?",
    "How does the shopping cart apply discount codes?",
    "How do we stream video to mobile clients?",
    "Why is the email queue slow?",
    "How do I deploy to AWS Lambda?",
    "What is the GDPR data retention period?",
    "How do I add a Helm chart?",
    "How do I configure nginx rate limits?",
    "How do I reset a customer's password?",
    "What is the SLA for enterprise support?",
    "How do we encrypt backups?",
    "How do I profile memory leaks in Java?",
    "Where is the Figma design system?",
    "How do I run the Cypress suite?",
    "How do I add a Prometheus metric?",
    "How are webhooks from Shopify verified?",
    "How do I book a meeting room?",
    "What is the Postgres replication lag?",
    "How do I create a Jira ticket?",
    "how do we A/B test pricing",
    "How do I write a Dockerfile for Go?",
    "Which font does the mobile app use?",
    "How do I cancel a subscription?",
    "How do I parse CSV files?",
    "How do I renew the TLS certificate?",
    "Who approves expense claims?",
    "How do I migrate to Vue 3?",
]


def main(clone: Path) -> None:
    project = Project.open(clone, True)
    answers = {question: search.ask(project, question) for question in (*KNOWN, *UNKNOWN)}
    missed = [
        question
        for question, words in KNOWN.items()
        if not any(re.search(words, a.entry.text, re.I) for a in answers[question][:3])
    ]
    guessed = [question for question in UNKNOWN if answers[question]]
    print(f"Answered in the first three: {len(KNOWN) - len(missed)} of {len(KNOWN)}")
    print(*(f"  {q} ({len(answers[q])} results)" for q in missed), sep="\n")
    print(f"Rightly silent: {len(UNKNOWN) - len(guessed)} of {len(UNKNOWN)}")
    print(*(f"  {question}" for question in guessed), sep="\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
