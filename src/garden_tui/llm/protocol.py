"""What every back end is asked, and what it gives back."""

import json
from dataclasses import dataclass
from typing import Any, Protocol

from garden_tui.errors import Refusal
from garden_tui.text.wording import estimate_tokens

MAX_ANSWER_TOKENS = 4096


@dataclass(frozen=True)
class Connection:
    name: str
    """The model, as its back end calls it."""
    url: str
    timeout: float


@dataclass(frozen=True)
class Request:
    instructions: str
    prompt: str
    schema: dict[str, Any]

    @property
    def text(self) -> str:
        """All that is sent, for a person to read."""
        return f"{self.instructions}\n\n{self.prompt}\n\nAnswer schema: {json.dumps(self.schema)}"

    @property
    def tokens(self) -> int:
        return estimate_tokens(self.text)


@dataclass(frozen=True)
class Reply:
    text: str
    """JSON, if the model did as it was asked."""
    tokens_in: int
    tokens_out: int
    is_cut_off: bool = False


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


def refused(status: int | None, detail: str, credential: str) -> ModelFailure:
    """What an HTTP status means to the user, and then the server's own words."""
    meanings: dict[int | None, str] = {
        401: f"the key was refused; check {credential}",
        403: f"access was refused; check {credential}",
        404: "no such model or address; check `model` and `model_url`",
        429: "the rate limit or quota was reached; try again later",
    }
    meaning = meanings.get(status, "the request failed")
    return ModelFailure(f"{meaning} (HTTP {status}: {detail})" if status else detail)
