"""`share`, and the refusals in the team's record."""

import json

import pytest
from support.experts import EXPERT, TEMPLATE, propose
from support.histories import FIX, PAIR, RECIPE, add_columns, shop
from support.project import agent_text, snapshot
from support.screen import opened
from support.team import Teammate, decide, pending, record
from support.transcripts import Transcript


@pytest.fixture
def shared(project):
    shop(project).run("share")
    project.commit("Share")
    project.run("reflect")
    return project


def test_refusals_stay_private_until_share_is_run(project):
    shop(project).run("reflect")
    before = snapshot(project.root)
    decide(project, "never", RECIPE, "--reason", "said in private")
    planned = project.json("share", "--dry-run")
    assert snapshot(project.root) == before
    assert "Still private: 1 earlier refusal" in planned["notes"][-1]

    assert project.json("share")["files"] == planned["files"]
    assert record(project, "refusals") == {}
    project.run("share", "--earlier")
    (text,) = record(project, "refusals").values()
    assert RECIPE in text
    assert "private" not in text
    assert project.json("share", "--earlier")["files"] == []

    project.run("undo")
    project.run("undo")
    assert snapshot(project.root) == before


def test_a_teammate_is_not_offered_what_was_refused_and_loses_it_from_their_queue(shared):
    early = Teammate(shared, "early")
    early.run("reflect")
    decide(shared, "never", RECIPE, "--reason", "generated now")
    decide(shared, "decline", PAIR)
    shared.commit("Refuse")

    early.pull()
    late = Teammate(shared)
    late.run("reflect")
    assert pending(early) == pending(late) == [FIX]

    add_columns(late, ["more", "evidence"])
    late.run("reflect")
    assert sorted(pending(late)) == sorted([PAIR, FIX])
    decide(late, "accept", PAIR)
    assert [json.loads(text)["reason"] for text in record(late, "refusals").values()] == [
        "generated now"
    ]


def test_a_refusal_is_previewed_exactly_and_undone_with_its_file(shared):
    before = snapshot(shared.root)
    preview = json.loads(decide(shared, "never", PAIR, "--dry-run", "--json").stdout)
    assert snapshot(shared.root) == before
    assert (
        json.loads(decide(shared, "never", PAIR, "--json").stdout)["diff"] == preview["diff"] != ""
    )
    shared.run("undo")
    assert snapshot(shared.root) == before
    assert PAIR in pending(shared)


def test_two_peoples_answers_to_one_item_merge_and_the_firmer_stands(shared):
    other = Teammate(shared)
    other.run("reflect")
    decide(other, "decline", PAIR, "--reason", "not now")
    decide(shared, "never", PAIR, "--reason", "wrong")
    other.commit("Decline")
    shared.commit("Never")
    other.pull()
    add_columns(other, ["more", "evidence"])
    other.run("reflect")
    assert PAIR not in pending(other)


def test_no_word_of_a_session_and_no_secret_reaches_the_record(shared, home):
    Transcript(home, shared.root).says("Never deploy to the zanzibar cluster, because Ann said so")
    shared.run("reflect")
    (heard,) = (text for text in pending(shared) if "zanzibar" in text)
    key = "ghp_" + "a1B2" * 9
    decide(shared, "decline", heard, "--reason", f"uses {key}")
    item = propose(shared, f"Log in with {key}", why="Bob says", evidence=[{"note": "Eve asked"}])
    shared.run("queue", "decline", item["id"])
    shared.commit("Refuse")

    texts = "".join(record(shared, "refusals").values())
    assert "Log in with" in texts
    assert not any(word in texts for word in ("zanzibar", "Ann", "Bob", "Eve", "session", key))
    other = Teammate(shared)
    assert propose(other, f"Log in with {key}", evidence=[{"note": "Eve asked"}]) is None
    assert propose(other, f"Log in with {key}", evidence=[{"note": "it failed again"}])


def test_a_refusal_about_ones_own_files_stays_private(shared, home):
    agent = home / ".claude/agents/diary.md"
    agent.parent.mkdir(parents=True)
    agent.write_text(agent_text("diary", enabled="false"))
    shared.run("doctor", "--fix")
    (fix,) = (text for text in pending(shared) if "diary" in text)
    decide(shared, "never", fix)
    assert record(shared, "refusals") == {}


@pytest.mark.parametrize("kind", ["refusals", "lessons", "revisions", "settings"])
@pytest.mark.parametrize("text", ["{", '{"version": 2}', '{"version": 1, "date": 3}'])
def test_a_damaged_or_newer_record_is_a_finding_and_the_rest_works(project, kind, text):
    name = f".claude/garden/{kind}/x.json"
    project.commit("Start", {EXPERT: TEMPLATE, name: text})
    project.run("share")
    assert [(f["code"], f["file"]) for f in project.json("doctor") if "garden" in f["file"]] == [
        ("bad-record", name)
    ]
    project.run("queue", "never", propose(project, "Vacuum daily")["id"])
    project.commit("Refuse")
    assert propose(Teammate(project), "Vacuum daily") is None


def test_a_record_that_cannot_be_written_does_not_stop_the_decision(shared, tmp_path):
    (outside := tmp_path / "outside").mkdir()
    for kind in ("refusals", "lessons"):
        (shared.root / ".claude/garden" / kind).symlink_to(outside)
    for verb, text in (("never", PAIR), ("accept", RECIPE)):
        assert "Left out of the team's record" in decide(shared, verb, text).stderr
    assert (pending(shared), list(outside.iterdir())) == ([FIX], [])


def test_sharing_is_switched_on_from_the_palette(project):
    shop(project).run("reflect")
    with opened(project.open()) as screen:
        screen.press("ctrl+p")
        screen.type("team from now on")
        screen.press("enter")
        screen.wait_for("sharing.json")
        assert record(project) == {}
        screen.press("y", "4", "x")
    assert len(record(project, "refusals")) == 1
