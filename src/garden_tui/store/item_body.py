"""A queue item as it is stored: its id, and its fields with every secret masked."""

import hashlib
from typing import Any

from garden_tui.text.secrets import mask_all

_HASHED = "sha256:"


def item_id(key: str) -> str:
    return _digest(key)[:8]


def masked_item(body: dict[str, Any]) -> dict[str, Any]:
    """A key may hold a secret in a form that no mask finds, so it gives way to its hash."""
    masked: dict[str, Any] = mask_all(body)
    return body if masked == body else {**masked, "key": hashed(body["key"])}


def hashed(key: str) -> str:
    """A key that gives the same id, and none of its words away."""
    return _HASHED + _digest(key)


def _digest(key: str) -> str:
    if key.startswith(_HASHED):
        return key.removeprefix(_HASHED)
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()
