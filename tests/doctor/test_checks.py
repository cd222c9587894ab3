"""`guard`, and the doctor's checks for the ways that experts go wrong."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import yaml as pyyaml
from support.experts import COMMAND, EMBEDDED, EXPERT, TEMPLATE
from support.project import agent_text, write_files
from support.shared import needs_shared, unpack

AGENT = EXPERT.replace("expertise.yaml", "db-plan-agent.md")
WITHOUT_THE_ISSUE = TEMPLATE[: TEMPLATE.index("known_issues")]
REASON = "prune\n\nExpertise-Reason: we left SQLite"


@pytest.fixture
def expert(project):
    planner = agent_text("db-plan-agent", body="## Workflow\n\n1. Plan\n\n## Notes\n\nFree")
    project.commit(
        "start", {EXPERT: TEMPLATE, AGENT: planner, COMMAND.replace("db-", "ux-"): EMBEDDED}
    )
    return project


def codes(project, *words, status):
    return [finding["code"] for finding in project.json(*words, status=status)]


@pytest.mark.parametrize(
    ("name", "old", "new", "expected"),
    [
        (EXPERT, "status: open", "status: open: still", ["invalid-yaml"]),
        (EXPERT, TEMPLATE, TEMPLATE + "safety_protocols: []\n", ["invalid-yaml"]),
        (EXPERT, "Never drop", "Seldom drop", ["protected-edit"]),
        (AGENT, "1. Plan", "1. Build", ["protected-edit"]),
        (COMMAND.replace("db-", "ux-"), "Read the spec", "Guess", ["protected-edit"]),
        (EXPERT, TEMPLATE, WITHOUT_THE_ISSUE, ["removed-entry"]),
        (EXPERT, "known_issues:\n", "known_issues:\n  - issue: Slow joins\n", ["undated-entry"]),
        (EXPERT, "status: open", "status: resolved", []),
        (EXPERT, "locks the file", "locks the whole file", []),
        (EXPERT, "Never drop a table in a migration", '"Never drop a table in a migration"', []),
        (EXPERT, "\n", "\r\n", []),
        (AGENT, "Free", "Changed", []),
    ],
)
def test_what_the_guard_makes_of_an_edit(expert, name, old, new, expected):
    expert.write({name: expert.read(name).replace(old, new)})
    assert codes(expert, "guard", status=int(expected not in ([], ["undated-entry"]))) == expected


def test_a_deleted_expert_is_caught_and_a_moved_one_is_not(expert):
    expert.git("mv", os.path.dirname(EXPERT), ".claude/agents/experts/store")
    assert codes(expert, "guard", status=0) == []
    expert.write({EXPERT.replace("db", "store"): None})
    assert set(codes(expert, "guard", status=1)) == {"protected-edit", "removed-entry"}


def test_old_faults_pass_and_new_ones_in_the_same_file_do_not(expert):
    expert.commit("break it", {EXPERT: TEMPLATE.replace("status: open", "status: a: b")})
    expert.write({EXPERT: expert.read(EXPERT).replace("rare", "common")})
    assert codes(expert, "guard", status=0) == []
    expert.write({EXPERT: expert.read(EXPERT).replace("common", "a: b")})
    assert codes(expert, "guard", status=1) == ["invalid-yaml"]


def test_a_trailer_excuses_only_its_own_commit(expert):
    base = expert.git("rev-parse", "HEAD")
    expert.commit(REASON, {EXPERT: WITHOUT_THE_ISSUE})
    assert codes(expert, "guard", base, status=0) == []
    expert.commit("tidy", {EXPERT: TEMPLATE[: TEMPLATE.index("best_practices")]})
    (finding,) = expert.json("guard", base, status=1)
    assert "Always bind" in finding["message"]
    assert "no commit is named" in expert.run("guard", "--", "--all", status=1).stderr


def test_the_shipped_hook_stops_a_commit_that_gives_no_reason(expert):
    hook, *_ = pyyaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text())
    command = hook["entry"].replace("garden-tui", f"{shlex.quote(sys.executable)} -m garden_tui")
    expert.write(
        {".git/hooks/commit-msg": f'#!/bin/sh\n{command} "$1"\n', EXPERT: WITHOUT_THE_ISSUE}
    )
    (expert.root / ".git/hooks/commit-msg").chmod(0o755)

    def commits(message):
        return not subprocess.run(["git", "commit", "-qam", message], cwd=expert.root).returncode

    assert hook["stages"] == ["commit-msg"]
    assert not commits("prune")
    assert commits(REASON)


@needs_shared
@pytest.mark.parametrize("collapsed", ["api/05", "database/05", "api/12"])
def test_the_commits_that_collapsed_a_real_file_are_caught(project, tmp_path, collapsed):
    versions = sorted(unpack("kotadb-expertise-versions", tmp_path / "v").glob("*/*.yaml"))
    index = next(n for n, path in enumerate(versions) if f"/{collapsed}-" in path.as_posix())
    project.commit("before", {EXPERT: versions[index - 1].read_bytes()})
    project.write({EXPERT: versions[index].read_bytes()})
    assert codes(project, "guard", status=1).count("removed-entry") > 3


def test_a_dead_link_is_a_finding_and_a_live_one_is_not(project):
    links = "".join(
        f"      - domain: {d}\n        topic: {t}\n" for d, t in (("db", "vacuum"), ("ui", "x"))
    )
    api = f"patterns:\n  paging:\n    see_also:\n{links}"
    project.write({EXPERT: TEMPLATE, EXPERT.replace("db", "api"): api})
    assert [(f["code"], f["line"]) for f in project.json("doctor")] == [("dead-link", 6)]


def test_a_skill_that_repeats_an_expert_is_a_finding(project):
    rules = [f"- Keep every {thing} short and named\n" for thing in ("query", "index", "view")]
    project.write(
        {EXPERT: "notes:\n" + "".join(rules), ".claude/skills/sql/SKILL.md": "".join(rules)}
    )
    assert codes(project, "doctor", status=0) == ["repeated-knowledge"]


def test_an_improvement_with_nothing_to_learn_from_is_noted(expert):
    expert.commit("improve", {EXPERT: TEMPLATE + "  - issue: Slow joins\n"})
    assert codes(expert, "doctor", status=0) == ["idle-improvement"]
    expert.touch("real work", "db/pool.py")
    expert.commit("improve", {EXPERT: expert.read(EXPERT) + "  - issue: Slow views\n"})
    assert codes(expert, "doctor", status=0) == []


def test_a_merge_passes_on_the_reasons_of_the_commits_that_it_brings(expert):
    expert.git("checkout", "-qb", "prune")
    expert.commit(REASON, {EXPERT: WITHOUT_THE_ISSUE})
    expert.git("checkout", "-q", "main")
    expert.git("merge", "-q", "--no-ff", "--no-commit", "prune")
    assert codes(expert, "guard", "--staged", status=0) == []


def test_a_broken_agent_of_the_users_fails_it_too(project, home):
    write_files(home, {".claude/agents/a.md": "---\nname: a\n---\n"})

    assert [f["code"] for f in project.json("doctor", status=1)] == ["not-loaded"]
