"""Absorbing, adopting, splitting and converting lose nothing."""

import re
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.project import Repository, agent_text, snapshot
from support.shared import needs_shared, unpack

from garden_tui.doctor import examination
from garden_tui.experts.discovery import find_expert, find_experts
from garden_tui.experts.teams import absorption, adoption, conversion, portions, split
from garden_tui.host.agents.roster import load_roster
from garden_tui.text import yaml
from garden_tui.text.lines import lines_of

EXPERTS = ".claude/agents/experts"
RELEASER = """You cut releases: carefully #1.

## Safety rules
- Never force a push

## Process
1. **Analyze** the commits since the last tag
   - group them by type
2. **Tag** and publish

## Versions
Majors break things.
"""
DATABASE = [f"Index the {t} table before a migration alters its schema" for t in "abcdef"]
STYLES = [f"Give the {name} button a css colour from the theme" for name in "ghijk"]


def lost(original, texts):
    """The lines of `original` that none of the texts has."""
    kept = {line.strip() for text in texts for line in lines_of(text)}
    kept |= {line.removeprefix("# ") for line in kept}
    return [line for line in lines_of(original) if line.strip() not in {"", *kept}]


def written(change):
    return [edit.after for edit in change.edits if edit.after]


def is_bullet(entry, expert):
    return lines_of(expert.document(entry.file).text)[entry.line - 1].startswith("- ")


def practices(**groups):
    lists = (
        f"  {name}:\n" + "".join(f"    - {s}\n" for s in some) for name, some in groups.items()
    )
    return "best_practices:\n" + "".join(lists)


def test_absorbing_sends_each_part_to_its_place(project):
    project.commit("Start", {".claude/agents/r.md": agent_text("release-agent", body=RELEASER)})
    project.run("experts", "absorb", "release-agent")
    plan, build = (
        project.read(f"{EXPERTS}/release/release-{r}-agent.md") for r in ("plan", "build")
    )
    assert "1. **Analyze** the commits since the last tag\n   - group them by type" in plan
    assert "2. **Tag** and publish" in build
    assert "**Tag**" not in plan
    knowledge = yaml.load(project.read(f"{EXPERTS}/release/expertise.yaml"))
    assert "Never force a push" in knowledge["safety_protocols"][0]["description"]
    assert knowledge["knowledge"][0]["notes"] == "You cut releases: carefully #1.\n"
    assert not (project.root / ".claude/agents/r.md").exists()
    assert "`release`" in project.read("CLAUDE.md")
    assert project.json("doctor") == []
    assert "in the team" in project.run("experts", "absorb", "release-plan-agent", status=1).stderr


def test_the_team_keeps_the_agents_model(project):
    project.commit("Start", {".claude/agents/r.md": agent_text("release", model="opus")})
    project.run("experts", "absorb", "release")
    assert [agent["model"] for agent in project.json("agents", "list")] == ["opus"] * 4


@pytest.mark.parametrize(
    "old",
    [
        "overview: Ops\nsafety_protocols:\n  - Ask first\nknowledge:\n  a: b",
        "\ufeffexpertise:\r\n    overview: Ops\r\n    notes: |\r\n        One\r\n",
        "overview: Ops\nbroken: a: b\n",
    ],
)
def test_an_agent_joins_an_expert_which_only_gains_lines(project, old):
    path, planner = f"{EXPERTS}/ops/expertise.yaml", f"{EXPERTS}/ops/ops-plan-agent.md"
    agent, plan = agent_text("ops", body=RELEASER, model="opus"), agent_text("p", model="haiku")
    project.commit("Start", {path: old, planner: plan, ".claude/agents/r.md": agent})
    before = snapshot(project.root)
    assert "join" in project.run("experts", "absorb", "ops", status=1).stderr
    notes = project.json("experts", "absorb", "ops", "--domain", "ops")["notes"]
    assert "ops ran on opus; p stays on haiku" in notes
    texts = [project.read(p) for p in (path, planner, f"{EXPERTS}/ops/ops-build-agent.md")]
    assert texts[0].startswith(old)
    assert texts[1].startswith(plan)
    assert "model: opus" in texts[2]
    assert lost(agent, texts) == []
    assert project.json("ask", "force a push")[0]["mutability"] == "immutable"
    assert project.json("guard") == []
    project.run("undo")
    assert snapshot(project.root) == before


