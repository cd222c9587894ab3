"""What the two SDKs have in common: they are optional, slow to import, and fail alike."""

import importlib
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from garden_tui.llm.protocol import ModelFailure, Settings, refused, timed_out

_URL = re.compile(r"https?://([^\s/]+@)?([\w.-]+|\[[\da-fA-F:]+\])(:\d{1,5})?(/[!-~]*)?", re.ASCII)


def load(package: str) -> Any:
    try:
        return importlib.import_module(package)
    except ImportError as error:
        advice = f"install garden-tui again with its `{package}` extra"
        raise ModelFailure(f"the `{package}` package is not installed; {advice}") from error


def client_options(url: str, key: str, settings: Settings) -> dict[str, Any]:
    """No retries: the time-out would count for each, and the user is waiting."""
    if not (key.isascii() and key.isprintable()):
        raise ModelFailure("the key holds characters that no key has")
    if not _URL.fullmatch(url):
        raise ModelFailure(f"`{url}` is not an address like http://localhost:11434/v1")
    return {"base_url": url, "api_key": key, "timeout": settings.timeout, "max_retries": 0}


@contextmanager
def explained(sdk: Any, settings: Settings, key_variable: str) -> Iterator[None]:
    try:
        yield
    except sdk.APITimeoutError as error:
        raise timed_out(settings) from error
    except sdk.APIConnectionError as error:
        raise ModelFailure(f"cannot reach the server: {error.__cause__ or error}") from error
    except sdk.APIStatusError as error:
        raise refused(error.status_code, _server_words(error.body), key_variable) from error


def _server_words(body: object) -> str:
    while isinstance(body, dict) and (inner := body.get("error") or body.get("message")):
        body = inner
    return str(body)
