import pytest
from support.transcripts import Transcript

from garden_tui.learning import runs
from garden_tui.learning.transcripts import lessons


@pytest.fixture
def session(project, home):
    project.commit("Start", {"shop/cart.py": ""})
    return lambda: Transcript(home, project.root)


@pytest.fixture
def learned(project):
    """The proposals and the leads."""
    return lambda: lessons.candidates(opened := project.open(), runs.material(opened))


@pytest.fixture
def rules(learned):
    return lambda: [lesson.text for lesson in learned() if not lesson.lead]
