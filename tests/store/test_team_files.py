import msgspec
import pytest

from garden_tui.errors import BadFile
from garden_tui.store import team_files
from garden_tui.store.change import Draft

GOOD = '{\n  "version": 1,\n  "text": "café"\n}\n'


class Note(msgspec.Struct, frozen=True):
    text: str


def save(project, name, note):
    draft = Draft()
    team_files.write(draft, team_files.folder(project.root, "notes") / name, note)
    project.open().apply(draft.change("Save"))


def test_a_record_is_readable_versioned_and_no_expert(project):
    assert team_files.read_all(project.root, "notes", Note) == ({}, [])

    save(project, "a.json", Note("café"))

    path = project.root / ".claude/garden/notes/a.json"
    assert project.read(path) == GOOD
    assert team_files.read_all(project.root, "notes", Note) == ({path: Note("café")}, [])
    assert project.json("experts", "list") == []


def test_line_ends_and_a_byte_order_mark_are_read_and_kept(project):
    saved = "\ufeff" + GOOD.replace("\n", "\r\n")
    project.write({".claude/garden/notes/a.json": saved})

    assert [*team_files.read_all(project.root, "notes", Note)[0].values()] == [Note("café")]
    save(project, "a.json", Note("tea"))
    assert project.read(".claude/garden/notes/a.json") == saved.replace("café", "tea")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("<<<<<<< HEAD\n", "not valid JSON"),
        ("", "not valid JSON"),
        ("[]", 'lacks "version"'),
        ('{"text": "a"}', 'lacks "version"'),
        ('{"version": 2, "words": []}', "newer garden-tui"),
        ('{"version": 1, "text": 3}', "$.text"),
        (b'{"version": 1, "text": "caf\xe9"}', "not UTF-8"),
        pytest.param(" " * 70_000 + GOOD, "past the limit", id="large"),
    ],
)
def test_a_bad_file_is_a_finding_and_the_rest_still_work(project, content, cause):
    project.write({".claude/garden/notes/a.json": content, ".claude/garden/notes/b.json": GOOD})

    records, faults = team_files.read_all(project.root, "notes", Note)

    (finding,) = team_files.findings(faults)
    assert [path.name for path in records] == ["b.json"]
    assert (finding.code, finding.file.name) == ("bad-record", "a.json")
    assert cause in finding.message


def test_a_newer_file_is_never_overwritten(project):
    project.write({".claude/garden/notes/a.json": '{"version": 2}'})

    with pytest.raises(BadFile, match="newer garden-tui"):
        save(project, "a.json", Note("tea"))
