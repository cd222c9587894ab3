"""Gates and the short start: what CI and hooks demand, as commands that work locally."""

import json
from dataclasses import replace
from types import SimpleNamespace

import pytest
from support.histories import run, texts, why_dropped
from support.workflows import CI, package, workflow

from garden_tui.learning import ranking
from garden_tui.learning.candidate import Candidate
from garden_tui.queue.check import RunFirst
from garden_tui.tasks.ci import gating_jobs
from garden_tui.tasks.ci_expressions import holds

MAKEFILE = """\
lint:
\tuv run ruff check
format:
\tuv run ruff check --fix
"""
INSTRUCTIONS = "# Shop\n\n" + "The shop sells things, and keeps its prices in cents. " * 5


@pytest.fixture
def gates(project):
    def mined(files):
        project.commit("Start", files)
        found = (delta for delta in run(project).deltas if delta.origin == "gates")
        return {delta.key.removeprefix("gates:"): delta for delta in found}

    return mined


def test_a_tool_of_ci_becomes_the_task_that_runs_it_with_its_fixer_and_check(gates):
    lesson = gates({CI: workflow("ruff check --output-format github"), "Makefile": MAKEFILE})[
        "lint:"
    ]
    assert lesson.text == "Before committing, run `make lint`; fix what you can with `make format`."
    assert lesson.why == "CI rejects a change that fails `ruff check`, even if its tests pass."
    assert lesson.check == RunFirst("make lint", ("*.py", "*.pyi"))
    assert [evidence.path for evidence in lesson.evidence] == [CI, "Makefile"]


def test_a_task_that_lacks_a_decisive_flag_does_not_stand_in(gates):
    command = "cargo clippy --locked -- -D warnings"
    lesson = gates({CI: workflow(command), "Makefile": "lint:\n\tcargo clippy\n"})["lint:"]
    assert lesson.text == f"Before pushing, run `{command}`."
    assert lesson.check == RunFirst(command, ("*.rs",), "push")


@pytest.mark.parametrize(
    "text",
    [
        workflow("make lint", on="[schedule]"),
        workflow("make lint", on="{push: {tags: ['v*']}}"),
        workflow("make lint", job="continue-on-error: true"),
        workflow("make lint", job="if: contains(github.event.pull_request.labels.*.name, 'all')"),
        workflow("make lint").replace("ubuntu", "windows"),
        workflow({"run": "make lint", "if": "github.event_name == 'schedule'"}),
        workflow({"uses": "actions/checkout@v4", "with": {"repository": "a/b"}}, "make lint"),
        workflow("make lint || true"),
        workflow("make lint-gone"),
        workflow("make lint-all"),
        workflow("make format"),
        workflow("mypy ${{ steps.changed.outputs.files }}"),
        workflow("go vet ./...", "go test ./...", "cargo test"),
        "on: [pull_request\n",
        "on: push\njobs: {a: 3, b: {steps: [4, {run: 5}], strategy: {matrix: {include: 6}}}}",
    ],
)
def test_what_is_no_gate_or_cannot_be_run_locally_is_not_proposed(gates, text):
    assert gates({CI: text, "Makefile": f"{MAKEFILE}lint-all: lint\n\tapt-get install x\n"}) == {}


def test_a_gate_in_a_folder_is_scoped_to_it(gates):
    files = {"web/package.json": package(lint="eslint ."), "web/pnpm-lock.yaml": ""}
    step = {"run": "pnpm lint", "working-directory": "./web"}
    lesson = gates({CI: workflow(step), **files})["lint:web"]
    assert lesson.text == "Before committing changes in `web/`, run `pnpm run lint` there."
    assert lesson.scope == lesson.check.paths == ("/web/**",)


def test_pre_commit_that_only_calls_tasks_gives_way_to_them(gates):
    config = "repos:\n- repo: local\n  hooks:\n  - {id: lint, entry: make, args: [lint]}\n"
    ci = workflow({"uses": "pre-commit/action@v3"})
    found = gates({CI: ci, ".pre-commit-config.yaml": config, "Makefile": MAKEFILE})
    assert found["lint:"].check.command == "make lint"


def test_a_hook_is_a_gate_where_ci_has_none(gates):
    lesson = gates({".husky/pre-push": "make lint\n", "Makefile": MAKEFILE})["lint:"]
    assert lesson.why.startswith("The pre-push hook rejects")


