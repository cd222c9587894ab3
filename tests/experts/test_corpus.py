"""Every real expert, and every version that one ever had."""

import re

import pytest
import yaml as pyyaml
from support.experts import EXPERT, SAVED_AS, only_gained_lines
from support.project import snapshot
from support.shared import needs_shared, unpack

from garden_tui.errors import BadText
from garden_tui.experts.discovery import find_expert, find_experts
from garden_tui.experts.formats.yaml_repair import repair
from garden_tui.queue.delta import Delta
from garden_tui.review import decisions

pytestmark = needs_shared
TEXT = 'When "x": do #1, not y'


@pytest.fixture(scope="module")
def versions(tmp_path_factory):
    folder = unpack("kotadb-expertise-versions", tmp_path_factory.mktemp("versions"))
    return [path.read_text("utf-8") for path in sorted(folder.glob("*/*.yaml"))]


def is_valid(text):
    try:
        pyyaml.load(text, pyyaml.CSafeLoader)
    except pyyaml.YAMLError:
        return False
    return True


def add_and_undo(project, domain, section):
    bench = project.open()
    before, files = find_expert(bench, domain), snapshot(project.root)
    delta = Delta("add", "test", "key", TEXT, "It breaks", domain, section)

    change = decisions.plan(bench, [delta]).insist().change
    bench.apply(change)

    after, (edit,) = find_expert(bench, domain), change.edits
    assert before.entries and len(after.entries) == len(before.entries) + 1
    assert sum(TEXT in entry.text for entry in after.entries) == 1
    texts = (
        text.replace("known_issues: []", "known_issues:") for text in (edit.before, edit.after)
    )
    assert only_gained_lines(*texts)
    assert before.kind != "yaml" or is_valid(edit.after) == is_valid(edit.before) == before.valid
    bench.door.undo()
    assert snapshot(project.root) == files


@pytest.mark.parametrize("saved_as", SAVED_AS)
def test_every_version_takes_an_entry(project, versions, saved_as):
    assert len(versions) == 81
    for text in versions:
        project.write({EXPERT: SAVED_AS[saved_as](text)})
        add_and_undo(project, "db", "best_practices")


@pytest.mark.parametrize("section", ["known_issues", "patterns", "potential_enhancements"])
def test_every_version_takes_an_entry_in_its_other_sections(project, versions, section):
    for text in versions:
        project.write({EXPERT: text})
        add_and_undo(project, "db", section)


@pytest.mark.parametrize("saved_as", SAVED_AS)
@pytest.mark.parametrize("archive", ["kotadb", "kotadb-embedded", "hackathon-tv5-agents"])
def test_every_expert_takes_an_entry(project, archive, saved_as):
    unpack(archive, project.root)
    for expert in find_experts(project.open()):
        project.write({d.path: SAVED_AS[saved_as](d.text) for d in expert.documents})
        add_and_undo(project, expert.domain, "best_practices")
        if expert.kind != "yaml":
            add_and_undo(project, expert.domain, expert.entries[0].section)


def test_repair_mends_nine_in_ten_and_readers_then_see_every_word(versions):
    def words(text):
        return re.findall(r"[^\W\d_]+", text)

    invalid, mended = [text for text in versions if not is_valid(text)], 0
    for text in invalid:
        try:
            repaired = repair(text)
        except BadText as fault:
            assert fault.line > 1
            continue
        mended += 1
        assert words(repaired) == words(text)
        tokens = pyyaml.scan(repaired, pyyaml.CSafeLoader)
        seen = set(words(" ".join(getattr(token, "value", "") for token in tokens)))
        said = "\n".join(line for line in text.split("\n") if not re.search(r"(^|\s)#(\s|$)", line))
        assert is_valid(repaired) and set(words(re.sub(r"\\.", " ", said))) - seen == set()
    assert len(invalid) == 50 and mended >= 45
