import json

import pytest
from support.project import Repository

from garden_tui.doctor.stale import repairs
from garden_tui.doctor.stale.checkout import UNCOMMITTED
from garden_tui.doctor.stale.scan import false_claims


def package(*scripts, **keys):
    return json.dumps({**keys, "scripts": {name: f"do {name}" for name in scripts}}, indent=2)


def claims(project):
    return [claim for claim in false_claims(project.open()) if claim.code == "stale-command"]


def flagged(project, *lines):
    """Those of these lines that are reported."""
    project.write({"CLAUDE.md": "".join(f"- Run `{line}`\n" for line in lines)})
    return [lines[claim.line - 1] for claim in claims(project)]


@pytest.mark.parametrize(
    ("file", "text", "command"),
    [
        ("package.json", '{"scripts": {"NAME": "ruff ."}}', "npm run"),
        ("Makefile", ".PHONY: old new\nNAME: ## Checks\n\truff .\n", "make -j4 V=1"),
        ("justfile", "NAME path='a:b':\n    ruff .\n", "just"),
        ("mise.toml", "[tasks.NAME]\nrun = 'ruff .'\n", "mise run"),
        ("Taskfile.yml", "tasks:\n  NAME:\n    cmds: [ruff .]\n", "task"),
    ],
)
def test_a_renamed_task_is_named_with_its_commit(project, file, text, command):
    page = f"# Work\n\n```sh\n$ A=1 {command} old | tail\n```\n"
    project.commit("start", {file: text.replace("NAME", "old"), "CLAUDE.md": page})
    assert claims(project) == []

    project.write({file: text.replace("NAME", "new")})
    assert [(c.commit.sha, c.now) for c in claims(project)] == [(UNCOMMITTED, "new")]

    sha = project.commit("rename")
    (claim,) = claims(project)
    assert (claim.commit.sha, claim.now) == (sha, "new")
    assert page.splitlines()[claim.line - 1][claim.start : claim.stop] == "old"


@pytest.mark.parametrize(
    ("file", "before", "after", "command"),
    [
        ("package.json", package("old"), package("new"), "yarn old"),
        ("Makefile", "old:\n\ttrue\n", None, "make old"),
        (
            "compose.yml",
            "services:\n  old: {}\n",
            "services:\n  new: {}\n",
            "docker compose up -d old",
        ),
        (
            "Rakefile",
            "namespace :db do\n  task :old\nend\n",
            "task :old\n",
            "bundle exec rake db:old",
        ),
    ],
)
def test_no_replacement_is_guessed(project, file, before, after, command):
    project.commit("start", {file: before, "CLAUDE.md": f"Run `{command}`.\n"})
    sha = project.commit("drop", {file: after})
    assert [(c.commit.sha, c.now, c.subject) for c in claims(project)] == [(sha, "", command)]


def test_a_script_is_looked_for_in_its_workspace(project):
    web, api = "apps/web/package.json", "apps/api/package.json"
    root = {"package.json": package("start"), api: package("start", "seed", name="api")}
    project.commit("start", {**root, web: package("start", name="@x/web")})
    project.commit("drop", {web: package("dev", name="@x/web")})
    stale = [
        "pnpm --filter @x/web start --port 1",
        "npm run start -w apps/web",
        "yarn workspace @x/web run start",
        "cd apps/web && bun run start",
        "pnpm -C apps/web seed",
    ]
    fine = [
        "npm start",
        "pnpm -r start",
        "pnpm seed",
        "pnpm --filter api start",
        "pnpm --filter <name> start",
        "cd apps/web && pnpm -w start",
        "cd $OTHER/apps/web && npm start",
        "cd apps/web && npm run start --if-present",
        "echo 'cd apps/web && npm start'",
    ]
    assert flagged(project, *stale, *fine) == stale


def test_a_binary_or_a_built_in_is_no_script(project):
    project.commit("start", {"package.json": package("vitest", "test", "tsc")})
    tools = {"vitest": "1", "typescript": "5"}
    project.commit("drop", {"package.json": package(devDependencies=tools)})
    stale = ["npm run vitest", "bun run test"]
    assert flagged(project, *stale, "pnpm vitest", "yarn tsc", "bun test") == stale


@pytest.mark.parametrize(
    ("before", "after", "command"),
    [
        (
            {"Makefile": "a-b:\n"},
            {"Makefile": "include mk/*.mk\n", "mk/x.mk": "a-b:\n"},
            "make a-b",
        ),
        ({"Makefile": "a-b:\n"}, {"Makefile": "a-%:\n"}, "make a-b"),
        ({"Makefile": "a-b:\n"}, {"Makefile": "ALL := c a-b\n$(ALL):\n"}, "make a-b"),
        ({"Makefile": "a-b:\n"}, {"Makefile": "include ../shared.mk\n"}, "make a-b"),
        ({"justfile": "a:\n"}, {"justfile": "alias a := b\nb:\n"}, "just a"),
        ({"justfile": "a:\n"}, {"justfile": "import 'x.just'\n", "x.just": "a:\n"}, "just a"),
        (
            {"mise.toml": "tasks.'a:b' = 'x'\n"},
            {"mise.toml": "", "mise-tasks/a/b.sh": "x\n"},
            "mise run a:b",
        ),
        (
            {"mise.toml": "tasks.a = 'x'\n"},
            {"mise.toml": "task_config.includes = ['t']\n", "t/b": '#MISE alias="a"\n'},
            "mise run a",
        ),
        (
            {"Taskfile.yml": "tasks:\n  a:b: x\n"},
            {"Taskfile.yml": "includes:\n  a: ./a\n", "a/Taskfile.yml": "tasks:\n  b: x\n"},
            "task a:b",
        ),
        ({"package.json": package("a")}, {"package.json": "{broken"}, "npm run a"),
    ],
)
def test_a_task_that_may_be_defined_another_way_is_fine(project, before, after, command):
    project.commit("start", before)
    project.commit("reshape", after)
    assert flagged(project, command) == []


