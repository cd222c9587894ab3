"""The check that a model made nothing up: its quotations, paths, commands and names."""

import posixpath
import re
from collections.abc import Collection, Sequence
from functools import cached_property

from garden_tui.errors import Refusal
from garden_tui.git import quotations, roles
from garden_tui.git.process import Git
from garden_tui.learning.material import Material
from garden_tui.learning.model.answers import Quotation
from garden_tui.learning.model.sameness import names_in
from garden_tui.queue.details import Evidence
from garden_tui.tasks.calls import TaskCall, task_calls
from garden_tui.text import globs
from garden_tui.text.secrets import mask
from garden_tui.text.shell import simple_commands
from garden_tui.text.wording import one_line, shorten

_SHORTEST_QUOTE = 8
_BLANK = re.compile(r"(?<!\w)<[\w -]+>|(?<=_)<[\w -]+>|\{\w+\}|…|(?<![./])\.\.\.")
_SAMPLE = re.compile(r"""(?<=\w\()(["'])[^"']{0,80}\1""")  # as in `router.Get("/path")`
_PATH = re.compile(r"\A(?=.*(?:/|[\w*]\.[A-Za-z]))[\w.@*\[\]{},/-]+")
_QUOTED = re.compile(r'“([^“”]+)”|"([^"]+)"')
_WORD = re.compile(r"-{0,2}[^\W\d][\w-]*\w")


class Facts:
    """Each check raises a `Refusal` that says what is not so."""

    def __init__(self, git: Git, material: Material) -> None:
        self._git, self._history = git, material.history
        self._tasks = material.tasks

    def evidence(self, cited: Quotation) -> Evidence:
        name, path = cited.commit.strip().lower(), cited.path.strip().removeprefix("./") or None
        commit = self._history.find(name) if self._history.has(name) else None
        if commit:
            place, texts = commit.short, quotations.of_commit(self._git, commit.sha, path)
        elif name not in ("", "head"):
            raise Refusal(f"it cites {shorten(name, 40)}, which is no commit of this history")
        elif path in self._history.files:
            text = quotations.committed_text(self._git, self._history.head, path)
            place, texts = path, [text or ""]
        else:
            raise Refusal(
                f"it quotes from {shorten(path or 'nowhere', 80)}, which is no file at HEAD"
            )
        quote, texts = cited.quote, [*texts, *map(mask, texts)]  # the model saw them masked
        for pieces in ([quote], _pieces(quote, is_diff=bool(commit))):
            if pieces and all(any(quotations.is_in(p, text) for text in texts) for p in pieces):
                words = shorten(max(reversed(pieces), key=len), 400)
                if len(words) < _SHORTEST_QUOTE:
                    raise Refusal(f"“{words}” is too short a quotation to show anything")
                return Evidence("", commit.sha if commit else None, path, words)
        raise Refusal(f"{place} does not say “{shorten(quote, 60)}”")

    def check(self, text: str, evidence: Sequence[Evidence], given: str) -> None:
        """What `given` names already, a miner or a maintainer has answered for."""
        commits = dict.fromkeys(e.commit for e in evidence if e.commit)
        cited = "\n".join(t for sha in commits for t in quotations.of_commit(self._git, sha))
        touched = {c.path for sha in commits for c in self._history.by_sha[sha].changes}
        for name in (name for name in names_in(text) if name not in names_in(given)):
            if flaw := self._flaw(
                _BLANK.sub("*", _SAMPLE.sub("", name)), f"{given}\n{cited}", touched
            ):
                raise Refusal(f"it names `{shorten(name, 60)}`, {flaw}")
        for quote in map("".join, _QUOTED.findall(re.sub("`[^`]*`", "", text))):
            quote = one_line(quote).rstrip(".,")
            if not (quotations.is_in(quote, f"{given}\n{cited}") or self._is_written(quote)):
                raise Refusal(
                    f"it quotes “{shorten(quote, 60)}”, which the repository does not say"
                )

    def _flaw(self, name: str, cited: str, touched: set[str]) -> str:
        for call in (call for command in simple_commands(name) for call in task_calls(command)):
            if not self._is_task(call):
                return f"but there is no task {call.name.text}"
        rest = []
        for word in name.split():
            if word != name and self._history.tracks(word):
                continue
            if not _PATH.fullmatch(word):
                rest += _WORD.findall(word)
            elif _names_any(word, self._history.files) or _names_any(word, touched):
                continue
            elif _names_any(word, self._former) and "/" in word:
                return f"but {word} is gone"
            elif "/" not in word:  # such as `os.path` or `Config.load`
                rest += _WORD.findall(word) if not self._is_file_name(word) else [word]
            else:  # such as an import, or a folder that is built
                rest.append(max(word.split("*"), key=len).removeprefix("./").rstrip("/"))
        rest = [word for word in rest if word]
        is_cited = all(re.search(rf"(?<!\w){re.escape(word)}(?!\w)", cited) for word in rest)
        is_known = is_cited or self._is_written(*rest, whole="*" not in name)
        return "" if is_known else "which is neither at HEAD nor in a commit that it cites"

    def _is_task(self, call: TaskCall) -> bool:
        name = call.name.text
        homes = self._tasks.homes(call.runner)
        if "*" in name or any(self._tasks.task(call.runner, home, name) for home in homes):
            return True
        if call.runner in ("rake", "compose"):  # their tasks come from elsewhere too
            return self._is_written(name)
        packages = (
            file.manifest for home in homes for file in self._tasks.files(call.runner, home)
        )
        needed = (re.split("[@/]", d) for package in packages for d in package.dependencies)
        return call.may_be_binary and any(name in parts for parts in needed)

    def _is_written(self, *words: str, whole: bool = True) -> bool:
        """Whether one file at HEAD holds them all."""
        patterns = [part for word in words for part in ("-e", one_line(word))]
        options = ("-l", "-I", "-F", "--all-match", *["-w"] * whole, *patterns)
        return bool(self._git.run("grep", *options, self._history.head, "--", ok=(0, 1, 128)))

    def _is_file_name(self, word: str) -> bool:
        return "*" not in word and roles.extension(word) in self._extensions

    @cached_property
    def _extensions(self) -> set[str]:
        return set(map(roles.extension, self._history.files))

    @cached_property
    def _former(self) -> list[str]:
        changes = (change for commit in self._history.commits for change in commit.changes)
        return list({change.old_path or change.path for change in changes} - self._history.files)


def _pieces(quote: str, is_diff: bool) -> list[str]:
    """The unbroken passages of one that skips lines, or that keeps a diff's signs."""
    gaps = r"…|^[ \t]*+\.\.\.[ \t]*+$" + r"|^[+-]" * is_diff
    return [piece for piece in re.split(gaps, quote, flags=re.M) if piece.strip()]


def _names_any(word: str, paths: Collection[str]) -> bool:
    """As a file, a folder or a glob, from the root or from any folder."""
    name = posixpath.normpath(word.removesuffix("/...")).strip("/")
    if name in ("", "."):
        return True
    if any(f"/{name}/" in f"/{path}/" for path in paths):
        return True
    patterns = [f"**/{one}" for one in globs.expand(name)]
    return bool(re.search(r"[*{]", name)) and all(globs.matches_any([p], paths) for p in patterns)
