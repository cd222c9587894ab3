"""What CI demands of a change besides passing commands."""

import re
from collections.abc import Iterator

from garden_tui.learning import weights
from garden_tui.learning.candidate import Candidate
from garden_tui.learning.miners.phrases import code
from garden_tui.learning.tree.gates.lesson import Setting, lesson
from garden_tui.queue.details import Evidence
from garden_tui.tasks.ci import JobStep

_THRESHOLD = re.compile(
    r"(?:--(?:cov-)?fail-under(?:-lines)?[ =]|--check-coverage --lines[ =])(\d++)"
    r"|c8 .{0,80}--(100)\b"
)
_REFUSES_PATH = re.compile(
    r"""(?m)^if git diff --name-only [^|\n]*+\| grep -q ["']\^([\w\\./-]++)\$?["']; then\n"""
    r"(?:\s++echo .*+\n)*+\s++exit 1"
)
_PYTHON = re.compile(r"""(?m)^(?:requires-python|python) *+= *+["'](?:>=|\^|~=) ?3\.(\d++)""")
_NEWER_PYTHON = {
    8: "`list[int]` at run time, `str.removeprefix` or `match`",
    9: "`match`, or `X | Y` types at run time",
    10: "`tomllib`, `typing.Self` or `except*`",
}
_RUST = re.compile(r'(?m)^rust-version *+= *+"1\.(\d++)')
_NEWER_RUST = {70: "`OnceLock`", 80: "`LazyLock`", 82: "`Option::is_none_or`"}
_LET_CHAINS = 88


def lessons(setting: Setting) -> Iterator[Candidate]:
    steps = [step for job in setting.jobs for step in job.steps]
    for policy in (_coverage, _title, _sign_off, _frozen_path):
        found = (one for step in steps if not step.condition for one in policy(step, setting))
        yield from {one.key: one for one in found}.values()
    yield from _oldest_python(setting)
    yield from _oldest_rust(setting)


def _cited(step: JobStep) -> list[Evidence]:
    return [Evidence(f"line {step.line} checks it", path=step.file)]


def _coverage(step: JobStep, setting: Setting) -> Iterator[Candidate]:
    runs = (d.run for d in setting.demands if d.run.task and d.run.command in step.script)
    script = "\n".join([step.script, *(" ".join(words) for run in runs for words in run.inner)])
    if (found := _THRESHOLD.search(script)) and not re.search(r"\|\||diff-cover", step.script):
        least = int(found[1] or found[2])
        lines = "every line" if least == 100 else "the code"
        if least >= weights.GATE_COVERAGE:
            yield lesson(
                "coverage",
                f"Cover {lines} that you add with tests: CI requires {least}% coverage.",
                f"Below {least}%, CI fails although every test passes.",
                weights.POLICY_RANK,
                _cited(step),
                ["coverage", str(least)],
                is_known=setting.is_said(f"{least}%"),
            )


def _title(step: JobStep, setting: Setting) -> Iterator[Candidate]:
    pattern = step.inputs.get("regex", "") if "title" in step.action else ""
    listed = re.search(r"\((?:\?:)?((?:[a-z]++\|)++[a-z]++)\)", pattern)
    types = listed[1].split("|") if listed else step.inputs.get("types", "").split()
    is_semantic = step.action == "amannn/action-semantic-pull-request"
    is_usual = {"feat", "fix"} <= set(types) if types else is_semantic
    if not (is_usual and (is_semantic or listed)) or "headerPattern" in step.inputs:
        return
    form = "type(scope): subject" if step.inputs.get("requireScope") == "true" else "type: subject"
    text = f"Title pull requests in Conventional Commits form, {code(form)}"
    if step.inputs.get("subjectPattern", "").startswith(("^(?![A-Z])", "^[a-z]", "^[^A-Z]")):
        text += ", and do not capitalise the subject"
    if types and all(map(str.isalpha, types)):
        text += f"; the types are {', '.join(types)}"
    yield lesson(
        "title",
        f"{text}.",
        "CI fails a pull request with any other title.",
        weights.POLICY_RANK,
        _cited(step),
        ["conventional", "commit"],
        is_known=setting.is_said("conventional commits", "conventional commit"),
    )


