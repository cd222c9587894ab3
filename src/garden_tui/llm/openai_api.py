"""Any server that speaks OpenAI's chat protocol, such as Ollama or llama.cpp."""

import os
from dataclasses import dataclass
from typing import Annotated

import msgspec

from garden_tui.llm import sdk
from garden_tui.llm.protocol import MAX_ANSWER_TOKENS, ModelFailure, Reply, Request, Settings

_KEY = "OPENAI_API_KEY"
_OPENAI = "https://api.openai.com/v1"


class _Message(msgspec.Struct):
    content: str | None = None


class _Choice(msgspec.Struct):
    message: _Message
    finish_reason: str | None = None


class _Usage(msgspec.Struct):
    prompt_tokens: int = 0
    completion_tokens: int = 0


class _Completion(msgspec.Struct):
    choices: Annotated[list[_Choice], msgspec.Meta(min_length=1)]
    usage: _Usage | None = None


@dataclass(frozen=True)
class OpenAiApi:
    settings: Settings

    @property
    def destination(self) -> str:
        return self.settings.url or os.environ.get("OPENAI_BASE_URL") or _OPENAI

    def send(self, request: Request) -> Reply:
        openai, key = sdk.load("openai"), os.environ.get(_KEY)
        if not key and self.destination == _OPENAI:
            raise ModelFailure(f"there is no key; set {_KEY}, or `model_url` for another server")
        options = sdk.client_options(self.destination, key or "none", self.settings)
        shape = {"name": "answer", "schema": request.schema}
        with sdk.explained(openai, self.settings, _KEY), openai.OpenAI(**options) as client:
            response = client.chat.completions.with_raw_response.create(
                model=self.settings.name,
                messages=[
                    {"role": "system", "content": request.instructions},
                    {"role": "user", "content": request.prompt},
                ],
                max_completion_tokens=MAX_ANSWER_TOKENS,
                response_format={"type": "json_schema", "json_schema": shape},
            )
        completion = msgspec.json.decode(response.http_response.content, type=_Completion)
        choice, usage = completion.choices[0], completion.usage or _Usage()
        text, is_cut_off = choice.message.content or "", choice.finish_reason == "length"
        return Reply(text, usage.prompt_tokens, usage.completion_tokens, is_cut_off)
