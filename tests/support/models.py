"""Choosing a model in a test, and answering as one."""

import json

from support.endpoint import INPUT_TOKENS, OUTPUT_TOKENS, Raw
from support.project import write_files


def configure(home, **settings):
    write_files(home, {".config/garden-tui/config.yaml": json.dumps(settings)})


def completion(answer, finish_reason="stop", refusal=None, tokens_in=INPUT_TOKENS):
    """A reply in OpenAI's protocol. The answer is text, or a value to send as JSON."""
    text = answer if isinstance(answer, str) else json.dumps(answer)
    message = {"role": "assistant", "content": text, "refusal": refusal}
    choice = {"message": message, "finish_reason": finish_reason}
    usage = {"prompt_tokens": tokens_in, "completion_tokens": OUTPUT_TOKENS}
    return Raw(200, {"choices": [choice], "usage": usage})
