"""The Anthropic API, and any server that speaks OpenAI's chat protocol, through their SDKs."""

import importlib
import os
import re
import string
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any

import msgspec

from garden_tui.llm.protocol import (
    Connection,
    ModelFailure,
    Reply,
    Request,
    cut_off,
    declined,
    full_context,
    refused,
    timed_out,
)

_URL = re.compile(r"https?://([^\s/]+@)?([\w.-]+|\[[\da-fA-F:]+\])(:\d{1,5})?(/[!-~]*)?", re.ASCII)

_ANTHROPIC_KEY = "ANTHROPIC_API_KEY"

_OPENAI_KEY = "OPENAI_API_KEY"
_OPENAI = "https://api.openai.com/v1"

_WORD = re.compile(rf"[^\s{re.escape(string.punctuation)}]+")
_LEAST_KEPT = 1024
"""Half of Ollama's smallest default context. A lower count is not taken as a sign of cutting."""


def _load_sdk(package: str) -> Any:
    try:
        return importlib.import_module(package)
    except ImportError as error:
        advice = f"install garden-tui again with its `{package}` extra"
        raise ModelFailure(f"the `{package}` package is not installed; {advice}") from error


def _client_options(url: str, key: str, connection: Connection) -> dict[str, Any]:
    """No retries: the time-out would count for each, and the user is waiting."""
    if not (key.isascii() and key.isprintable()):
        raise ModelFailure("the key holds characters that no key has")
    if not _URL.fullmatch(url):
        raise ModelFailure(f"`{url}` is not an address like http://localhost:11434/v1")
    return {"base_url": url, "api_key": key, "timeout": connection.timeout, "max_retries": 0}


@contextmanager
def _explained(sdk: Any, connection: Connection, key_variable: str) -> Iterator[None]:
    try:
        yield
    except sdk.APITimeoutError as error:
        raise timed_out(connection) from error
    except sdk.APIConnectionError as error:
        raise ModelFailure(f"cannot reach the server: {error.__cause__ or error}") from error
    except sdk.APIStatusError as error:
        raise refused(error.status_code, _server_words(error.body), key_variable) from error


def _server_words(body: object) -> str:
    while isinstance(body, dict) and (inner := body.get("error") or body.get("message")):
        body = inner
    return str(body)


class _AnthropicBlock(msgspec.Struct):
    text: str = ""


class _AnthropicUsage(msgspec.Struct):
    input_tokens: int
    output_tokens: int


class _AnthropicMessage(msgspec.Struct):
    content: list[_AnthropicBlock]
    usage: _AnthropicUsage
    stop_reason: str | None = None


@dataclass(frozen=True)
class AnthropicApi:
    connection: Connection

    @property
    def destination(self) -> str:
        url = self.connection.url or os.environ.get("ANTHROPIC_BASE_URL")
        return url or "https://api.anthropic.com"

    def send(self, request: Request) -> Reply:
        anthropic = _load_sdk("anthropic")
        if not (key := os.environ.get(_ANTHROPIC_KEY)):
            raise ModelFailure(f"there is no key; set {_ANTHROPIC_KEY}")
        shape = {"type": "json_schema", "schema": anthropic.transform_schema(request.schema)}
        options = _client_options(self.destination, key, self.connection)
        with (
            _explained(anthropic, self.connection, _ANTHROPIC_KEY),
            anthropic.Anthropic(**options) as client,
        ):
            response = client.messages.with_raw_response.create(
                model=self.connection.name,
                system=request.instructions,
                messages=[{"role": "user", "content": request.prompt}],
                max_tokens=self.connection.answer_tokens,
                output_config={"format": shape},
            )
        message = msgspec.json.decode(response.http_response.content, type=_AnthropicMessage)
        text, usage = "".join(block.text for block in message.content), message.usage
        failure = {
            "refusal": declined(),
            "max_tokens": cut_off(self.connection),
            "model_context_window_exceeded": full_context(),
        }.get(message.stop_reason or "")
        return Reply(text, usage.input_tokens, usage.output_tokens, failure)


class _ChatMessage(msgspec.Struct):
    content: str | None = None
    refusal: str | None = None


class _Choice(msgspec.Struct):
    message: _ChatMessage
    finish_reason: str | None = None


class _ChatUsage(msgspec.Struct):
    prompt_tokens: int = 0
    completion_tokens: int = 0


class _Completion(msgspec.Struct):
    choices: Annotated[list[_Choice], msgspec.Meta(min_length=1)]
    usage: _ChatUsage | None = None


@dataclass(frozen=True)
class OpenAiApi:
    connection: Connection

    @property
    def destination(self) -> str:
        return self.connection.url or os.environ.get("OPENAI_BASE_URL") or _OPENAI

    def send(self, request: Request) -> Reply:
        openai, key = _load_sdk("openai"), os.environ.get(_OPENAI_KEY)
        if not key and self.destination == _OPENAI:
            raise ModelFailure(
                f"there is no key; set {_OPENAI_KEY}, or `model_url` for another server"
            )
        options = _client_options(self.destination, key or "none", self.connection)
        shape = {"name": "answer", "schema": request.schema}
        with _explained(openai, self.connection, _OPENAI_KEY), openai.OpenAI(**options) as client:
            create = partial(
                client.chat.completions.with_raw_response.create,
                model=self.connection.name,
                messages=[
                    {"role": "system", "content": request.instructions},
                    # A local server holds the model to `response_format`, but does not show it.
                    {"role": "user", "content": request.prompt_with_schema},
                ],
                response_format={"type": "json_schema", "json_schema": shape},
            )
            response = self._capped(create, openai)
        completion = msgspec.json.decode(response.http_response.content, type=_Completion)
        choice, usage = completion.choices[0], completion.usage or _ChatUsage()
        failure = _cut_request(request, usage) or self._unfinished(choice, usage)
        text = _after_thinking(choice.message.content or "")
        return Reply(text, usage.prompt_tokens, usage.completion_tokens, failure)

    def _capped(self, create: Callable[..., Any], openai: Any) -> Any:
        """Ollama knows only the cap's old name. OpenAI's models, at any address, want the new."""
        if self.destination != _OPENAI:
            try:
                return create(max_tokens=self.connection.answer_tokens)
            except openai.BadRequestError as error:
                if "max_completion_tokens" not in _server_words(error.body):
                    raise
        return create(max_completion_tokens=self.connection.answer_tokens)

    def _unfinished(self, choice: _Choice, usage: _ChatUsage) -> ModelFailure | None:
        if choice.message.refusal or choice.finish_reason == "content_filter":
            return declined(choice.message.refusal or "")
        if choice.finish_reason != "length":
            return None
        is_under_cap = 0 < usage.completion_tokens < self.connection.answer_tokens
        return full_context() if is_under_cap else cut_off(self.connection)


def _cut_request(request: Request, usage: _ChatUsage) -> ModelFailure | None:
    """Ollama drops what does not fit, and only its count shows it: fewer tokens than words."""
    if not _LEAST_KEPT <= usage.prompt_tokens < len(_WORD.findall(request.text)):
        return None
    return ModelFailure(
        f"the server read only {usage.prompt_tokens:,} of about {request.tokens:,} tokens; give "
        "the model a larger context (in Ollama, OLLAMA_CONTEXT_LENGTH), or lower `model_tokens`"
    )


def _after_thinking(text: str) -> str:
    """Some servers leave the model's thinking in front of its answer."""
    return text.partition("</think>")[2] if text.lstrip().startswith("<think>") else text