@pytest.mark.parametrize("said", ["make lint", "make all", "uv run ruff check ."])
def test_a_gate_that_the_instructions_name_in_a_fence_is_dropped(project, said):
    files = {CI: workflow("make lint"), "Makefile": f"{MAKEFILE}all: lint\n"}
    project.commit("Start", files | {"CLAUDE.md": f"{INSTRUCTIONS}\n```\n{said}\n```\n"})
    reflection = run(project)
    assert texts(reflection, "gates") == []
    assert "already" in why_dropped(reflection, "make lint")


@pytest.mark.parametrize(
    ("files", "key", "text"),
    [
        (
            {CI: workflow("bun run test"), "package.json": package(test="vitest"), "bun.lock": ""},
            "test",
            "Run the tests with `bun run test`, not `bun test`.",
        ),
        (
            {
                CI: workflow("make test-ci"),
                "Makefile": "test:\n\tgo test ./...\ntest-ci:\n\tgo test -race ./...\n",
            },
            "suites",
            "Before pushing, run `make test-ci`, not only `make test`.",
        ),
        (
            {CI: workflow("go build -tags pure", "go test -tags=pure ./a", "go vet -tags pure,b")},
            "build-tag",
            "Pass `-tags pure` when you run `go build` or `go test` directly.",
        ),
        (
            {CI: workflow("uv run --locked tox -e typing"), "tox.ini": ""},
            "lint:",
            "Before committing, run `uv run tox -e typing`.",
        ),
        (
            {".gitlab-ci.yml": "types:\n  script: [mypy src]\n"},
            "lint:",
            "Before committing, run `mypy src`.",
        ),
        (
            {CI: workflow("coverage report --fail-under=95")},
            "coverage",
            "Cover the code that you add with tests: CI requires 95% coverage.",
        ),
        (
            {CI: workflow({"uses": "amannn/action-semantic-pull-request@v5"})},
            "title",
            "Title pull requests in Conventional Commits form, `type: subject`.",
        ),
        (
            {CI: workflow("npx changeset status --since=origin/main")},
            "changelog",
            "Add a changeset in `.changeset/` with each change that users will see.",
        ),
        (
            {
                CI: workflow(
                    "if git diff --name-only origin/main | grep -q '^data\\.db$'; then\n"
                    "  echo no\n  exit 1\nfi"
                )
            },
            "frozen:data.db",
            "Keep changes to `data.db` out of PRs.",
        ),
        (
            {
                CI: workflow(
                    {"uses": "actions/setup-python@v5", "with": {"python-version": "3.9"}}
                ),
                "pyproject.toml": 'requires-python = ">=3.9"\n',
                "shop.py": "",
            },
            "python",
            "Keep the code working on Python 3.9: do not rely on `match`, or `X | Y` types at"
            " run time.",
        ),
    ],
)
def test_each_sort_of_gate(gates, files, key, text):
    assert gates(files)[key].text == text


START = """\
setup:
\tuv sync
\tpre-commit install
build:
\tcargo build --all-features
snapshots:
\tpytest --snapshot-update
"""


def test_a_repository_without_instructions_gets_a_short_start(gates):
    found = gates({"Makefile": START})
    assert found.keys() == {"setup", "build", "snapshots"}
    assert (
        found["build"].why == "It passes `--all-features`, which a bare `cargo build` leaves out."
    )


def test_one_with_instructions_does_not(gates):
    assert gates({"Makefile": START, "AGENTS.md": INSTRUCTIONS}) == {}


def test_a_start_leaves_out_defaults_and_what_changes_the_machine(gates):
    makefile = "setup:\n\tbrew install uv\n\tuv sync\n\tnpm ci\ntest:\n\tcargo test\n"
    assert gates({"Makefile": f"{makefile}build:\n\tcargo build\n"}) == {}


