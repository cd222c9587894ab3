"""A file that cannot be written faithfully is left alone, with the cause."""

import os

import pytest
from support.experts import EXPERT, TEMPLATE, accept, propose
from support.project import Repository, agent_text, snapshot

from garden_tui.errors import Refusal
from garden_tui.store.change import Draft

RULES = "# Shop\n\n## Style\n\n- Use tabs\n"
AGENT = ".claude/agents/a.md"


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16", "utf-16-le", "shift_jis"])
def test_another_encoding_is_left_alone(project, encoding):
    project.write({"CLAUDE.md": f"{RULES}- 1 ± 1\n".encode(encoding)})
    before = snapshot(project.root)

    refusal = propose(project, "Be naïve", status=1, domain="CLAUDE.md", section="Style")

    assert "CLAUDE.md" in refusal and "UTF-8" in refusal
    assert snapshot(project.root) == before


def test_an_agent_in_another_encoding_is_switched_off_by_the_rule_alone(project):
    text = agent_text("a", body="café").encode("latin-1")
    project.write({AGENT: text})

    assert "not UTF-8" in project.run("agents", "disable", "a").stderr
    assert (project.root / AGENT).read_bytes() == text
    assert project.json("agents", "list") == []


@pytest.mark.parametrize("link, written", [("CLAUDE.md", "CLAUDE.md"), (".claude", AGENT)])
def test_a_symlink_checked_out_as_text_is_left_alone(project, tmp_path, link, written):
    (project.root / link).symlink_to("AGENTS.md")
    project.commit("Start", {"AGENTS.md": RULES})
    project.git("clone", "-q", "-c", "core.symlinks=false", ".", tmp_path / "windows")
    clone, draft = Repository(tmp_path / "windows", git=False), Draft()
    draft.write(clone.root / written, RULES)

    with pytest.raises(Refusal, match="checked out as text"):
        clone.open().apply(draft.change("Write"))

    assert clone.git("status", "--short") == ""


@pytest.mark.parametrize("index", ["--sparse-index", "--no-sparse-index"])
def test_a_file_outside_a_sparse_checkout_is_neither_replaced_nor_missed(project, index):
    project.commit("Start", {EXPERT: TEMPLATE, "src/a.py": ""})
    project.git("sparse-checkout", "set", index, "src")

    assert "sparse checkout" in propose(project, "Vacuum at night", status=1)
    assert project.json("guard") == []


def test_a_write_takes_no_agent_past_the_hosts_limit(project):
    project.write({AGENT: agent_text("a").ljust(2**20 - 3, "x")})

    assert "past the limit" in project.run("agents", "set", "a", "--priority", 5, status=1).stderr
    assert [agent["name"] for agent in project.json("agents", "list")] == ["a"]


def test_hard_links_survive_a_write_and_its_undo(project):
    project.write({"CLAUDE.md": RULES})
    os.link(project.root / "CLAUDE.md", twin := project.root / "twin.md")

    accept(project, "Sort the imports", domain="CLAUDE.md", section="Style")
    assert "Sort the imports" in twin.read_text()
    project.run("undo")

    assert twin.samefile(project.root / "CLAUDE.md") and twin.read_text() == RULES


def test_a_project_that_moved_while_open_is_not_made_again(project, tmp_path):
    opened, draft = project.open(), Draft()
    draft.write(project.root / "CLAUDE.md", RULES)
    project.root.rename(tmp_path / "elsewhere")

    with pytest.raises(Refusal, match="moved or deleted"):
        opened.apply(draft.change("Write"))

    assert not project.root.exists()


def test_a_dry_run_stores_nothing(project, tmp_path):
    project.run("agents", "add", "python-reviewer", "--dry-run")

    assert not (tmp_path / "state").exists()
