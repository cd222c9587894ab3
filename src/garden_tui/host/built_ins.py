"""The agents, skills and commands that come with the host, today or in earlier releases."""

_AGENTS = "claude claude-code-guide Explore general-purpose Plan statusline-setup"
_COMMANDS = """
    add-dir agents batch branch btw bug chrome claude-api clear code-review color commit-push-pr
    compact config context continue copy cost debug deep-research desktop diff doctor effort exit
    export fast feedback fewer-permission-prompts fork goal help hooks ide init insights
    install-github-app keybindings keybindings-help login logout loop mcp memory model new
    output-style permissions plan plugin pr-comments quit recap release-notes reload-plugins
    remote-control rename reset resume review rewind run sandbox schedule security-review settings
    simplify skills stats status statusline tasks terminal-setup theme todos update-config upgrade
    usage verify vim voice
"""
NAMES = frozenset(f"{_AGENTS} {_COMMANDS}".split())
