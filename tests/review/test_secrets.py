"""No secret gets into the queue, from any source or in any field."""

import pytest
from support.experts import EXPERT, TEMPLATE, propose

TOKEN, KEY, PASSWORD = "ghp_" + "a1b2c3" * 6, "AKIA" + "IOSFODNN7EXAMPLE", "Hunter2Hunter2"


def leaks(tmp_path, *texts):
    stored = (tmp_path / "state/garden-tui/state.db").read_bytes().decode("latin-1")
    every = "\n".join([stored, *texts]).lower()
    return [secret for secret in (TOKEN, KEY, PASSWORD) if secret.lower() in every]


def test_a_proposal_and_the_reason_for_refusing_it_are_masked(project, tmp_path):
    project.write({EXPERT: TEMPLATE})
    fields = {"why": f"It needs {TOKEN}", "evidence": [{"note": KEY}], "section": f"notes {KEY}"}
    text = f"Start with DB_PASSWORD={PASSWORD}"

    item = propose(project, text, **fields)
    project.run("queue", "never", item["id"], "--reason", f"It shows {TOKEN}")

    assert item["text"] == "Start with DB_PASSWORD=[secret]"
    assert leaks(tmp_path, str(item), str(project.json("log"))) == []
    assert propose(project, text, **fields) is None


def test_what_the_reflector_quotes_from_commits_is_masked(project, tmp_path):
    project.commit("Start", {"a.py": "a = 1\n"})
    subject = f"Share the pool, with token {TOKEN}"
    tried = project.commit(subject, {"a.py": "a = 1\nconn = open_shared_pool(retries=3)\n"})
    cause = f"The pool breaks logins because the replica rejects PASSWORD={PASSWORD} and {KEY}."
    message = f'Revert "{subject}"\n\nThis reverts commit {tried}.\n\n{cause}'
    project.commit(message, {"a.py": "a = 1\n"})

    run = project.json("reflect")
    assert "[secret]" in str(run["leads"])
    project.run("rescue", project.json("iterations", "only a lead")[0]["id"])
    accepted = project.json("queue", "accept", "--all")

    assert "[secret]" in accepted["diff"]
    assert leaks(tmp_path, str(run), str(accepted), project.run("report").output) == []
    assert project.json("reflect")["deltas"] == []


@pytest.mark.parametrize(
    "text",
    [
        "The token is base64-encoded.",
        "Never pass --password to the client",
        "Use `password=None` for guests",
        "Bump auth-token 1.2.3",
        "Fetch with credentials: 'include'",
    ],
)
def test_a_lesson_about_secrets_keeps_its_words(project, text):
    assert propose(project, text)["text"] == text


@pytest.mark.parametrize("value", ["none4you", "to.be.or", "true-h0rse"])
def test_a_secret_that_starts_like_an_ordinary_word_is_masked(project, value):
    assert value not in propose(project, f"Connect with password={value}")["text"]
