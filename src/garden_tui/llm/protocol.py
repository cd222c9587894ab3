"""What every back end is asked, and what it gives back."""

import json
import re
from dataclasses import dataclass
from typing import Any, Protocol

from garden_tui.errors import Refusal
from garden_tui.text.wording import estimate_tokens

# No status or code for this is common to the providers, so their words have to tell.
_TOO_LONG = re.compile(r"prompt is too long|context (length|size|window)", re.I)
_FULL_CONTEXT = "the model's context is full; lower `model_tokens` or `model_answer_tokens`"


@dataclass(frozen=True)
class Connection:
    name: str
    """The model, as its back end calls it."""
    url: str
    timeout: float
    answer_tokens: int
    """The cap on an answer, which the model's thinking shares."""


@dataclass(frozen=True)
class Request:
    instructions: str
    prompt: str
    schema: dict[str, Any]

    @property
    def text(self) -> str:
        """All that is sent, for a person to read."""
        return f"{self.instructions}\n\n{self.prompt_with_schema}"

    @property
    def prompt_with_schema(self) -> str:
        return f"{self.prompt}\n\nAnswer in JSON, by this schema: {json.dumps(self.schema)}"

    @property
    def tokens(self) -> int:
        return estimate_tokens(self.text)


@dataclass(frozen=True)
class Reply:
    text: str
    """JSON, if the model did as it was asked."""
    tokens_in: int
    tokens_out: int
    failure: "ModelFailure | None" = None
    """Why the text is no answer, although its tokens were spent."""


class Backend(Protocol):
    """Made from a `Connection`, without importing or starting anything."""

    @property
    def destination(self) -> str:
        """Where requests go, for the user to see first."""

    def send(self, request: Request) -> Reply:
        """Raises `ModelFailure`."""


class ModelFailure(Refusal):
    """The model gave no usable answer."""


def timed_out(connection: Connection) -> ModelFailure:
    return ModelFailure(f"timed out after {connection.timeout:g} s; `model_timeout` sets the limit")


def declined(words: str = "") -> ModelFailure:
    return ModelFailure(f"the model declined to answer{f': {words}' if words else ''}")


def cut_off(connection: Connection) -> ModelFailure:
    limit = f"{connection.answer_tokens:,} tokens, thinking included"
    return ModelFailure(f"the answer was cut off at {limit}; `model_answer_tokens` sets the limit")


def full_context() -> ModelFailure:
    return ModelFailure(_FULL_CONTEXT)


def refused(status: int | None, detail: str, credential: str) -> ModelFailure:
    """What an HTTP status means to the user, and then the server's own words."""
    meanings: dict[int | None, str] = {
        401: f"the key was refused; check {credential}",
        403: f"access was refused; check {credential}",
        404: "no such model or address; check `model` and `model_url`",
        429: "the rate limit or quota was reached; try again later",
    }
    is_too_long = bool(_TOO_LONG.search(detail))
    if not status:
        return full_context() if is_too_long else ModelFailure(detail)
    meaning = meanings.get(status, _FULL_CONTEXT if is_too_long else "the request failed")
    return ModelFailure(f"{meaning} (HTTP {status}: {detail})")
