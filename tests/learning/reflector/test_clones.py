"""Every kind of checkout gives the lessons that its history holds."""

import sys

import pytest
from support.histories import (
    CAUSE,
    FIX,
    PAIR,
    RECIPE,
    add_columns,
    add_command,
    columns,
    mend,
    run,
    shop,
    texts,
)
from support.project import Repository

from garden_tui.learning import runs
from garden_tui.queue import items

ALL = {RECIPE, PAIR, FIX}


def clone(project, *options):
    project.git("config", "uploadpack.allowFilter", "true")
    copy = project.root.with_name("copy")
    project.git("clone", "-q", *options, project.root.as_uri(), str(copy))
    return Repository(copy, git=False)


def test_a_shallow_clone_learns_nothing_from_the_commit_where_it_ends(project):
    copy = clone(shop(project), "--depth=8")
    bench = copy.open()
    assert set(texts(runs.reflect(bench))) == {PAIR}
    assert copy.json("backtest")["cuts"] > 0
    copy.git("fetch", "-q", "--unshallow")
    assert set(texts(runs.reflect(bench))) == ALL


def test_a_partial_clone_works_and_fetches_nothing(project):
    copy = clone(shop(project), "--filter=blob:none")
    missing = copy.git("rev-list", "--objects", "--missing=print", "HEAD")
    assert "\n?" in missing
    assert set(texts(run(copy))) == {RECIPE}  # the others rest on patches
    copy.run("backtest")
    assert copy.git("rev-list", "--objects", "--missing=print", "HEAD") == missing


def test_a_lost_blob_costs_only_its_own_commit(project):
    shop(project).commit("Add data", {"old.csv": "1\n" * 50})
    blob = project.git("rev-parse", "HEAD:old.csv")
    project.commit("Move data", {"old.csv": None, "new.csv": "1\n" * 51})
    lost = project.root / ".git/objects" / blob[:2] / blob[2:]
    lost.chmod(0o600)
    lost.unlink()
    why = {delta.text: delta.why for delta in run(project).deltas}
    assert set(why) == ALL and "`column_5`" in why[PAIR]


def test_a_worktree_learns_from_its_own_branch(project):
    linked = project.root.with_name("linked")
    shop(project).git("worktree", "add", "-q", "-b", "older", str(linked), "HEAD~1")
    assert set(texts(run(Repository(linked, git=False)))) == {RECIPE, PAIR}


def test_a_detached_head(project):
    shop(project).git("checkout", "-q", "--detach", "HEAD~1")
    assert set(texts(run(project))) == {RECIPE, PAIR}


def test_after_a_rewrite_the_queue_cites_the_new_commits(project):
    bench = shop(project).open()
    ids = {delta.id for delta in runs.reflect(bench).deltas}
    project.git(
        "rebase",
        "-q",
        "--force-rebase",
        "--committer-date-is-author-date",
        "--root",
        GIT_COMMITTER_NAME="Another",
    )
    runs.reflect(bench)
    pending, commits = items.pending(bench), set(project.git("rev-list", "HEAD").split())
    assert {delta.id for delta in pending} == ids
    assert {e.commit for delta in pending for e in delta.evidence} - {None} <= commits


def test_squash_merges(project):
    project.commit("Start", {"src/registry.py": "", "src/cart.py": "total = sum(rounded)\n"})
    for number, name in enumerate(("refund", "invoice", "export")):
        project.git("checkout", "-q", "-b", name)
        add_command(project, name, registered=False)
        project.commit(
            "Register", {"src/registry.py": project.read("src/registry.py") + f"add({name})\n"}
        )
        project.git("checkout", "-q", "main")
        project.git("merge", "-q", "--squash", name)
        project.commit(f"Add {name} (#{number})")
    body = f"* fix: try something, because why not\n\n* fix: round once\n\n{CAUSE}"
    project.touch(f"fix: round the total only once (#9)\n\n{body}", "src/cart.py")
    reflection = run(project)
    assert texts(reflection) == [RECIPE] and [lead.why for lead in reflection.leads] == [CAUSE]


def test_paths_in_any_script_and_with_spaces(project):
    add_columns(project, columns(6), ("données/схема базы.sql", "源/模型.py"))
    (item,) = project.json("reflect")["deltas"]
    assert "`données/схема базы.sql` or `源/模型.py`" in item["text"]
    assert (item["domain"], "`column_5`" in item["why"]) == ("rules/données.md", True)
    project.run("queue", "accept", item["id"])
    assert item["text"] in project.read(".claude/rules/données.md")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_hostile_names_and_messages_stay_text(project):
    unnameable = ("\x1b[2J\n.sql", "caf\udce9.py")
    add_columns(project, columns(6), ("--output=x.sql", "a: b/[b]`x` #.py", *unnameable))
    for _ in range(3):
        mend(project, subject="fix: round \x1b[2J once")
    items = project.json("reflect")["deltas"]
    assert len(items) == 2 and all(item["text"].isprintable() and item["diff"] for item in items)
    project.run("queue", "accept", "--all")
    assert all(expert["valid"] for expert in project.json("experts", "list"))


def test_a_project_inside_a_monorepo_with_an_expert_that_cites_from_its_own_folder(project):
    top = "packages/shop/"
    notes = {
        f"{top}.claude/agents/experts/money/expertise.yaml": "overview:\n  scope: src/cart.py\n"
    }
    shop(project, top).write(notes)
    items = project.json("reflect", folder=top)["deltas"]
    assert {item["text"].replace(top, "") for item in items} == ALL
    assert [item["files"] for item in items if item["origin"] == "fixes"] == [list(notes)]


@pytest.mark.parametrize("scope", ["--local", "--global"])
def test_no_git_configuration_changes_the_result_or_runs_a_program(project, scope):
    expected, marker = run(shop(project)), project.root.with_name("ran")
    project.write({".git/info/attributes": "* diff=mine\n"})
    for key in ("diff.external", "diff.mine.textconv", "core.fsmonitor", "core.pager"):
        project.git("config", scope, key, f"touch '{marker}'; cat")
    for setting in (
        "color.ui=always",
        "diff.renames=copies",
        "diff.context=9",
        "log.abbrevCommit=1",
        "log.decorate=full",
    ):
        project.git("config", scope, *setting.split("="))
    assert run(project) == expected and not marker.exists()
