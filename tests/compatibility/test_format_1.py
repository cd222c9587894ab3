"""The state, configuration and libraries that release 4b54fd6 wrote still work.

scripts/record_release.py made the recording. These tests lay it down, and then use only commands.
"""

import os
import select
import subprocess
import sys
from types import SimpleNamespace

import pytest
from support import release
from support.endpoint import Endpoint
from support.project import snapshot

FIXED = ("src/cart.py", "src/tax.py", "src/fees.py")  # pending, declined, and refused for good

EXCLUDES = ".git/info/exclude"


@pytest.fixture(autouse=True)
def old(project, home):
    """What the release said of its queue and log, and the files from before it ran."""
    with Endpoint(None) as model:
        release.build(project, model.url)
        untouched = snapshot(project.root, home)
        answers = release.lay_down(project, model.url)
        yield SimpleNamespace(**answers, untouched=untouched, model_url=model.url)


def like(recorded, today):
    """Today's values without the fields that were added since."""
    return [{name: value[name] for name in recorded[0]} for value in today]


def accept(project, words):
    (item,) = [item for item in project.json("queue", "list") if words in item["text"]]
    return project.json("queue", "accept", item["id"])


def proposed(project, *options):
    return [item["text"] for item in project.json("reflect", "--model", "none", *options)["deltas"]]


def listed(project):
    """Since that release, a new personal settings file also gets a line in git's excludes."""
    items = project.json("queue", "list")
    return [{**item, "files": [f for f in item["files"] if f != EXCLUDES]} for item in items]


def test_every_kind_of_item_is_listed_as_it_was(project, old):
    items = listed(project)
    assert like(old.queue, items) == old.queue
    assert {i["kind"] for i in items} == {"add", "update", "merge", "retire", "repair", "agent"}


def test_each_item_is_accepted_and_undone(project, home, old):
    before = snapshot(project.root, home)
    for item in project.json("queue", "list"):
        project.run("queue", "accept", item["id"])
        after = snapshot(project.root, home)
        changed = {path for path in before | after if before.get(path) != after.get(path)}
        changed = {path for path in changed if ".claude/garden/" not in path.as_posix()}
        named = {project.root / name for name in item["files"] if name != EXCLUDES}
        assert changed == named != set(), item["text"]
        project.run("undo")
        assert snapshot(project.root, home) == before, item["text"]
    assert like(old.queue, listed(project)) == old.queue


def test_all_items_are_accepted_and_undone_at_once(project, home):
    before = snapshot(project.root, home)
    project.run("queue", "accept", "--all")
    assert project.json("queue", "list") == []
    project.run("undo")
    assert snapshot(project.root, home) == before


def test_items_do_what_their_details_say(project):
    lines = {
        "api/auth.py is now": "+    - path: api/sessions.py",
        "dropped find": "+tools: Read, mcp__srv__list",
        "switches flagged off": "Agent(flagged)",
        "Switch off views": "Agent(views)",
        "call style-reviewer": "+commands: [review]",
        "Add go-reviewer": "+library: remote",
        "shop-printing-reviewer": "A label breaks",
        "shop-jobs-reviewer": "+- A mail sent twice",  # as a model worded it
        "Update leak-finder": "+List findings.",  # only by the stored text of its first version
    }
    items = project.json("queue", "list")
    for words, line in lines.items():
        (item,) = [item for item in items if words in item["text"]]
        assert line in item["diff"]


def test_the_journal_is_listed_and_undone_to_the_start(project, home, old):
    assert like(old.log, project.json("log")) == old.log
    for change in old.log:
        if change["state"] == "applied":
            assert project.json("undo")["title"] == f"Undo: {change['title']}"
    assert snapshot(project.root, home) == old.untouched