def test_only_a_yaml_expert_can_be_joined(project):
    project.commit("Start", {".claude/agents/r.md": agent_text("r")})
    project.run("experts", "create", "ops", "--embedded")
    assert "convert" in project.run("experts", "absorb", "r", "--domain", "ops", status=1).stderr


@needs_shared
def test_an_agent_joins_each_real_expert(project):
    unpack("kotadb", project.root)
    project.commit("Start")
    bench = project.open()
    agent = load_roster(bench).find("review-agent")
    for old in (expert for expert in find_experts(bench) if expert.kind == "yaml"):
        bench.apply(change := absorption.plan_absorb(bench, agent.name, old.domain))
        assert lost(agent.text, written(change)) == []
        assert all(e.after.startswith(e.before) for e in change.edits if e.before and e.after)
        assert find_expert(bench, old.domain).valid == old.valid
        bench.undo()


PIECES = [
    "## Workflow",
    "# x: y",
    "1. Review it",
    "2) go",
    "```",
    "---",
    "\t- a #b",
    "  c",
    "\x0c",
    "",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=8), max_size=25), st.integers(0, 60))
def test_any_text_is_absorbed_whole_into_valid_yaml(lines, room):
    text = "\n".join(lines)
    parts = portions.divide(text, "2026-01-01", room)
    sections = yaml.load("\n".join(parts.knowledge)) or {}
    values = [str(v) for entries in sections.values() for entry in entries for v in entry.values()]
    others = ["\n" + "\n".join(some) for some in (parts.reference, *parts.steps.values())]
    assert lost(text, [*values, *others]) == []


@needs_shared
@pytest.mark.parametrize(
    "archive",
    [
        "kotadb",
        "wshobson-agents",
        "compound-engineering-monolith",
        "hackathon-tv5-agents",
        "awesome-claude-agents",
    ],
)
def test_every_standalone_agent_of_the_corpus_is_absorbed_and_restored(tmp_path, archive):
    project = Repository(tmp_path / "plain", git=False)
    paths = unpack(archive, tmp_path / "corpus").rglob("*.md")
    absorbed = 0
    for path in (p for p in paths if "agents" in p.parts[-4:] and "experts" not in p.parts):
        project.write({".claude/agents/it.md": path.read_bytes()})
        bench, before = project.open(), snapshot(project.root)
        for agent in load_roster(bench).agents:
            bench.apply(change := absorption.plan_absorb(bench, agent.name))
            assert lost(agent.text, written(change)) == [], path
            assert examination.examine(bench) == [], path
            assert len(load_roster(bench).select()) == 4, path
            bench.undo()
            assert snapshot(project.root) == before, path
            absorbed += 1
    assert absorbed


@needs_shared
@pytest.mark.parametrize("archive", ["kotadb", "kotadb-embedded", "hackathon-tv5-agents"])
def test_real_improve_agents_are_adopted_in_their_editing_step(project, archive):
    unpack(archive, project.root)
    project.commit("Start")
    bench = project.open()
    experts = [expert for expert in find_experts(bench) if expert.kind != "instructions"]
    for expert in experts:
        bench.apply(change := adoption.plan_adopt(bench, expert.domain))
        edit = change.edits[0]
        assert "**Submit deltas**" in edit.after or "# Submit deltas" in edit.after, edit.path
        assert all(
            re.search("(?i)expert|learning|- (Write|Edit)$|^(allowed-)?tools:", line)
            for line in lost(edit.before, [edit.after])
        )
        assert adoption.plan_adopt(bench, expert.domain).edits == ()
    assert experts
    assert project.json("guard") == []


