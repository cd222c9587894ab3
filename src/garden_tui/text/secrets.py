"""Hides what looks like a credential, before text is queued or sent to a model."""

import re
from functools import lru_cache
from typing import Any

MASK = "[secret]"

_NAME = (
    r"(?:pass(?:word|wd|phrase)|(?<=_)pass|pwd|secret|token|credentials?|(?<=_)auth"
    r"|(?:api|access|private|secret|signing|encryption|master|account|license)[ _-]?key"
    r"|(?-i:_KEY)|secret_key_base)"
)
_TOKENS = (
    r"sk-[\w-]{16,}",
    r"[sr]k_(?:live|test)_\w{10,}",
    r"(?:gh[pousr]|github_pat|whsec|sbp|dop_v1|shpat)_\w{20,}",
    r"(?:npm|hf)_[A-Za-z0-9]{30,}",
    r"(?:glpat|pypi|xox[a-z]|xapp)-(?=[\w-]*\d)[\w-]{16,}",
    r"(?:AKIA|ASIA)[A-Z0-9]{16}",
    r"AIza[\w-]{30,}",
    r"SG\.[\w-]{16,}\.[\w-]{16,}",
    r"eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*",
)
# What follows a secret's name in a lesson about it: a literal, a version, a format, a small word.
_ORDINARY = (
    r"(?i:none|null|nil|true|false|token|'(?:include|omit|same-origin)'"
    r"|v?\d{1,3}\.\d{1,3}\.\d{1,3}(?:-(?:alpha|beta|rc))?|\d{1,4}-(?:bit|byte|character)s?"
    r"|(?:base(?:32|64)(?:url)?|sha-?(?:256|512)|argon2(?:id)?)(?:-(?:encoded|hashed))?"
    r"|flag|option|argument|and|or|to|is|in|on|for|with|when|instead)"
    r"[.,;)]?(?![^\s`])"
)
# A count of tokens, or a key that only names or sorts something.
_NO_SECRET = (
    r"(?<=token=)\d{1,6}(?![^\s`])"
    r"|(?<=sort_key=)|(?<=cache_key=)|(?<=primary_key=)|(?<=foreign_key=)|(?<=partition_key=)"
)
# A variable or placeholder in the value's place gives nothing away.
_VALUE = r"""(?![$<{\[])(?:"(?![$<{])[^"\n]+"|'(?![$<{])[^'\n]+'|[^\s"'`]+)"""
# In code and prose most words after `token:` are harmless, so there it must look like a secret.
_LIKELY_VALUE = (
    r"""(?![$<{\[])(?:"(?![$<{])[^"\n]{4,}"|'(?![$<{])[^'\n]{4,}'"""
    r"""|(?=[^\s"'`(\[]{0,40}[\d!@#%])[^\s"'`(\[]{6,500}+(?![(\[]))"""
)
# Each pattern keeps its first group, and hides the rest of its match.
_PATTERNS = [
    re.compile(pattern)
    for pattern in (
        r"(?s)()-----BEGIN [A-Z ]*PRIVATE KEY.*?(?:-----END [A-Z ]*PRIVATE KEY[A-Z ]*-----|\Z)",
        rf"()(?<![\w-])(?:{'|'.join(_TOKENS)})",
        r"(://[^\s/:@]*:)(?![$<{])[^\s/]{1,200}(?=@)",
        r"(hooks\.slack\.com/services/|discord\.com/api/webhooks/)[\w/-]+",
        r"(?i)(authorization[\"']?: *[\"']?(?:bearer|basic|token) +)[\w.~+/=-]{4,}",
        r"(?i)(\bbearer +)(?=[\w.~+/=-]*\d)[\w.~+/=-]{12,}",
        r"(?i)(\bcookie: *)[\w.-]+=[^\n\"']+",
        r"((?<!\S)(?:-u|--user)[ =][\"']?[\w.@-]+:)(?![$\d]+\b)[^\s\"']+",
        rf"(\b(?:mysql\w*|mariadb)\b[^\n]{{0,200}}? -p|\b(?:sshpass|login [^\n]{{0,200}}?) ?-p )"
        rf"{_VALUE}",
        rf"(?i)({_NAME}=)(?!=|{_ORDINARY}|{_NO_SECRET}){_VALUE}",
        rf"(?i)((?<!\S)--[a-z-]{{0,30}}{_NAME} +)(?!-|{_ORDINARY}){_VALUE}",
        r"(?im)((?:password|passwd|secret): +)(?!(?:str|string|bytes)\b)[\w-]+(?=\r?$)",
        rf"(?i)({_NAME}[\"']?(?: *(?::=|=>|[:=]) *| is | )(?<![\"'] ))"
        rf"(?!=|{_ORDINARY}){_LIKELY_VALUE}",
    )
]
# With no label or known prefix, only randomness shows: length, both cases, and digits.
_LONG_WORD = re.compile(r"[A-Za-z0-9+/_-]{32,}=*")
_SHIFT = re.compile(r"(?=[a-z][A-Z\d]|[A-Z]\d|\d[A-Za-z])")
_SETTING = re.compile(
    r"""(\b[A-Z][A-Z\d_]+=|(?<=\S)[?&][\w.-]+=|\$\{\w+:-|://(?=[^\s/:@]+@)"""
    r"""|(?<!\S)(?:-H|--headers?)[ =]["']?[\w-]+: *(?:(?:Bearer|Basic) )?+"""
    r"""|(?<!\S)--?[\w-]*(?i:key|token|secret|pass|password|auth|pat)[ =](?!-))"""
    r"""(?!["']?\$)(?:"[^"]*"|'[^']*'|[^\s"'&}@]+)"""
)
_SECRET_FILE = re.compile(
    r"(?i)(?:^|/)(?:\.env[^/]*|\.(?:netrc|npmrc|pypirc|pgpass|htpasswd)|id_(?:rsa|ecdsa|ed25519)"
    r"|(?:secrets?|credentials)(?:\.(?:json|ya?ml|toml|ini|txt))?)$"
    r"|\.(?:env|pem|key|p12|pfx|tfvars|tfstate)$"
)


def holds_secrets(path: str) -> bool:
    """Whether a file is for secrets, so that none of it may be sent to a model."""
    return bool(_SECRET_FILE.search(path))


@lru_cache(maxsize=4096)
def mask(text: str) -> str:
    """Mask before cutting text short: half a secret no longer looks like one."""
    for pattern in _PATTERNS:
        text = pattern.sub(rf"\1{MASK}", text)
    return _LONG_WORD.sub(lambda word: MASK if _is_random(word[0]) else word[0], text)


def mask_command(command: str) -> str:
    """Stricter than `mask`: also the values of variables, headers, queries and `--key`."""
    return mask(_SETTING.sub(rf"\1{MASK}", command))


def mask_value(value: str) -> str:
    """For a place where secrets are kept: only a reference such as `${TOKEN}` is shown."""
    return value if re.fullmatch(r"(?:Bearer )?\$\{\w+\}|", value) else MASK


def mask_all(value: Any) -> Any:
    """Every text in a JSON value, at any depth, keys too."""
    if isinstance(value, dict):
        return {mask(key): mask_all(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(map(mask_all, value))
    return mask(value) if isinstance(value, str) else value


def _is_random(word: str) -> bool:
    """Keys mix cases and digits all through. Names seldom do, and hashes have only one case."""
    has_both_cases = word not in (word.lower(), word.upper())
    return has_both_cases and len(_SHIFT.findall(word)) > len(word) / 4