def test_steps_come_through_matrices_reusable_workflows_and_local_actions():
    called = workflow(
        {"uses": "./.github/actions/do", "with": {"task": "${{ matrix.task }}-${{ inputs.part }}"}},
        on="[workflow_call]",
        job="strategy: {matrix: {task: [lint, test]}}",
    )
    files = {
        CI: "on: {push: {paths: [web/**]}}\n"
        "jobs: {web: {uses: ./.github/workflows/called.yml, with: {part: web}}}",
        ".github/workflows/called.yml": called,
        ".github/actions/do/action.yml": "runs:\n  steps:\n  - run: make ${{ inputs.task }}\n",
    }
    (job,) = gating_jobs(files, lambda paths: {path: files[path] for path in paths})
    assert job.paths == ("web/**",)
    assert [(step.script, step.line) for step in job.steps] == [
        ("make lint-web", 3),
        ("make test-web", 3),
    ]


@pytest.mark.parametrize(
    ("condition", "truth"),
    [
        ("${{ a == 'X' && !cancelled() }}", True),
        ("unknown == 'y' && a != 'x'", False),
        ("unknown || startsWith(a, 'x')", True),
        ("unknown || (a == 'y')", None),
        ("(" * 500, None),
    ],
)
def test_a_condition_is_true_false_or_unknown(condition, truth):
    assert holds(condition, {"a": "x"}) is truth


@pytest.mark.parametrize(
    ("files", "command"),
    [
        (
            {CI: workflow("cargo clippy --all", job="env: {RUSTFLAGS: --deny warnings}")},
            "cargo clippy --all -- -D warnings",
        ),
        (
            {
                CI: workflow("make lint", job="env: {RUSTFLAGS: -Dwarnings}"),
                "Makefile": "lint:\n\tcargo clippy\n",
            },
            "RUSTFLAGS=-Dwarnings make lint",
        ),
        ({CI: workflow("tox run -f lint"), "tox.ini": "[tox]\n"}, "tox run -f lint"),
        ({CI: workflow("pnpm turbo run lint"), "turbo.json": "{}"}, "pnpm turbo run lint"),
        ({CI: workflow('if [ -n "$A" ]; then\n  mypy .\nfi\nruff check')}, "ruff check"),
        (
            {CI: workflow("scripts/check"), "scripts/check": "#!/bin/sh\n${PREFIX}mypy src\n"},
            "scripts/check",
        ),
        (
            {
                CI: workflow("./bin/no-todo").replace("  test:", "  lint:"),
                "bin/no-todo": "#!/bin/sh\ngrep -r TODO src && exit 1\n",
            },
            "./bin/no-todo",
        ),
        (
            {".pre-commit-config.yaml": "ci: {}\nrepos:\n- hooks:\n  - id: ruff\n"},
            "pre-commit run --all-files",
        ),
    ],
)
def test_the_command_is_found_and_is_as_strict_as_in_ci(gates, files, command):
    assert gates(files)["lint:"].text.endswith(f", run `{command}`.")


def depguard(package, files="$all", enable="depguard"):
    rule = {"files": [files], "deny": [{"pkg": package, "desc": "use shop/errs instead"}]}
    settings = {"depguard": {"rules": {"main": rule}}}
    return {".golangci.yml": json.dumps({"linters": {"enable": [enable], "settings": settings}})}


def eslint(files):
    paths = "{ paths: [{ name: 'zod', message: 'Use zod/v4 instead.' }] }"
    rules = f"rules: {{ 'no-restricted-imports': ['error', {paths}] }}"
    return {"eslint.config.js": f"export default [{{ files: ['{files}'], {rules} }}]"}


CLIPPY = {"clippy.toml": 'disallowed-methods = [{path = "env::vars", reason = "use safe_vars()"}]'}
RUFF = '[lint]\nselect = ["TID"]\nflake8-tidy-imports.banned-api.pytz.msg = "Use `zoneinfo`."\n'


@pytest.mark.parametrize(
    ("files", "text"),
    [
        (depguard("errors"), "Use `shop/errs` instead of `errors`."),
        (depguard("errors", "!$test"), "Use `shop/errs` instead of `errors`, except in tests."),
        (depguard("errors", "**/api/*.go"), None),
        (depguard("errors", enable="govet"), None),
        (depguard("example.com/no/dependency"), None),
        (CLIPPY | {"a.rs": "fn safe_vars() {}\n"}, "Use `safe_vars()` instead of `env::vars`."),
        (CLIPPY, None),
        ({"ruff.toml": RUFF}, "Use `zoneinfo` instead of `pytz`."),
        ({"ruff.toml": RUFF.replace("Use", "Do not use")}, None),
        ({"ruff.toml": RUFF + "["}, None),
        (eslint("**/*.ts"), "Use `zod/v4` instead of `zod`."),
        (eslint("web/**/*.ts"), None),
    ],
)
def test_a_ban_is_proposed_if_it_holds_everywhere_and_has_a_replacement(gates, files, text):
    assert getattr(gates(files).get("bans"), "text", None) == text


