"""Which tasks a command asks for, and where. The hook imports this, so it must stay light."""

from garden_tui.text.shell import SimpleCommand, Word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from garden_tui.tasks.model import Runner


class TaskCall:
    def __init__(
        self,
        runner: "Runner",
        name: Word,
        folder: str = "",
        package: str = "",
        is_at_root: bool = False,
        may_be_binary: bool = False,
    ) -> None:
        self.runner, self.name, self.is_at_root = runner, name, is_at_root
        self.folder = folder
        """What an option such as `-C` gives."""
        self.package = package
        """The workspace that an option such as `--filter` gives; `*` for all."""
        self.may_be_binary = may_be_binary
        """Without such a script, a dependency's program of that name is run."""


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_BUILT_IN = _set(
    """add approve-builds audit bin cache ci config create dedupe deploy dlx doctor env exec fetch
    global help i import info init install licenses link list login logout ls node outdated pack
    patch plugin pm prune publish rebuild remove rm root self-update set setup store uninstall
    unlink up update upgrade version view whoami why workspaces x"""
)
_OWN = {
    "npm": _set("docs diff explain fund ping pkg query repo search"),
    "pnpm": _set("server"),
    "yarn": _set("check constraints npm stage"),
    "bun": _set("build repl test"),
}
_FOLDER = _set("-C --dir --cwd --prefix --directory --cd -d --project-directory")
_PACKAGE = _set("--filter -F --workspace")
_EVERYWHERE = _set("-r --recursive --workspaces -ws")
_FLAGS = _set(
    """-s --silent -q --quiet -v --verbose -B -k -n --dry-run --parallel --stream --bun --watch
    --hot --force --rm --build -T -it --detach --follow --no-deps --no-cache --wait"""
)
_VALUED = _set("--profile --env-file --tail --since -e -u --user --jobs")
LAUNCHER_OPTIONS = _set("--group --only-group --extra --with --python --from --package -p")
"""Those of `uv run`, `npx` and their like that take a value, which is not the program."""
_SERVICE_LISTS = _set("logs up start stop restart build pull")


def task_calls(command: SimpleCommand) -> list[TaskCall]:
    """Empty where an option that is not known here may change the meaning."""
    words = command.words
    if [word.text for word in words[:2]] in (["bundle", "exec"], ["docker", "compose"]):
        words = words[1 + (words[0].text == "bundle") :]
    program = words[0].text.rpartition("bin/")[2].removeprefix("docker-") if words else ""
    if program in _OWN:
        return list(_script_calls(program, words[1:]))
    if program == "compose":
        return _service_calls(words[1:])
    plain, options = _split(words[1:], _FLAGS)
    runner: Runner
    match program, [word.text for word in plain]:
        case "make", _:
            runner, names = "make", [word for word in plain if "=" not in word.text]
        case "mise", ["run" | "r", *_]:
            runner, names = "mise", plain[1:2]
        case "mise", ["tasks", "run", *_]:
            runner, names = "mise", plain[2:3]
        case ("just" | "task" | "rake") as runner, _:
            names = [word for word in plain if "=" not in word.text][:1]
        case _:
            return []
    if options.keys() - _FOLDER - _VALUED - _FLAGS:
        return []
    return [TaskCall(runner, name, _value(options, _FOLDER)) for name in names]


def _script_calls(program: str, words: "Sequence[Word]") -> "Iterator[TaskCall]":
    by_name = _PACKAGE | ({"-w"} if program == "npm" else set())
    plain, options = _split(words, _FLAGS | _EVERYWHERE | ({"-w"} - by_name))
    package = "*" if options.keys() & _EVERYWHERE else _value(options, by_name)
    if program == "yarn" and plain[1:] and plain[0].text == "workspace":
        package, plain = plain[1].text, plain[2:]
    is_run = bool(plain) and plain[0].text in ("run", "run-script")
    name = plain[is_run] if plain[is_run:] else None
    if not name or (not is_run and name.text in _BUILT_IN | _OWN[program]):
        return
    if program != "npm":  # the others hand all that follows the name to the script
        before = [word for word in words if word.start < name.start]
        if len(before) < len(words) - 1:
            yield from _script_calls(program, [*before, name])
            return
    if not options.keys() - _FOLDER - _FLAGS - _EVERYWHERE - by_name - {"-w"}:
        folder, is_at_root = _value(options, _FOLDER), "-w" in options.keys() - by_name
        yield TaskCall("npm", name, folder, package, is_at_root, may_be_binary=program != "npm")


def _service_calls(words: "Sequence[Word]") -> list[TaskCall]:
    verbs = _SERVICE_LISTS | {"exec", "run"}
    at = next((n for n, word in enumerate(words) if word.text in verbs), None)
    if at is None or _split(words[:at], _FLAGS)[1].keys() - _VALUED:
        return []
    names, _ = _split(words[at + 1 :], _FLAGS | {"-d", "-f"})
    return [
        TaskCall("compose", n) for n in names[: None if words[at].text in _SERVICE_LISTS else 1]
    ]


def _split(words: "Sequence[Word]", flags: frozenset[str]) -> tuple[list[Word], dict[str, str]]:
    """The plain words, and the options. Any option but these flags takes a value."""
    plain: list[Word] = []
    options: dict[str, str] = {}
    rest = iter(words)
    for word in rest:
        name, equals, value = word.text.partition("=")
        if name == "--":
            break
        if not name.startswith("-"):
            plain.append(word)
        elif not name.startswith("-j"):
            given = value if equals or name in flags else next(rest, word).text
            options[name] = "*" if name in options else given
    return plain, options


def _value(options: dict[str, str], names: frozenset[str]) -> str:
    return next((value for name, value in options.items() if name in names), "")
