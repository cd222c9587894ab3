"""Record the state and the interface of release 4b54fd6, for tests/compatibility.

    uv run python scripts/record_release.py OLD_VENV/bin/garden-tui

It starts again under that release's Python, so every command here is the release's own.
"""

import hashlib
import json
import os
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from unittest.mock import patch

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support import interface, release
from support.endpoint import Endpoint
from support.models import completion
from support.project import Repository, snapshot
from support.transcripts import Transcript


def isolate(folder):
    path = os.environ["PATH"]
    os.environ.clear()
    os.environ.update(PATH=path, HOME=f"{folder}/home", GIT_CONFIG_NOSYSTEM="1")
    os.environ.update(XDG_STATE_HOME=f"{folder}/state", XDG_CONFIG_HOME=f"{folder}/home/.config")
    for role in ("AUTHOR", "COMMITTER"):
        os.environ.update({f"GIT_{role}_NAME": "Test", f"GIT_{role}_EMAIL": "test@example.com"})


def as_a_model(project, request):
    if "checklist" in json.dumps(request):
        return completion({"description": "Reviews the mail jobs", "checks": ["A mail sent twice"]})
    commit = project.git("log", "-1", "--format=%h", "src/cart.py")
    evidence = [{"commit": commit, "quote": "total = round(sum(cart_lines), 2)"}]
    lesson = {"rule": "When you show a price, give two decimals", "because": "Tills do"}
    return completion({"lessons": [lesson | {"evidence": evidence}], "rewordings": []})


@patch("garden_tui.workbench.growing.suggesting.MOST", 20)  # every suggestion in one run
def use(project):
    """Leave every kind of item pending, some decided, and every kind of edit in the journal."""

    def decide(answer, words):
        (item,) = [item for item in project.json("queue", "list") if words in item["text"]]
        project.run("queue", answer, item["id"], "--reason", "we talked it over")

    def entry(words):
        return project.json("ask", words, "--domain", "api")[0]["id"]

    folder = project.root.parent
    project.git("checkout", "-q", "early")
    project.run("library", "add", "team")
    project.run("library", "add", (folder / "remote").as_uri())
    project.run("suggest", "--model", "none")  # keeps the first version of the team's agent
    project.run("reflect", "--model", "none")
    decide("accept", "src/command_registry.py")
    decide("accept", "db/schema.sql")

    project.git("checkout", "-q", "main")
    project.run("agents", "set", "kit:lint", "--priority", "10")
    project.run("agents", "set", "style-reviewer", "--priority", "5")
    project.run("agents", "create", "Café helper")
    project.run("agents", "remove", "spare")
    project.run("agents", "disable", "finder")
    project.run("undo")
    Transcript(folder / "home", project.root).says("no, use uv, not pip")
    project.run("reflect", "--model", "none")
    decide("decline", "src/tax.py")
    decide("never", "src/fees.py")
    project.run("reflect")
    project.run("doctor", "--fix", status=1)
    project.run("suggest")
    proposals = [
        {"kind": "add", "section": "best_practices", "text": "Page every long list"},
        {"kind": "update", "entry": entry("JSON"), "text": "Answer with JSON, errors too"},
        {"kind": "retire", "entry": entry("handlers")},
        {"kind": "merge", "entries": [entry("route"), entry("address")], "text": "Version routes"},
        {"kind": "repair", "domain": "billing"},
    ]
    common = {"domain": "api", "why": "Clients ask", "evidence": [{"path": "go.mod", "note": "x"}]}
    project.run("queue", "add", "-", stdin=json.dumps([common | p for p in proposals]))
    decide("never", "Switch off templates")


def literal(value):
    if isinstance(value, bytes):
        text = literal(value.decode()).replace("\r", "' || char(13) || '")
        return f"CAST({text} AS BLOB)"
    if isinstance(value, str):
        return "'" + value.replace("'", "''") + "'"
    return "NULL" if value is None else str(value)


def dump(database):
    yield f"PRAGMA user_version = {database.execute('PRAGMA user_version').fetchone()[0]};\nBEGIN;"
    query = "SELECT type, name, sql FROM sqlite_master WHERE name NOT LIKE 'sqlite%'"
    for type, name, sql in database.execute(query):
        yield f"\n{sql};"
        for row in database.execute(f"SELECT * FROM {name}") if type == "table" else ():
            yield f"INSERT INTO {name} VALUES ({', '.join(map(literal, row))});"
    yield "COMMIT;\n"


def written(folder, before):
    """The release's files, as texts. None stands for one that it deleted."""
    after = snapshot(folder)
    return {
        path.relative_to(folder).as_posix(): after[path].decode() if path in after else None
        for path in sorted(before | after)
        if before.get(path) != after.get(path) and path.suffix not in (".db", ".lock", ".jsonl")
    }


def record_state(project, model_url):
    folder = project.root.parent
    before = snapshot(folder)
    use(project)
    with closing(sqlite3.connect(folder / release.DATABASE)) as database:
        texts = {"state.sql": "\n".join(dump(database))}
        keys = [key for (key,) in database.execute("SELECT body ->> 'key' FROM items")]
    names = ("kind", "origin", "text", "why", "evidence", "files")
    answers = {
        "head": project.git("rev-parse", "HEAD"),
        "queue": [{name: item[name] for name in names} for item in project.json("queue", "list")],
        "log": project.json("log"),
    }
    for name, value in (("files.json", written(folder, before)), ("answers.json", answers)):
        texts[name] = json.dumps(value, indent=1) + "\n"

    hashed = {key: 8 for key in keys if str(folder) in key} | {(folder / "remote").as_uri(): 16}
    marks = {
        hashlib.sha256(text.encode()).hexdigest()[:size]: f"${{sha256:{size}:{text}}}"
        for text, size in hashed.items()
    }
    marks |= {folder.as_uri(): "${URI}", str(folder): "${ROOT}", model_url: "${MODEL_URL}"}
    for name, original in texts.items():
        text = original
        for value, mark in marks.items():
            text = text.replace(value, mark)
        assert release.filled(text, folder, model_url) == original and folder.name not in text
        (release.RECORDED / "format-1" / name).write_text(text, "utf-8")


def record_interface(project, model_url):
    release.lay_down(project, model_url)
    parts = {
        "commands": sorted(set(interface.commands())),
        "fields": sorted(set(interface.fields(project))),
        "keys": sorted(set(interface.keys())),
    }
    with_json = {line.removesuffix(" --json") for line in parts["commands"] if "--json" in line}
    assert with_json == {f"garden-tui {line.partition(':')[0]}" for line in parts["fields"]}
    (release.RECORDED / "interface.json").write_text(json.dumps(parts, indent=1) + "\n")


def run(record):
    with tempfile.TemporaryDirectory() as scratch:
        isolate(folder := Path(scratch).resolve())
        project = Repository(folder / "shop")
        with Endpoint(lambda request: as_a_model(project, request)) as model:
            release.build(project, model.url)
            record(project, model.url)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    python = Path(sys.argv[1]).resolve().with_name("python")
    if Path(sys.executable).parent != python.parent:
        os.execv(python, [python, *sys.argv])
    run(record_state)
    run(record_interface)
