"""When a command that was run is the one that a check names."""

from garden_tui.tasks.calls import LAUNCHER_OPTIONS, task_calls
from garden_tui.text.shell import SimpleCommand

Spelling = list[str]
"""The program, its plain words in order, then its options. A task is `runner run name`."""

_LAUNCHERS = (
    *("npx", "bunx", "pnpx", "uvx", "xargs", "uv run", "poetry run", "pdm run", "pipenv run"),
    *("pnpm exec", "pnpm dlx", "npm exec", "yarn exec", "bun x", "bundle exec"),
    *("mise exec", "mise x", "python -m", "python3 -m", "go tool", "bash", "sh"),
    *("nix develop", "direnv exec"),
)
_LAUNCHERS_VALUED = LAUNCHER_OPTIONS | {"--project", "--env-file"}
_GIT_VALUED = ("-C", "-c", "--git-dir", "--work-tree")
_SYNONYMS = {
    ("git", "push"): {"-f": "--force", "-n": "--dry-run"},
    ("git", "commit"): {"-n": "--no-verify", "-a": "--all"},
    ("git", "add"): {"-A": "--all", "-n": "--dry-run"},
    ("git", "clean"): {"-n": "--dry-run"},
    ("make", ""): {"-n": "--dry-run"},
}
_ONLY_LOOKING = {"--help", "--version", "--dry-run"}


def exact(command: SimpleCommand) -> list[Spelling]:
    """For a command that is forbidden: `npm test` is `npm run test`, but not `pnpm test`.

    A prefix counts as options do, so that a ban on `HUSKY=0 git commit` is none on `git commit`.
    """
    literal = _spelled([command.program, *(word.text for word in command.words[1:])])
    literal += [f"-:{word.text}" for word in command.prefix if word.text != "env"]
    calls = [call for call in task_calls(command) if call.runner != "compose"]
    rest = [word for word in literal[1:] if word != "run"]
    return [*([command.program, "run", call.name.text, *rest] for call in calls), literal]


def loose(command: SimpleCommand) -> list[Spelling]:
    """For a command that is asked for: any launcher or package manager will do."""
    words = command.words
    while launcher := _launcher([word.text for word in words[:2]]):
        words = words[launcher + (words[0].text == "direnv") :]  # which takes a folder first
        while words and words[0].text.startswith("-"):
            words = words[1 + (words[0].text in _LAUNCHERS_VALUED) :]
    command = SimpleCommand(words or command.words)
    literal = _spelled([command.program, *(word.text for word in command.words[1:])])
    looking = list(_ONLY_LOOKING.intersection(literal))
    calls = [call for call in task_calls(command) if call.runner != "compose"]
    if not calls:
        return [[*one, *looking] for one in _named_tasks(literal)] or [literal]
    found = [[call.runner, "run", call.name.text, *looking] for call in calls]
    if calls[0].may_be_binary:
        found += loose(SimpleCommand(command.words[command.words.index(calls[0].name) :]))
    return found


def covers(ran: Spelling, asked: Spelling) -> bool:
    """It is the same program and subcommand, with all the words that were asked for."""
    if ran[0] != asked[0] or _ONLY_LOOKING.intersection(ran).difference(asked):
        return False
    fixed = 3 if asked[1:2] == ["run"] else 2
    leading = [word for word in asked[:fixed] if not word.startswith("-")]
    return ran[: len(leading)] == leading and set(asked) <= set(ran)


def _launcher(words: list[str]) -> int:
    """How many of these first words only start another program."""
    return next((n for n in (2, 1) if words[n - 1 :] and " ".join(words[:n]) in _LAUNCHERS), 0)


def _named_tasks(literal: Spelling) -> list[Spelling]:
    """For the runners that take a task's name without `run`, or several."""
    names = [word for word in literal[1:] if word != "run" and not word.startswith("-")]
    if literal[0] == "tox" and "-e" in literal:
        return [["tox", "run", one] for name in names if name != "r" for one in name.split(",")]
    if literal[0] == "turbo":
        return [["turbo", "run", name] for name in names]
    return [["mise", "run", names[0]]] if literal[0] == "mise" and names else []


def _spelled(words: list[str]) -> Spelling:
    program, *rest = words
    options: list[str] = []
    while program == "git" and rest and rest[0].startswith("-"):
        options += [f"-:{setting}" for setting in rest[1:2] if rest[0] == "-c"]
        rest = rest[1 + (rest[0] in _GIT_VALUED) :]
    plain = [word.removeprefix("./").rstrip("/") or word for word in rest if word[:1] != "-"]
    for word in rest:
        if word.startswith("--"):
            options += dict.fromkeys((word, word.partition("=")[0]))
        elif word.startswith("-"):
            options += [f"-{letter}" for letter in word[1:]] if word[1:].isalpha() else [word]
    synonyms = _SYNONYMS.get((program, "".join(plain[:1]) * (program == "git")), {})
    return [program, *plain, *(synonyms.get(word, word) for word in options if word != "--")]