def test_a_fragment_tool_counts_once_it_is_in_use(gates, project):
    config = '[tool.towncrier]\ndirectory = "news"\n[[tool.towncrier.type]]\ndirectory = "fix"\n'
    assert "changelog" not in gates({"pyproject.toml": config})
    for n in range(5):
        project.commit(f"Mend part {n}", {f"news/{n}.fix.md": f"Part {n}\n", "a.py": f"a = {n}\n"})
    assert "`news/<issue or PR number>.<type>.md`" in gates({"b.py": "b = 1\n"})["changelog"].text


def test_the_guide_adds_only_tasks_that_exist_and_that_no_gate_has(gates):
    guide = "Before opening a pull request, run `make lint`, `make gone` and `make test-docs`.\n"
    makefile = f"{MAKEFILE}test-docs:\n\tpytest docs\n"
    found = gates({CI: workflow("make lint"), "Makefile": makefile, "CONTRIBUTING.md": guide})
    assert found["guide"].text == "Before opening a pull request, run `make test-docs`."


def test_a_sign_off_and_an_old_rust_that_ci_demands(gates):
    text = workflow({"uses": "tim-actions/dco@v1"}, "cargo check").replace("  test:", "  msrv:")
    found = gates({CI: text, "Cargo.toml": 'edition = "2024"\nrust-version = "1.85"\n'})
    assert found["sign-off"].text == "Sign off each commit with `git commit -s`."
    assert found["rust"].text == "Keep the code compiling on Rust 1.85: do not use let chains."


def test_the_gate_on_titles_stands_for_the_habit_too(project):
    project.commit("ci: start", {CI: workflow({"uses": "amannn/action-semantic-pull-request@v5"})})
    for n in range(25):
        project.commit(f"fix: mend part {n}", {f"part{n}.py": f"a = {n}\n"})
    assert [delta.key for delta in run(project).deltas] == ["gates:title"]


def test_a_request_for_the_command_of_a_gate_is_no_second_proposal(gates, project):
    gate = gates({CI: workflow("make lint"), "Makefile": MAKEFILE})["lint:"]
    request = replace(gate, origin="transcripts", key="asked", text="Lint.", rank=0.5)
    stronger, weaker = Candidate.of(gate), Candidate.of(request)
    dropped = ranking.cap([weaker, stronger], SimpleNamespace(verdicts=()))
    assert [revision.old for revision in dropped] == [(weaker,)]


@pytest.mark.parametrize(
    ("said", "is_needed"),
    [
        ("Linting runs automatically on commit (Lefthook).", False),
        ("We use ruff and mypy.", False),
        ("The payment hook runs after each order.", True),
    ],
)
def test_no_lint_line_where_the_instructions_name_the_tools_or_hooks(gates, said, is_needed):
    makefile = "lint:\n\truff check\n\tmypy\n\tprettier --check .\n"
    files = {CI: workflow("make lint"), "Makefile": makefile}
    assert ("lint:" in gates(files | {"CLAUDE.md": f"{INSTRUCTIONS}\n{said}\n"})) == is_needed


def test_a_step_that_checks_its_own_output_is_no_gate(gates):
    step = "make notes\nmake lint\ngit checkout -- CHANGELOG.md"
    assert gates({CI: workflow(step), "Makefile": MAKEFILE}) == {}


@pytest.mark.parametrize("script", ["@changesets/changelog-github", "./notes.mjs"])
def test_a_changeset_for_the_projects_own_script_is_a_lead(project, script):
    project.commit("Start", {".changeset/config.json": json.dumps({"changelog": [script, {}]})})
    for number in range(25):
        project.commit("Fix", {f".changeset/c{number}.md": str(number), "src/a.js": str(number)})
    reflection = run(project)
    found = reflection.leads if script.startswith(".") else reflection.deltas
    assert "gates:changelog" in [lesson.key for lesson in found]
    assert not texts(reflection, "conventions")
