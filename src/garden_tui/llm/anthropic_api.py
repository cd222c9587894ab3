"""The Anthropic API, with the user's key."""

import os
from dataclasses import dataclass

import msgspec

from garden_tui.llm import sdk
from garden_tui.llm.protocol import MAX_ANSWER_TOKENS, ModelFailure, Reply, Request, Settings

_KEY = "ANTHROPIC_API_KEY"


class _Block(msgspec.Struct):
    text: str = ""


class _Usage(msgspec.Struct):
    input_tokens: int
    output_tokens: int


class _Message(msgspec.Struct):
    content: list[_Block]
    usage: _Usage
    stop_reason: str | None = None


@dataclass(frozen=True)
class AnthropicApi:
    settings: Settings

    @property
    def destination(self) -> str:
        url = self.settings.url or os.environ.get("ANTHROPIC_BASE_URL")
        return url or "https://api.anthropic.com"

    def send(self, request: Request) -> Reply:
        anthropic = sdk.load("anthropic")
        if not (key := os.environ.get(_KEY)):
            raise ModelFailure(f"there is no key; set {_KEY}")
        shape = {"type": "json_schema", "schema": anthropic.transform_schema(request.schema)}
        options = sdk.client_options(self.destination, key, self.settings)
        with (
            sdk.explained(anthropic, self.settings, _KEY),
            anthropic.Anthropic(**options) as client,
        ):
            response = client.messages.with_raw_response.create(
                model=self.settings.name,
                system=request.instructions,
                messages=[{"role": "user", "content": request.prompt}],
                max_tokens=MAX_ANSWER_TOKENS,
                output_config={"format": shape},
            )
        message = msgspec.json.decode(response.http_response.content, type=_Message)
        text, usage = "".join(block.text for block in message.content), message.usage
        is_cut_off = message.stop_reason == "max_tokens"
        return Reply(text, usage.input_tokens, usage.output_tokens, is_cut_off)
