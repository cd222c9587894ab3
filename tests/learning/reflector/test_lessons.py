"""The miners that read messages and patches: fixes, reverts, migrations and conventions."""

import pytest
from support.histories import CAUSE, FIX, run, shop, texts, why_dropped

from garden_tui.git import kinds
from garden_tui.learning.miners import messages

LOCKING = "Reads slow to a crawl on NFS because every request takes the lock."


@pytest.mark.parametrize(
    ("body", "quote"),
    [
        (f"Tidy up first.\n\n{CAUSE}\n\nCo-authored-by: A <a@example.com>", CAUSE),
        ("Root cause: the cache key left out\nthe locale", "the cache key left out the locale."),
        (
            "The key left out the locale. This caused stale pages.",
            "The key left out the locale. This caused stale pages.",
        ),
        ("```\nfails because of this\n```\n\nFixes #12", None),
        (
            "<!-- Say why, because reviewers need it -->\n- [x] Tests must pass on every platform",
            None,
        ),
        ("Drafts do not start the workflow, but since the\n\nMore later.", None),
        ("Moved the helper into its own module.", None),
    ],
)
def test_the_cause_is_quoted_from_prose_alone(body, quote):
    cause = messages.cause(body)
    assert (cause and cause.quote) == quote


@pytest.mark.parametrize(
    "subject",
    ["fix(cart)!: round once (#12) (#14)", "[Fix #3] round once.", "cart: round once [ci skip]"],
)
def test_the_gist_of_a_subject(subject):
    assert kinds.gist(subject) == "round once"


@pytest.mark.parametrize(
    ("subject", "more", "is_lesson"),
    [
        ("fix: round the total only once", {}, True),
        ("Fix totals that were off", {}, False),
        ("fix: round the total only once", {"tests/test_cart.py": "assert total\n"}, False),
        (
            "fix: round the total only once",
            {"cart.py": "# Rounding each line loses a cent.\n"},
            False,
        ),
    ],
)
def test_a_fix_is_a_lesson_if_it_advises_and_nothing_else_warns(project, subject, more, is_lesson):
    project.commit("Start", {"cart.py": "total = sum(rounded)\n"})
    project.commit(f"{subject}\n\n{CAUSE}", {"cart.py": "total = round(sum(lines))\n"} | more)
    assert bool(run(project).deltas) == is_lesson


def test_a_fix_falls_when_its_code_is_rewritten(project):
    shop(project).commit("Use decimals", {"src/cart.py": "total = Money.add_up(lines)\n"})
    assert "rewritten" in why_dropped(run(project), FIX)


def test_a_fix_falls_when_a_later_commit_returns_to_the_matter(project):
    sha = shop(project).touch("Round the total twice after all", "src/cart.py")
    assert sha[:7] in why_dropped(run(project), FIX)


@pytest.mark.parametrize(
    ("subject", "reverted"),
    [
        ('Revert "Lock reads" (#4)', "Lock reads"),
        ('revert(store)!: "Lock reads"', "Lock reads"),
        ("revert: Lock reads", "Lock reads"),
        ('Revert "Revert "Lock reads""', ""),
        ("fix: revert to plain reads", ""),
    ],
)
def test_what_a_subject_reverts(subject, reverted):
    assert kinds.reverted_subject(subject) == reverted


def try_and_revert(project, reason):
    project.commit("Start", {"store.py": "def read():\n    return load()\n"})
    locked = {"store.py": "def read():\n    with lock:\n        return load()\n"}
    tried = project.commit("Lock the store on reads", locked)
    project.git("revert", "--no-commit", tried)
    message = f'Revert "Lock the store on reads"\n\nThis reverts commit {tried}.\n\n{reason}'
    return tried, project.commit(message), locked


def test_a_revert_with_a_reason_is_a_lesson(project):
    tried, revert, _ = try_and_revert(project, LOCKING)
    (delta,) = run(project).deltas
    assert 'do not retry "Lock the store on reads"' in delta.text
    assert (delta.why, delta.commits) == (LOCKING, [revert[:7], tried[:7]])


@pytest.mark.parametrize("reason", ["", "No longer needed, because the driver has its own lock."])
def test_a_revert_that_teaches_nothing_is_not_proposed(project, reason):
    try_and_revert(project, reason)
    assert not run(project).deltas


@pytest.mark.parametrize("subject", ["Lock the store on reads (take two)", "Make reads safe"])
def test_a_revert_is_no_lesson_once_the_change_has_landed_again(project, subject):
    project.commit(subject, try_and_revert(project, LOCKING)[2])
    reflection = run(project)
    assert not reflection.deltas and why_dropped(reflection, "do not retry")


def scripts(call, names="abc"):
    return {f"tools/{name}.js": f"const out = {call}(command);\n" for name in names}


@pytest.mark.parametrize("subject", ["Use execFileSync instead of execSync", "Harden a script"])
def test_a_call_replaced_everywhere_is_a_migration(project, subject):
    project.commit("Start", scripts("execSync"))
    for name in "abc":
        project.commit(subject, scripts("execFileSync", name))
    assert texts(run(project)) == [
        "When you would reach for `execSync`, use `execFileSync` instead."
    ]


