import os

import pytest
from hypothesis import HealthCheck, settings
from support.project import Repository

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")

_INHERITED = ("XDG_", "GIT_", "CLAUDE", "ANTHROPIC", "OPENAI", "NO_COLOR", "EDITOR", "VISUAL")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has a home of its own, and none of the user's settings or keys."""
    home = tmp_path / "home"
    home.mkdir()
    for name in [name for name in os.environ if name.startswith(_INHERITED)]:
        monkeypatch.delenv(name)
    variables = {
        "HOME": home,
        "USERPROFILE": home,
        "XDG_STATE_HOME": tmp_path / "state",
        "XDG_CONFIG_HOME": home / ".config",
        "GIT_CONFIG_NOSYSTEM": "1",
        "GIT_AUTHOR_NAME": "Test",
        "GIT_AUTHOR_EMAIL": "test@example.com",
        "GIT_COMMITTER_NAME": "Test",
        "GIT_COMMITTER_EMAIL": "test@example.com",
    }
    for name, value in variables.items():
        monkeypatch.setenv(name, str(value))
    return home


@pytest.fixture
def project(tmp_path):
    return Repository(tmp_path / "shop")
