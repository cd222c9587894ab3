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
- id: garden-rules
  name: garden-tui rules check
  description: Stops a commit that edits a generated file, or leaves out a file that goes with it.
  entry: garden-tui rules check --staged
  language: python
  stages: [pre-commit]
  always_run: true
  pass_filenames: false