def test_a_task_of_a_module_is_followed(project):
    project.commit("start", {"justfile": "mod web\n", "web/mod.just": "old:\n    serve\n"})
    project.commit("rename", {"web/mod.just": "new:\n    serve\n"})
    assert flagged(project, "just web::old", "just web::new") == ["just web::old"]
    assert claims(project)[0].now == "web::new"


def test_a_deleted_file_task_is_reported(project):
    project.commit("start", {"mise.toml": "", "mise-tasks/db/seed.sh": "x\n"})
    sha = project.commit("drop", {"mise-tasks/db/seed.sh": None})
    assert flagged(project, "mise run db:seed", "mise run other") == ["mise run db:seed"]
    assert claims(project)[0].commit.sha == sha


def test_what_never_existed_needs_a_near_miss(project):
    project.commit("start", {"package.json": package("type-check")})
    assert flagged(project, "npm run typecheck", "npm run migrate") == ["npm run typecheck"]
    assert [(claim.commit, claim.now) for claim in claims(project)] == [(None, "type-check")]


def test_words_that_explain_a_command_are_heeded(project):
    project.commit("start", {"Makefile": "mocks:\n"})
    project.commit("move", {"Makefile": "all:\n", "server/Makefile": "mocks:\n"})
    for page in (
        "Never run `make mocks`.",
        "Run `make mocks` in `server`.",
        "In server/:\n\n```\nmake mocks\n```",
    ):
        project.write({"CLAUDE.md": page})
        assert claims(project) == []
    project.write(
        {"CLAUDE.md": "Run `make mocks` and a server.", "server/CLAUDE.md": "Run `make mocks`."}
    )
    (claim,) = claims(project)
    assert claim.truth.endswith("there is one in server/")


def test_a_hook_that_runs_a_removed_script_is_reported(project):
    hook = {"type": "command", "command": 'cd "$CLAUDE_PROJECT_DIR"/web && npm run lint'}
    settings = json.dumps({"hooks": {"Stop": [{"hooks": [hook]}]}})
    project.commit(
        "start", {".claude/settings.json": settings, "web/package.json": package("lint")}
    )
    project.commit("drop", {"web/package.json": package()})
    (claim,) = claims(project)
    assert settings[claim.start : claim.stop] == "lint"


def test_a_shallow_clone_reports_only_what_it_can_prove(project, tmp_path):
    project.commit("start", {"package.json": package("a", "b"), "CLAUDE.md": "`yarn a`, `yarn b`"})
    project.commit("drop", {"package.json": package("b")})
    project.commit("drop", {"package.json": package()})
    project.git("clone", "-q", "--depth=2", project.root.as_uri(), str(tmp_path / "clone"))
    clone = Repository(tmp_path / "clone", git=False)
    assert [claim.subject for claim in claims(clone)] == ["yarn b"]


def test_a_repair_never_rewrites_a_hook_for_a_script_that_is_gone(project):
    hook = {"type": "command", "command": "npm run lint"}
    settings = json.dumps({"hooks": {"Stop": [{"hooks": [hook]}]}}, indent=2)
    project.commit("start", {".claude/settings.json": settings, "package.json": package("lint")})
    project.commit("drop", {"package.json": package()})
    assert len(claims(project)) == 1
    assert repairs.deltas(project.open()) == []


@pytest.mark.parametrize(
    ("command", "now"),
    [
        ("cd app && node tools/seed.js --all", ["bin/seed.js"]),
        ("bun run ./app/tools/seed.js", ["./app/bin/seed.js"]),
        ("scripts/make_notes.sh", ["hack/make_notes.sh"]),
        ("cd web && node tools/seed.js", []),
        ("cd /elsewhere && node app/tools/seed.js", []),
        ("node tools/example.js", []),
    ],
)
def test_a_script_file_is_looked_for_where_its_command_runs(project, command, now):
    scripts = {"app/tools/seed.js": "a\n", "web/tools/seed.js": "b\n", "hack/make_notes.sh": "c\n"}
    project.commit("start", {**scripts, "CLAUDE.md": f"Run `{command}`.\n"})
    project.commit("move", {"app/tools/seed.js": None, "app/bin/seed.js": "a\n"})
    assert [claim.now for claim in false_claims(project.open())] == now
