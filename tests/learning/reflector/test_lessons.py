"""The miners that read messages and patches: fixes, reverts, migrations and conventions."""

from dataclasses import replace

import pytest
from support.histories import CAUSE, FIX, mend, run, shop, texts, why_dropped

from garden_tui.git import kinds
from garden_tui.learning import runs
from garden_tui.learning.miners import messages
from garden_tui.queue import items
from garden_tui.queue.delta import Delta
from garden_tui.queue.details import Convention, Evidence, Migration
from garden_tui.review import decisions

LOCKING = "Reads slow to a crawl on NFS because every request takes the lock."


@pytest.mark.parametrize(
    ("body", "quote"),
    [
        (f"Tidy up first.\n\n{CAUSE}\n\nCo-authored-by: A <a@example.com>", CAUSE),
        ("Why: pages broke when\nthe key changed", "pages broke when the key changed."),
        ("The key left out the locale. This caused stale pages.", None),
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
    assert messages.cause(body) == quote


@pytest.mark.parametrize(
    "subject",
    ["fix(cart)!: round once (#12) (#14)", "[Fix #3] round once.", "cart: round once [ci skip]"],
)
def test_the_gist_of_a_subject(subject):
    assert kinds.gist(subject) == "round once"


def test_a_fix_is_a_lead_until_the_mistake_recurs(project):
    for _ in range(2):
        mend(project)
    reflection = run(project)
    assert not reflection.deltas and [lead.why for lead in reflection.leads] == [CAUSE]
    mend(project)
    (delta,) = run(project).deltas
    assert (delta.text, delta.support, len(delta.commits)) == (FIX, "fixed 3 times", 3)


def test_a_subject_that_is_no_instruction_stays_a_lead(project):
    for _ in range(3):
        mend(project, subject="Fix totals that were off")
    assert not run(project).deltas


def test_copies_of_one_fix_count_once(project):
    for _ in range(3):
        project.touch(f"fix: round the total only once\n\n{CAUSE}", "cart.py")
    assert not run(project).deltas


def test_a_fix_falls_when_its_code_is_rewritten(project):
    shop(project).commit("Use decimals", {"src/cart.py": "total = Money.add_up(lines)\n"})
    assert "rewritten" in why_dropped(run(project), FIX)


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


def test_a_revert_with_a_reason_is_a_lead(project):
    try_and_revert(project, LOCKING)
    reflection = run(project)
    (lead,) = reflection.leads
    assert (reflection.deltas, lead.why) == ((), LOCKING) and "Lock the store on reads" in lead.text


@pytest.mark.parametrize("reason", ["", "No longer needed, because the driver has its own lock."])
def test_a_revert_that_teaches_nothing_is_none(project, reason):
    try_and_revert(project, reason)
    assert not run(project).leads


def test_a_revert_is_no_lead_once_the_change_has_landed_again(project):
    project.commit("Lock the store on reads (take two)", try_and_revert(project, LOCKING)[2])
    assert not run(project).leads


SHELL = "execSync is unsafe because it runs a shell on its input."


def scripts(call, names="abc", folder="tools"):
    return {f"{folder}/{name}.js": f"const out = {call}(command);\n" for name in names}


def migrate(project, body=SHELL, others=None):
    project.commit("Start", scripts("execSync") | (others or {}))
    project.commit(f"Use spawn instead of execSync\n\n{body}", scripts("spawn"))
    return run(project)


def test_a_migration_is_scoped_to_where_it_holds_and_judged_there(project):
    (delta,) = migrate(project, others=scripts("execSync", "d", "legacy")).deltas
    assert (delta.text, delta.why) == ("In `tools/`, use `spawn`, not `execSync`.", SHELL)
    assert delta.scope == ("tools/**/*.js",)
    project.run("queue", "accept", delta.id)
    for call, folder in (("execSync", "legacy"), ("execSync", "tools"), ("spawn", "tools/more")):
        project.commit("More", scripts(call, "e", folder))
    assert list(map(str, runs.track_records(project.open()).values())) == ["held 1, broken 1"]


@pytest.mark.parametrize(
    ("body", "others"),
    [(SHELL, {"o.js": "// execSync"}), ("", scripts("execSync", "d", "old"))],
)
def test_a_migration_is_a_lead_without_a_reason_or_an_old_way_to_reach_for(project, body, others):
    reflection = migrate(project, body, others)
    assert not reflection.deltas and [lead.origin for lead in reflection.leads] == ["migrations"]


def test_a_migration_that_did_not_take_hold_is_dropped(project):
    reflection = migrate(project, others=scripts("execSync", "d"))
    assert "did not take hold" in why_dropped(reflection, "execSync")


def test_renaming_a_function_of_ones_own_is_no_migration(project):
    reflection = migrate(project, others={"lib.js": "function spawn(command) {}\n"})
    assert not (reflection.deltas or reflection.leads)


def test_a_reworded_message_is_no_migration(project):
    for word, subject in (("Redacted", "Start"), ("Scrubbed", "Replace Redacted with Scrubbed")):
        project.commit(subject, {f"{name}.py": f'say("{word}")\n' for name in "abc"})
    assert not run(project).leads


def typed_commits(project, number, untyped=0, tool="cliff.toml"):
    project.write({tool: ""})
    for n in range(number):
        subject = "Tidy" if n < untyped else f"{('feat', 'fix', 'fix', 'fix')[n % 4]}: part {n}"
        project.touch(subject, f"part{n}.py")


def test_a_strong_commit_format_is_a_rule_and_one_more_commit_does_not_bring_it_back(project):
    typed_commits(project, 20)
    (delta,) = run(project).deltas
    assert "`type: summary`, with a type such as `fix` or `feat`" in delta.text
    assert delta.why.startswith("git-cliff")
    project.run("queue", "decline", delta.id)
    project.touch("fix: more", "more.py")
    assert not run(project).deltas


def test_a_commit_format_that_no_tool_reads_is_a_lead(project):
    typed_commits(project, 20, tool="notes.toml")
    reflection = run(project)
    assert not reflection.deltas and "commit subjects" in reflection.leads[0].text


def test_a_weak_commit_format_is_only_a_tendency(project):
    typed_commits(project, 20, untyped=7)
    assert "a tendency" in why_dropped(run(project), "commit subjects")


def test_a_format_that_has_faded_is_dropped(project):
    typed_commits(project, 30)
    typed_commits(project, 5, untyped=5)
    assert "faded" in why_dropped(run(project), "commit subjects")


def test_one_persons_format_is_dropped(project):
    for number in range(3):
        project.commit("Tidy", {f"own{number}.py": ""}, GIT_AUTHOR_NAME=f"Other {number}")
    typed_commits(project, 20)
    assert "one person's" in why_dropped(run(project), "commit subjects")


def test_a_habit_gives_way_to_the_gate_that_demands_it(project):
    job = "jobs:\n  title:\n    steps:\n      - uses: amannn/action-semantic-pull-request@v5\n"
    project.write({".github/workflows/title.yml": f"on: pull_request\n{job}"})
    typed_commits(project, 20)
    assert [delta.origin for delta in run(project).deltas] == ["gates"]


def test_a_prefix_that_goes_with_a_folder(project):
    for n in range(20):
        project.touch(f"registry: add tool {n}", "registry/tools.toml")
        project.touch(f"docs: explain {n}", "docs/tools.md")
    (delta,) = run(project).deltas
    assert delta.text.endswith("changes only `registry/`, start its subject with `registry:`.")


def test_a_changelog_habit(project):
    project.commit("Start", {"CHANGES.md": ""})
    for n in range(20):
        project.touch("Improve", f"part{n}.py", f"tests/test_part{n}.py", "CHANGES.md")
    assert texts(run(project), "conventions") == [
        "When you change behaviour that users can see, "
        "add an entry to `CHANGES.md` in the same commit."
    ]


@pytest.mark.parametrize(
    ("origin", "details", "record"),
    [
        ("conventions", Convention("lower-case"), "held 1, broken 1"),
        ("conventions", Convention("branches"), "never triggered"),
        ("conventions", Convention("releases"), "never triggered"),
        ("migrations", Migration("tmpdir", "tmp_path", (".py",)), "held 1, broken 1"),
    ],
)
def test_a_sort_of_lesson_that_is_no_longer_proposed_keeps_its_record(
    project, origin, details, record
):
    evidence = (Evidence("seen", project.commit("start", {"CLAUDE.md": "# Shop\n"})),)
    old = Delta("add", origin, "old", "An old one.", "", "CLAUDE.md", evidence=evidence)
    opened = project.open()
    queued = items.offer(opened, [replace(old, details=details)])
    decisions.accept(opened, decisions.plan(opened, queued))
    project.commit("test a", {"test_a.py": "def test_a(tmp_path): ...\n"})
    project.commit("Test b", {"test_b.py": "def test_b(tmpdir): pass\n"})
    assert list(map(str, runs.track_records(project.open()).values())) == [record]


def test_observed_usage_is_refreshed_when_it_has_drifted(project):
    path = ".claude/agents/experts/git/expertise.yaml"
    tree = "decision_trees:\n  commit_type:\n    entry_point: Which type?\n    observed_usage: {}\n"
    project.write({path: tree.format("feat 70%, fix 30%")})
    typed_commits(project, 20)
    (update,) = [delta for delta in run(project).deltas if delta.kind == "update"]
    project.run("queue", "accept", update.id)
    assert "feat 25%, fix 75% of the last 20 commits" in project.read(path)
    assert not [delta for delta in run(project).deltas if delta.kind == "update"]