def _sign_off(step: JobStep, setting: Setting) -> Iterator[Candidate]:
    if re.search(r"(?i)\bdco\b", step.action) or re.search("grep.{0,40}Signed-off-by", step.script):
        yield lesson(
            "sign-off",
            "Sign off each commit with `git commit -s`.",
            "CI fails a pull request with a commit that has no `Signed-off-by` line.",
            weights.POLICY_RANK,
            _cited(step),
            ["signed-off-by"],
            is_known=setting.is_said("commit -s", "--signoff", "signed-off-by", "dco"),
        )


def _frozen_path(step: JobStep, setting: Setting) -> Iterator[Candidate]:
    if found := _REFUSES_PATH.search(step.script):
        path = found[1].replace("\\", "")
        if re.search(r"origin/|base", found[0].partition("\n")[0], re.IGNORECASE):
            yield lesson(
                f"frozen:{path}",
                f"Keep changes to {code(path)} out of PRs.",
                "CI fails a pull request that touches it.",
                weights.POLICY_RANK,
                _cited(step),
                [path],
            )


def _oldest_python(setting: Setting) -> Iterator[Candidate]:
    """Only where the package promises it, and CI tries it."""
    if not (promised := _PYTHON.search(setting.workshop.read("pyproject.toml"))):
        return
    version, newer = f"3.{promised[1]}", _NEWER_PYTHON.get(int(promised[1]))
    jobs = (job for job in setting.jobs if re.search("test|build", job.name))
    steps = (step for job in jobs for step in job.steps)
    tried = next((step for step in steps if _uses_python(step, version)), None)
    modules = sum(path.endswith(".py") for path in setting.workshop.files)
    if newer and tried and modules >= weights.GATE_PYTHON_SHARE * len(setting.workshop.files):
        yield lesson(
            "python",
            f"Keep the code working on Python {version}: do not rely on {newer}.",
            f"CI tests {version}, where code that passes on a newer Python can fail.",
            weights.OLDEST_RUNTIME_RANK,
            [*_cited(tried), Evidence("promises it", path="pyproject.toml")],
            ["python", version],
            is_known=setting.is_said(version),
        )


def _oldest_rust(setting: Setting) -> Iterator[Candidate]:
    """Only where no toolchain file makes the local compiler as old as CI's."""
    manifest = setting.workshop.read("Cargo.toml")
    is_pinned = any(f"rust-toolchain{end}" in setting.workshop.files for end in ("", ".toml"))
    if not (promised := _RUST.search(manifest)) or is_pinned:
        return
    minor, version = int(promised[1]), f"1.{promised[1]}"
    tried = [
        step
        for job in setting.jobs
        for step in job.steps
        if "msrv" in job.name.lower() or step.inputs.get("toolchain", "").startswith(version)
    ]
    newer = [what for since, what in _NEWER_RUST.items() if minor < since]
    newer += ["let chains"] * (minor < _LET_CHAINS and 'edition = "2024"' in manifest)
    if newer and tried:
        yield lesson(
            "rust",
            f"Keep the code compiling on Rust {version}: do not use {' or '.join(newer[:2])}.",
            f"CI builds with {version}, which rejects code that a current compiler accepts.",
            weights.OLDEST_RUNTIME_RANK,
            [*_cited(tried[-1]), Evidence("promises it", path="Cargo.toml")],
            ["rust", version],
            is_known=setting.is_said(version, "msrv"),
        )


def _uses_python(step: JobStep, version: str) -> bool:
    return step.inputs.get("python-version") == version or f"--python {version}" in step.script
