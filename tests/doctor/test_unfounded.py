"""Claims that are disproved without the removal of a cited file or definition."""

import pytest

POOL = "def open_pool():\n    pass\n"
DRAIN = "def drain_all():\n    pass\n"
LIST = "Read `db/pool.py` first: `open_pool`,\n`drain_all`.\n"
JOBS = {
    f"jobs/{name.lower()}_job.rb": f"class {name}Job < Base\nend\n"
    for name in ("Sync", "Import", "Purge", "Mail")
}
BINARY = {"cli.ts": "const path = config.toolBinaryPath ?? process.env.TOOL_BIN_PATH;\n"}
WORKSPACE = {"package.json": '{"workspaces": ["packages/*"]}'}
BUILT = '{"bin": "./dist/cli.js", "scripts": {"build": "tsup"}}'
RUN = {"CLAUDE.md": "```sh\nnode app/dist/cli.js\n```\n"}


def found(project):
    return [(f["line"], f["message"]) for f in project.json("doctor") if "stale-" in f["code"]]


def packages(*names):
    return {f"packages/{name}/package.json": f'{{"name": "{name}"}}' for name in names}


@pytest.mark.parametrize(("text", "line"), [(LIST, 2), ("See `drain_all()` in `db/pool.py`.\n", 1)])
def test_a_symbol_placed_in_the_wrong_file(project, text, line):
    project.commit("start", {"db/pool.py": POOL, "db/end.py": DRAIN, "CLAUDE.md": text})
    truth = "drain_all is not in db/pool.py; db/end.py defines that name"
    assert found(project) == [(line, truth)]


def test_a_symbol_that_left_before_it_was_cited(project):
    project.commit("start", {"db/pool.py": POOL + DRAIN})
    sha = project.commit("split", {"db/pool.py": POOL, "db/end.py": DRAIN})
    project.commit("cite", {"CLAUDE.md": LIST})
    truth = f"drain_all left db/pool.py in {sha[:7]}; db/end.py defines that name"
    assert found(project) == [(2, truth)]


@pytest.mark.parametrize(
    ("code", "text"),
    [
        (POOL, "Add to `db/pool.py`: `open_pool`, `drain_all`.\n"),
        (POOL, "Call `drain_all()` in `db/pool.py`.\n"),
        (POOL, "Read `db/pool.py`. Then: `open_pool`, `drain_all`.\n"),
        (POOL, "Read `db/pool.py` and `db/end.py`: `open_pool`, `drain_all`.\n"),
        (POOL, "`db/pool.py` must not have: `open_pool`, `drain_all`.\n"),
        (POOL, "Callers of `db/pool.py`: `fill_all`, `drain_all`.\n"),
        (POOL, "See `made_up()` in `db/pool.py`.\n"),
        (f"from db.end import *\n{POOL}", LIST),
    ],
)
def test_a_symbol_that_is_not_said_to_be_there(project, code, text):
    project.commit("start", {"db/pool.py": code, "db/end.py": DRAIN, "CLAUDE.md": text})
    assert found(project) == []


@pytest.mark.parametrize(
    ("code", "text", "name", "real"),
    [
        (JOBS, "- Syncing (`SyncAccountsJob`)", "SyncAccountsJob", "SyncJob"),
        (BINARY, "Set `TOOL_CLI_PATH` or `toolBinaryPath`", "TOOL_CLI_PATH", "TOOL_BIN_PATH"),
    ],
)
def test_a_name_beside_its_family(project, code, text, name, real):
    project.commit("start", {**code, "CLAUDE.md": text})
    assert found(project) == [(1, f"no code has {name}; the nearest name is {real}")]


@pytest.mark.parametrize(
    ("code", "text"),
    [
        (JOBS, "- Name a job after its work, e.g. (`SyncAccountsJob`)"),
        (JOBS, "- Add a job (`SyncAccountsJob`)"),
        (JOBS, "- Billing (`ChargeCardsJob`)"),
        ({**JOBS, "queue.yml": "class: SyncAccountsJob\n"}, "- Syncing (`SyncAccountsJob`)"),
        (BINARY, "Set `TOOL_CLI_PATH`"),
    ],
)
def test_a_name_that_may_be_anybodys(project, code, text):
    project.commit("start", {**code, "CLAUDE.md": text})
    assert found(project) == []


@pytest.mark.parametrize(
    "workspace", [WORKSPACE, {"pnpm-workspace.yaml": "packages:\n  - packages/*\n"}]
)
def test_a_count_of_packages_that_was_overtaken(project, workspace):
    project.commit("start", {**workspace, **packages(*"abc"), "CLAUDE.md": "Test all 3 packages"})
    assert found(project) == []
    sha = project.commit("grow", packages("d"))
    assert found(project) == [(1, f"the workspace has 4 packages, and had 3 until {sha[:7]}")]


def test_a_count_of_some_packages_is_fine(project):
    project.commit("start", {**WORKSPACE, **packages(*"abc")})
    project.commit("grow", {**packages(*"def"), "CLAUDE.md": "Publish all 3 packages"})
    project.commit("grow again", packages("g"))
    assert found(project) == []


def test_output_that_is_no_longer_built(project):
    project.commit("start", {"app/package.json": BUILT, **RUN})
    assert found(project) == []
    sha = project.commit("ship the source", {"app/package.json": '{"bin": "./src/cli.js"}'})
    assert found(project) == [(2, f"app/package.json stopped building dist/cli.js in {sha[:7]}")]


@pytest.mark.parametrize(
    "after",
    [
        {"app/package.json": '{"scripts": {"build": "tsup"}}'},
        {"app/package.json": '{"files": ["dist"]}'},
        {"app/package.json": "{}", "app/tsconfig.json": '{"compilerOptions": {"outDir": "dist"}}'},
    ],
)
def test_output_that_may_still_be_built(project, after):
    project.commit("start", {"app/package.json": BUILT, **RUN})
    project.commit("change", after)
    assert found(project) == []


def test_looking_for_historical_context_is_no_talk_of_the_past(project):
    text = "Read `notes/plan.md` to find historical context"
    project.commit("start", {"notes/plan.md": "Plan\n", "CLAUDE.md": text})
    sha = project.commit("remove", {"notes/plan.md": None})
    assert found(project) == [(1, f"notes/plan.md was removed in {sha[:7]}")]
