"""The chosen model. Every request passes here: masked, kept in budget, announced and checked."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, TypeVar

import msgspec

from garden_tui.errors import Refusal
from garden_tui.llm.apis import AnthropicApi, OpenAiApi
from garden_tui.llm.claude_program import ClaudeProgram
from garden_tui.llm.protocol import Backend, Connection, ModelFailure, Request
from garden_tui.project import Project
from garden_tui.text.secrets import mask
from garden_tui.text.wording import count, printable, shorten

T = TypeVar("T")

_BACKENDS: dict[str, Callable[[Connection], Backend]] = {
    "claude": ClaudeProgram,
    "anthropic": AnthropicApi,
    "openai": OpenAiApi,
}
_CHOICES = "claude, claude:NAME, anthropic:NAME, openai:NAME or none"
_FENCED = re.compile(r"\s*```(?:json)?\s(.*)```\s*", re.S)


@dataclass(frozen=True)
class Preview:
    """What a request would send, and where."""

    model: str
    destination: str
    tokens: int
    """An estimate."""
    contents: str
    """What it holds, in a few words."""
    text: str
    """All of it."""

    @property
    def summary(self) -> str:
        return (
            f"{self.contents} (about {self.tokens:,} tokens) to {self.model} at {self.destination}"
        )


@dataclass(frozen=True)
class Question(Generic[T]):
    instructions: str
    prompt: str
    shape: type[T]
    """The answer's type: a dataclass or `msgspec.Struct`. The model sees its docstring."""
    contents: str = "a question"
    """What the prompt holds, in a few words for the user."""

    @cached_property
    def request(self) -> Request:
        instructions, prompt = printable(mask(self.instructions)), printable(mask(self.prompt))
        return Request(instructions, prompt, _schema(self.shape))


@dataclass
class Model:
    label: str
    backend: Backend
    budget: int
    """The most tokens that one request may carry."""
    announce: Callable[[Preview], None] = lambda preview: None
    """Is shown the first request before it is sent. Raising `Refusal` keeps it from being sent."""
    requests: int = 0
    tokens_in: int = 0
    tokens_out: int = 0

    def preview(self, question: Question[Any]) -> Preview:
        request, destination = question.request, mask(self.backend.destination)
        return Preview(self.label, destination, request.tokens, question.contents, request.text)

    def ask(self, question: Question[T]) -> T:
        """Raises `ModelFailure`, whose message is for the user."""
        request = question.request
        try:
            if request.tokens > self.budget:
                size = f"about {request.tokens:,} tokens, and `model_tokens` is {self.budget:,}"
                raise ModelFailure(f"the request was not sent: it has {size}")
            if not self.requests:
                self.announce(self.preview(question))
            return msgspec.json.decode(self._answer(request), type=question.shape)
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise self._failure(f"malformed reply: {error}") from error
        except ModelFailure as error:
            raise self._failure(str(error)) from error

    @property
    def used(self) -> str:
        tokens = f"{self.tokens_in:,} tokens in and {self.tokens_out:,} out"
        return f"{self.label}: {tokens}, in {count(self.requests, 'request')}"

    def _answer(self, request: Request) -> str:
        self.requests += 1
        reply = self.backend.send(request)
        self.tokens_in += reply.tokens_in
        self.tokens_out += reply.tokens_out
        if reply.failure:
            raise reply.failure
        fenced = _FENCED.fullmatch(reply.text)  # from a server that does not enforce the schema
        return fenced[1] if fenced else reply.text

    def _failure(self, cause: str) -> ModelFailure:
        return ModelFailure(f"{self.label}: {shorten(mask(cause), 300)}")  # servers echo keys


def choose(
    project: Project,
    choice: str | None = None,
    announce: Callable[[Preview], None] = lambda preview: None,
) -> Model | None:
    """The model that `choice` names, or else the configured one, if any. Sends nothing.

    Choose anew for each run, since a model counts the tokens that it used.
    """
    config = project.config()
    label = choice or config.model
    if label in ("", "none"):
        return None
    kind, _, name = label.partition(":")
    if kind not in _BACKENDS or not (name or kind == "claude"):
        raise Refusal(f"`{shorten(label, 60)}` names no model; choose {_CHOICES}")
    if config.model_timeout <= 0:
        raise Refusal("`model_timeout` must be a number of seconds above 0")
    if config.model_answer_tokens <= 0:
        raise Refusal("`model_answer_tokens` must be a number above 0")
    # `model_url` is for the configured back end only: another's key must not be sent there.
    url = config.model_url if config.model.partition(":")[0] in (kind, "", "none") else ""
    connection = Connection(name, url, config.model_timeout, config.model_answer_tokens)
    backend = _BACKENDS[kind](connection)
    return Model(label, backend, config.model_tokens, announce)


def _schema(shape: type) -> dict[str, Any]:
    """With the object itself at the top, because some servers take no reference there."""
    schema = msgspec.json.schema(shape)
    definitions = schema["$defs"]
    top: dict[str, Any] = definitions.pop(schema["$ref"].rpartition("/")[2])
    return top | {"$defs": definitions} if definitions else top
