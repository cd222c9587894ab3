- id: garden-guard
  name: garden-tui guard
  description: Stops invalid YAML, edited workflows and safety protocols, and unexplained removals.
  entry: garden-tui guard --staged --message
  language: python
  stages: [commit-msg]
  always_run: true