def test_a_dropped_dependency_is_the_reason_for_a_migration(project):
    for name, subject in (("jest", "Start"), ("vitest", "Replace jest with vitest")):
        project.commit(subject, {**scripts(name), "package.json": f'{{"{name}": "1"}}\n'})
    (delta,) = run(project).deltas
    assert delta.why.startswith("`jest` was taken out of `package.json`")


@pytest.mark.parametrize("subject", ["Migrate to @new/maps from @old/maps", "Change a library"])
def test_a_scoped_package_is_named_whole(project, subject):
    project.commit("Start", {f"{name}.js": "import x from '@old/maps'\n" for name in "abc"})
    for name in "abc":
        project.commit(subject, {f"{name}.js": "import x from '@new/maps'\n"})
    assert texts(run(project)) == ["When you would reach for `@old/maps`, use `@new/maps` instead."]


@pytest.mark.parametrize(
    ("old", "subject", "is_deprecated"),
    [
        ("substr", "Replace deprecated substr with cut", True),
        ("deprecate", "Replace deprecate with cut", False),
    ],
)
def test_a_name_is_called_deprecated_only_if_the_commit_says_so(
    project, old, subject, is_deprecated
):
    project.commit("Start", scripts(old))
    project.commit(subject, scripts("cut"))
    (delta,) = run(project).deltas
    assert (delta.why == f"`{old}` is deprecated.") == is_deprecated


def test_a_new_web_address_is_no_migration(project):
    for host, subject in (("lint.io", "Start"), ("lint.dev", "Replace lint.io with lint.dev")):
        project.commit(subject, {f"{name}.js": f"// See https://{host}/rules\n" for name in "abc"})
    assert not run(project).deltas


@pytest.mark.parametrize(
    ("body", "lasts"), [("", False), ("execSync runs a shell on its input.", True)]
)
def test_an_old_migration_is_a_lesson_only_with_its_reason(project, body, lasts):
    project.commit("Start", scripts("execSync"))
    project.commit(f"Use execFileSync instead of execSync\n\n{body}", scripts("execFileSync"))
    project.commit("Years later", GIT_COMMITTER_DATE="2040-01-01T00:00:00Z")
    assert bool(run(project).deltas) == lasts


def test_a_migration_that_did_not_take_hold_is_dropped(project):
    project.commit("Start", scripts("execSync", "abcdef"))
    project.commit("Use execFileSync instead of execSync", scripts("execFileSync"))
    assert "did not take hold" in why_dropped(run(project), "execSync")


def test_renaming_a_function_of_ones_own_is_no_migration(project):
    for name, subject in (("runIt", "Start"), ("execute", "Replace runIt with execute")):
        project.commit(subject, {**scripts(name), "tools/lib.js": f"function {name}(c) {{}}\n"})
    assert not run(project).deltas


def typed_commits(project, number, untyped=0):
    for n in range(number):
        subject = "Tidy" if n < untyped else f"{('feat', 'fix', 'fix', 'fix')[n % 4]}: part {n}"
        project.touch(subject, f"part{n}.py")


def test_a_strong_commit_format_is_a_rule_and_one_more_commit_does_not_bring_it_back(project):
    typed_commits(project, 20)
    (delta,) = run(project).deltas
    assert "`type: summary`, with a type such as `fix` or `feat`" in delta.text
    project.run("queue", "decline", delta.id)
    project.touch("fix: more", "more.py")
    assert not run(project).deltas


def test_a_weak_commit_format_is_only_a_tendency(project):
    typed_commits(project, 20, untyped=7)
    assert "a tendency" in why_dropped(run(project), "When you commit")


def test_changelog_and_release_habits(project):
    project.commit("Start", {"CHANGES.md": "", "version.txt": ""})
    for n in range(10):
        project.touch("Improve", f"part{n}.py", f"tests/test_part{n}.py", "CHANGES.md")
        if n % 2:
            project.touch(f"Release 1.{n}.0", "CHANGES.md", "version.txt")
    assert sorted(texts(run(project), "conventions")) == [
        "When you change behaviour that users can see, "
        "add an entry to `CHANGES.md` in the same commit.",
        "When you cut a release, update `CHANGES.md` and `version.txt` in one commit.",
    ]


def test_branch_names_are_read_from_merges(project):
    head = project.commit("Start", {"a.py": ""})
    for n in range(15):
        subject = f"Merge pull request #{n} from shop/{('feat', 'bug')[n % 2]}/{n}"
        side = project.git("commit-tree", "HEAD^{tree}", "-p", head, "-m", "Work")
        head = project.git("commit-tree", "HEAD^{tree}", "-p", head, "-p", side, "-m", subject)
    project.git("reset", "-q", head)
    assert texts(run(project)) == [
        "When you start a branch, begin its name with `feat/` or `bug/`."
    ]


def test_observed_usage_is_refreshed_when_it_has_drifted(project):
    path = ".claude/agents/experts/git/expertise.yaml"
    tree = "decision_trees:\n  commit_type:\n    entry_point: Which type?\n    observed_usage: {}\n"
    project.write({path: tree.format("feat 70%, fix 30%")})
    typed_commits(project, 20)
    (update,) = [delta for delta in run(project).deltas if delta.kind == "update"]
    project.run("queue", "accept", update.id)
    assert "feat 25%, fix 75% of the last 20 commits" in project.read(path)
    assert not [delta for delta in run(project).deltas if delta.kind == "update"]