def test_adopting_grants_bash_and_needs_an_improve_agent(project):
    project.write({f"{EXPERTS}/api/expertise.yaml": "overview: HTTP\n"})
    assert "no improve agent" in project.run("experts", "adopt", "api", status=1).stderr
    steps = "1. Read the log\n2. Update the expertise\n   - Edit expertise.yaml\n3. Report"
    name = "api-improve-agent"
    project.write({f"{EXPERTS}/api/{name}.md": agent_text(name, body=steps, tools="Read, Edit")})
    project.run("experts", "adopt", "api")
    agent = project.json("agents", "show", name)
    assert agent["tools"] == ["Read", "Bash"]
    assert agent["body"].startswith("1. Read the log\n2. **Submit deltas**")
    assert "Edit expertise.yaml" not in agent["body"]


@needs_shared
@pytest.mark.parametrize("archive", ["kotadb-embedded", "hackathon-tv5-agents"])
def test_real_embedded_experts_convert_with_their_workflows_untouched(project, archive):
    unpack(archive, project.root)
    project.commit("Start")
    bench = project.open()
    embedded = [expert for expert in find_experts(bench) if expert.kind == "embedded"]
    for old in embedded:
        bench.apply(change := conversion.plan_convert(bench, old.domain))
        new = find_expert(bench, old.domain)
        assert (new.kind, new.problems) == ("yaml", [])
        bullets = {e.text for e in old.entries if e.mutability == "mutable" and is_bullet(e, old)}
        assert bullets <= {entry.text for entry in new.entries}
        for document in old.documents:
            assert lost(document.text, written(change)) == ["## Expertise"]
            assert document.path.read_text().endswith(document.text.partition("\n## Workflow")[2])
    assert embedded
    assert [f for f in project.json("guard") if f["severity"] == "error"] == []


def test_an_expert_of_two_domains_is_noticed_and_split(project):
    safety = "safety_protocols:\n  - Never touch production\n"
    link = "patterns:\n  a:\n    see_also:\n      - domain: database\n        topic: button\n"
    mixed = f"overview:\n  scope: all\n\n{safety}\n{practices(one=DATABASE, two=STYLES)}"
    project.commit(
        "Start",
        {f"{EXPERTS}/database/expertise.yaml": mixed, f"{EXPERTS}/api/expertise.yaml": link},
    )
    assert list(split.several_domains(find_experts(project.open()), 600)) == []
    [finding] = split.several_domains(find_experts(project.open()), 5)
    assert finding.subject == "database"
    project.run("experts", "split", "database", "--into", "styles")
    database, styles = (
        project.read(f"{EXPERTS}/{d}/expertise.yaml") for d in ("database", "styles")
    )
    assert database == f"overview:\n  scope: all\n\n{safety}\n{practices(one=DATABASE)}"
    assert styles.endswith(f"{safety}\n{practices(two=STYLES)}")
    assert "domain: styles" in project.read(f"{EXPERTS}/api/expertise.yaml")
    assert list(split.several_domains(find_experts(project.open()), 5)) == []
    assert [f for f in project.json("doctor") if f["code"] != "undated-entry"] == []


@needs_shared
def test_real_experts_cover_one_domain_and_split_without_loss(project):
    unpack("kotadb", project.root)
    bench = project.open()
    valid = [expert for expert in find_experts(bench) if expert.kind == "yaml" and expert.valid]
    assert list(split.several_domains(valid, 5)) == []
    for old in valid:
        bench.apply(split.plan_split(bench, old.domain, f"{old.domain}-b"))
        halves = [find_expert(bench, old.domain), find_expert(bench, f"{old.domain}-b")]
        after = Counter(entry.text for half in halves for entry in half.entries)
        assert not Counter(entry.text for entry in old.entries) - after
        assert lost(old.documents[0].text, [half.documents[0].text for half in halves]) == []
        assert halves[0].lines < old.lines
    assert len(valid) == 8
