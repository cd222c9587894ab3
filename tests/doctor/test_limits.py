"""A limit that is reached is said, and many proposals cost little more than one."""

import json

from support.project import Repository

from garden_tui.doctor import examination
from garden_tui.experts import discovery
from garden_tui.experts.formats import yaml_additions
from garden_tui.experts.teams import subjects
from garden_tui.git import checkout
from garden_tui.library import stack

EXPERT = {".claude/agents/experts/db/expertise.yaml": "best_practices:\n  - Index\n  - Vacuum\n"}


def cut_at(repository):
    found = examination.examine(repository.open())
    return [
        f.file.relative_to(repository.root).as_posix() for f in found if f.code == "limit-reached"
    ]


def test_a_huge_folder_hides_no_rule_and_is_named(project, monkeypatch):
    project.commit("Start", {".claude/rules/r.md": "- A rule\n"})
    project.write({f".claude/hooks/{name}/x": "" for name in "abc"})
    monkeypatch.setattr(discovery, "MAX_FOLDERS", 6)
    assert cut_at(project) == []
    monkeypatch.setattr(discovery, "MAX_FOLDERS", 4)
    assert cut_at(project) == [".claude/hooks/b"]
    assert "rules/r.md" in project.run("experts", "list").output


def test_a_project_without_git_says_where_the_walk_stopped(tmp_path, monkeypatch):
    folder = Repository(tmp_path / "plain", git=False)
    folder.write({"a/x.py": "", "b/x.py": ""})
    monkeypatch.setattr(checkout, "MAX_FOLDERS", 2)
    assert cut_at(folder) == ["b"]


def test_unread_manifests_are_said_and_rule_nothing_out(project):
    needs = json.dumps({"dependencies": {"react": "1"}})
    project.write({f"p{n:03}/package.json": needs for n in range(401)})
    found = stack.of_project(project.open())
    assert [(w.code, w.file.parent.name) for w in found.warnings] == [("limit-reached", "p400")]
    assert not found.rules_out(["django"])


def test_an_expert_too_large_to_divide_says_so(project, monkeypatch):
    project.commit("Start", EXPERT)
    monkeypatch.setattr(subjects, "MOST_ENTRIES", 1)
    assert "limit of 1 entries" in project.run("experts", "split", "db", status=1).output


def test_every_word_of_a_long_question_counts(project):
    from garden_tui.experts.search import search

    project.commit("Start", EXPERT)
    question = "could someone tell me " * 500 + "about vacuum"
    (answer,) = search(discovery.find_experts(project.open()), question, 5)
    assert answer.entry.statement == "Vacuum"
    unknown = " ".join(f"word{n}" for n in range(2000))
    assert search(discovery.find_experts(project.open()), f"vacuum {unknown}", 5) == []


def test_plain_additions_are_tried_once_for_each_section(project, monkeypatch):
    project.commit("Start", EXPERT)
    tried, add = [], yaml_additions.add
    monkeypatch.setattr(yaml_additions, "add", lambda *given: tried.append(given) or add(*given))
    proposals = [{"kind": "add", "domain": "db", "text": f"Rule {n}"} for n in range(20)]
    guarded = {**proposals[0], "text": "Last", "section": "safety_protocols"}
    refused = project.run("queue", "add", "-", stdin=json.dumps([*proposals, guarded]), status=1)
    assert "protected" in refused.output
    assert len(tried) == 1
    project.run("queue", "add", "-", stdin=json.dumps(proposals))
    assert len(project.json("queue", "list")) == 20
