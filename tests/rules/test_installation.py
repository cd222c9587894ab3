import json

import pytest
from support.project import snapshot

from garden_tui import seed
from garden_tui.rules import installation

SETTINGS = ".claude/settings.json"
THEIRS = {"type": "command", "command": "notify"}


@pytest.mark.parametrize(
    "old",
    [
        None,
        "{}",
        '{\r\n\t"model": "opus"\r\n}',
        json.dumps({"hooks": {"Stop": [{"hooks": [THEIRS]}]}}),
    ],
)
def test_installing_twice_and_removing_leaves_every_byte(project, old):
    project.commit("start", {SETTINGS: old} if old else {})
    before = {path: data for path, data in snapshot(project.root).items() if data}
    assert "+" in project.run("rules", "install", "--dry-run").stdout
    project.run("rules", "install")
    assert project.json("rules", "install")["files"] == []
    assert installation.is_installed(project.open())
    assert project.json("doctor") == []
    project.run("rules", "remove")
    assert {path: data for path, data in snapshot(project.root).items() if data} == before


def test_the_local_one_stays_out_of_git(project):
    project.commit("start")
    project.run("rules", "install", "--local")
    assert installation.is_installed(project.open())
    assert project.git("status", "--porcelain") == ""
    project.run("rules", "remove")
    assert not installation.is_installed(project.open())


def test_removing_spares_a_hook_that_shares_its_group(project):
    ours = installation.groups()["Stop"]["hooks"]
    project.write({SETTINGS: json.dumps({"hooks": {"Stop": [{"hooks": [*ours, THEIRS]}]}})})
    project.run("rules", "remove")
    assert json.loads(project.read(SETTINGS)) == {"hooks": {"Stop": [{"hooks": [THEIRS]}]}}


def test_broken_settings_are_left_alone(project):
    project.write({SETTINGS: '{"model": '})
    assert SETTINGS in project.run("rules", "install", status=1).stderr
    assert project.read(SETTINGS) == '{"model": '


def test_the_seed_plugin_ships_the_same_hook():
    shipped = json.loads((seed.MARKETPLACE / "plugins/garden/hooks/hooks.json").read_text())
    assert shipped["hooks"] == {event: [group] for event, group in installation.groups().items()}


@pytest.mark.parametrize("value", ["null", "[]"])
def test_hooks_that_are_no_object_are_left_alone(project, value):
    project.write({SETTINGS: (text := f'{{"hooks": {value}}}')})
    said = project.run("rules", "install", status=1).stderr
    assert f"{SETTINGS}:1: `hooks` must be an object" in said
    assert project.read(SETTINGS) == text


def test_a_command_of_the_users_own_that_calls_it_stays(project):
    own = {"hooks": {"Stop": [{"hooks": [THEIRS | {"command": "notify; garden-tui rules hook"}]}]}}
    project.write({SETTINGS: json.dumps(own)})
    project.run("rules", "install")
    assert "still calls it" in project.run("rules", "remove").output
    assert json.loads(project.read(SETTINGS)) == own


def test_it_says_when_all_hooks_are_off(project):
    project.write({SETTINGS: '{"disableAllHooks": true}'})
    assert "will not run: `disableAllHooks`" in project.run("rules", "install").output
