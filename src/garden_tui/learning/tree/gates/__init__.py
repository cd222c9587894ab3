"""Gates: what CI and git hooks hold a change to, and how to meet them before pushing."""
