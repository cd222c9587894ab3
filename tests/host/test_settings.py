import json
from types import SimpleNamespace

import pytest
from support.project import agent_text, snapshot, write_files

from garden_tui.host import settings
from garden_tui.host.agents.roster import load_roster


@pytest.mark.parametrize(
    ("platform", "folder"),
    [
        ("linux", "/etc/claude-code"),
        ("darwin", "/Library/Application Support/ClaudeCode"),
        ("win32", "C:/Program Files/ClaudeCode"),
    ],
)
def test_each_system_has_its_managed_folder(platform, folder, monkeypatch):
    monkeypatch.setattr(settings, "sys", SimpleNamespace(platform=platform))
    assert settings.managed_folder().as_posix() == folder


def test_managed_files_lose_only_bad_entries_and_are_never_edited(project, tmp_path, monkeypatch):
    managed = tmp_path / "managed"
    monkeypatch.setitem(settings._MANAGED_ON, settings.sys.platform, str(managed))
    project.write({f".claude/agents/{name}.md": agent_text(name) for name in "abc"})
    flawed = {"statusLine": {"type": 7}, "permissions": {"deny": ["Agent(a)"], "ask": "x"}}
    files = {
        "managed-settings.json": json.dumps(flawed),
        "managed-settings.d/team.json": '{"permissions": {"deny": ["Agent(b)"]}}',
        "managed-settings.d/.draft.json": '{"permissions": {"deny": ["Agent(c)"]}}',
        ".claude/agents/d.md": agent_text("d"),
    }
    write_files(managed, files)
    before = snapshot(managed)

    assert [agent["name"] for agent in project.json("agents", "list")] == ["c", "d"]
    assert "team.json denies it" in project.run("agents", "enable", "b", status=1).output
    assert snapshot(managed) == before


def test_a_void_file_is_a_finding_that_names_the_key_and_its_line(project):
    text = '{\n"voice": {"enabled": true},\n"sandbox": {\n"enabled": "yes"}}'
    project.write({".claude/settings.json": text})

    (finding,) = project.json("doctor", status=1)

    assert finding["line"] == 4 and "`sandbox.enabled` must be true or false" in finding["message"]


def test_a_plugin_keeps_its_whole_manifest(project, home):
    manifest = {"name": "kit", "skills": "./more", "mcpServers": {"db": {"command": "db"}}}
    write_files(home, {".claude/skills/kit/.claude-plugin/plugin.json": json.dumps(manifest)})

    (plugin,) = load_roster(project.open()).plugins

    assert plugin.manifest == manifest and plugin.listed("skills") == ["./more"]
