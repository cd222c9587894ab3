import pytest

from garden_tui.tui.keymap import KeyMap
from garden_tui.tui.keys import ACTIONS


@pytest.mark.parametrize("action", ["garden.sort", "undo"])
def test_a_key_that_a_user_chose_is_not_lost_to_a_newer_action(action):
    remapped = {action: "]", "later": "N"}

    assert KeyMap(ACTIONS, remapped).find("garden", "]").id == action
