- id: garden-guard
  name: garden-tui guard
  description: Stops invalid YAML, edited workflows and safety protocols, and unexplained removals.
  entry: garden-tui guard --staged --message
  language: python
  stages: [commit-msg]
  always_run: true
- id: garden-doctor
  name: garden-tui doctor
  description: Stops a commit that makes something false in what Claude Code reads.
  entry: garden-tui doctor --since HEAD --strict
  language: python
  stages: [pre-commit]
  always_run: true
  pass_filenames: false