def test_decisions_still_hold(project, old):
    decided = [change["items"] for change in old.log if change["items"]]
    statuses = sorted(project.json("queue", "show", id)["status"] for (id,) in decided)
    assert statuses == ["accepted", "accepted", "declined", "never", "never"]
    assert "also update `src/command_registry.py`" in project.json("report")["markdown"]

    since = ("--since", project.git("rev-parse", ":/execFileSync"))
    leads = project.json("reflect", "--model", "none", *since)["leads"]  # as single fixes now are
    lessons = " ".join(lead["text"] for lead in leads)
    assert [name for name in FIXED if name in lessons] == ["src/cart.py"]

    for words in ("Add go-reviewer", "Update leak-finder", "call style-reviewer", "shop-"):
        ids = [item["id"] for item in project.json("queue", "list") if words in item["text"]]
        project.run("queue", "accept", *ids)  # to make room among the three best
    offers = " ".join(item["text"] for item in project.json("suggest", "--model", "none"))
    assert "Switch off views" in offers and "Switch off templates" not in offers


def test_accepted_rules_are_still_judged_by_later_commits(project):
    breaches = {
        "src/report_registry.py": ("feat: more", "pass", "src/reports/{}.py"),
        "web/labels.json": ("feat: more", "field", "web/form.js"),
        "also update `src/models.py`": ("feat: more", "column", "db/schema.sql"),
        "execFileSync": ("feat: more", "execSync(command);", "tools/{}.js"),
        "type: summary": ("More", "note", "notes.txt"),
    }
    for words, (subject, line, path) in breaches.items():
        accept(project, words)
        for name in "wxyz":
            release.append(project, subject, line, path.format(name))
    deltas = project.json("reflect", "--model", "none")["deltas"]
    said = " ".join(d["text"] + d["why"] for d in deltas if d["origin"] == "track-record")
    assert [words for words in breaches if words not in said] == []


def test_a_new_reflection_withdraws_only_what_the_old_one_queued(project):
    project.commit("refactor: drop the cart", {"src/cart.py": None})
    proposed(project)
    texts = " ".join(item["text"] for item in project.json("queue", "list"))
    assert "always round once" not in texts
    assert "Page every long list" in texts and "give two decimals" in texts


def test_the_configuration_and_libraries_are_read(project, old):
    agent = project.json("agents", "show", "kit:lint")
    assert (agent["priority"], agent["commands"]) == (10, ["plan"])
    assert project.json("experts", "show", "api")["budget"] == 12
    request = project.json("reflect", "--dry-run")["request"]
    assert "local" in request["model"] and request["destination"] in old.model_url
    libraries = {agent["name"]: agent["library"] for agent in project.json("library", "list")}
    assert (libraries["leak-finder"], libraries["go-reviewer"]) == ("team", "remote")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_the_screen_has_the_last_reflection_the_theme_and_the_keys(project):
    ours, theirs = os.openpty()
    command = [sys.executable, "-c", "from garden_tui.cli import main; main()"]
    terminal = {"COLUMNS": "160", "LINES": "48", "TERM": "xterm-256color", "COLORTERM": "truecolor"}
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    process = subprocess.Popen(command, cwd=project.root, env=os.environ | terminal, **streams)
    drawn = bytearray()

    def shows(text):
        while text.encode() not in drawn and select.select([ours], [], [], 20)[0]:
            drawn.extend(os.read(ours, 1 << 16))
        return text.encode() in drawn

    try:
        assert shows("converged")
        assert shows("255;184;108"), "the accent of the user's theme"
        os.write(ours, b"u")
        assert shows("Never: Switch off templates")
    finally:
        process.kill()
        process.wait()
        os.close(ours)
        os.close(theirs)


def test_a_declined_correction_stays_declined_as_a_repair(project):
    (item,) = [item for item in project.json("queue", "list") if "api/auth.py" in item["text"]]
    project.run("queue", "decline", item["id"])
    project.run("doctor", "--fix", status=1)
    assert "api/auth.py" not in " ".join(item["text"] for item in project.json("queue", "list"))
