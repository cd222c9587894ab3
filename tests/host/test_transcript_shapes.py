"""Whose words are whose in transcripts without `origin`, and what cannot be understood."""

import json

import pytest
from support.transcripts import Transcript

from garden_tui.host.transcripts import unread
from garden_tui.host.transcripts.calls import conversations
from garden_tui.host.transcripts.remarks import Remark
from garden_tui.learning import runs

WORDS = "use tabs"
REFUSED = f"The user doesn't want to proceed. To tell you how to proceed, the user said:\n{WORDS}"
QUESTION = {"questions": [{"question": "Which?", "options": [{"label": "Spaces"}]}]}


class Older(Transcript):
    def says(self, words, **keys):
        return self.row("user", words, **keys)

    def queues(self, words, operation="enqueue"):
        row = {"type": "queue-operation", "operation": operation, "timestamp": self.time}
        return self.append(json.dumps(row | {"content": words}).encode() + b"\n")

    def picks(self, answer):
        return self.uses("AskUserQuestion", QUESTION, f'Answered: "Which?"="{answer}". Go on.')


def heard(project):
    [conversation] = conversations(project.open())
    return [e.words for e in conversation.events if isinstance(e, Remark) and e.answers]


@pytest.mark.parametrize(
    "story",
    [
        lambda t: t.says(WORDS),
        lambda t: t.says(f"<ide_selection>a = 1</ide_selection>\n{WORDS}"),
        lambda t: t.says(f"<command-name>/fix</command-name><command-args>{WORDS}</command-args>"),
        lambda t: t.queues(WORDS),
        lambda t: t.queues(WORDS).says(WORDS),
        lambda t: t.queues(WORDS).attaches("queued_command", prompt=WORDS),
        lambda t: t.uses("Bash", {"command": "ls"}, REFUSED, is_error=True),
        lambda t: t.picks(WORDS),
    ],
)
def test_a_persons_words_are_heard_once(project, home, story):
    story(Older(home, project.root))
    assert heard(project) == [WORDS]


@pytest.mark.parametrize(
    "story",
    [
        lambda t: t.says(WORDS, isMeta=True),
        lambda t: t.says(WORDS, isCompactSummary=True),
        lambda t: t.says(WORDS, isSidechain=True),
        lambda t: t.says(WORDS, promptSource="sdk"),
        lambda t: t.says(f"Implement the following plan:\n{WORDS}"),
        lambda t: t.says(f"<local-command-stdout>{WORDS}</local-command-stdout>"),
        lambda t: t.says(f"Stop hook feedback:\n{WORDS}"),
        lambda t: t.says("[Request interrupted by user]"),
        lambda t: t.queues(f"<task-notification>{WORDS}</task-notification>"),
        lambda t: t.queues(WORDS).queues(WORDS, "popAll"),
        lambda t: t.picks("Spaces"),
        lambda t: t.fails("cat log", REFUSED),
        lambda t: t.row(
            "progress", "", data={"message": {"type": "user", "message": {"content": WORDS}}}
        ),
    ],
)
def test_other_words_are_not(project, home, story):
    story(Older(home, project.root))
    assert heard(project) == []


def test_ordinary_sessions_raise_no_alarm(project, home):
    running = Transcript(home, project.root).runs("ls").append(b'{"type": "assistant", "mess')
    running.path.with_stem("titles").write_text('{"type": "summary", "summary": "A"}\n' * 9)
    running.path.with_stem("empty").touch()
    assert unread.notes(project.open()) == []


def test_a_run_says_how_many_sessions_it_could_not_understand_and_why(project, home):
    project.commit("Start", {"a.py": ""})
    Transcript(home, project.root).append(b'{"type": "user", "message": 7}\n' * 3)
    fine, unanswered = Transcript(home, project.root), Transcript(home, project.root)
    fine.path.with_stem("new").write_text('{"kind": "turn", "role": "user"}\n' * 3)
    for id in "abc":
        call = {"type": "tool_use", "id": id, "name": "Bash", "input": {"command": "ls"}}
        unanswered.row("assistant", [call])
    [note] = runs.reflect(project.open()).notes
    assert note.startswith("3 of 4 sessions could not be understood")
    assert all(why in note for why in ("1 in an unknown format", "1 with many", "1 with calls"))
