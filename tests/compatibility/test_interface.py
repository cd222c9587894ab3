"""Every command, flag, JSON field and key of release 4b54fd6 is still there. More may be added."""

import json

from support import interface, release
from support.endpoint import Endpoint

RELEASED = json.loads((release.RECORDED / "interface.json").read_text("utf-8"))


def lost(part, today):
    return sorted(set(RELEASED[part]) - set(today))


def test_no_command_argument_flag_or_choice_is_lost():
    assert lost("commands", interface.commands()) == []


def test_no_action_or_default_key_is_lost():
    assert lost("keys", interface.keys()) == []


def test_no_json_field_is_lost(project):
    with Endpoint(None) as model:
        release.build(project, model.url)
        release.lay_down(project, model.url)
        assert lost("fields", interface.fields(project)) == []
