"""GitHub's `${{ … }}` expressions, worked out as far as the values given allow."""

import re
from collections.abc import Mapping

Values = Mapping[str, str]
"""By their full names, such as `matrix.os`. All else is unknown."""

_EMBEDDED = re.compile(r"\$\{\{([^{}]*+)\}\}")
_TOKEN = re.compile(r"'[^']*+'|[\w.*-]++|&&|\|\||[=!<>]=|\S")
_MOST_TOKENS = 200
_FALSE = ("", "false", "0", "null")
_STATUS = {"always": "true", "success": "true", "failure": "false", "cancelled": "false"}
_TESTS = {"contains": str.__contains__, "startswith": str.startswith, "endswith": str.endswith}


def filled(text: str, values: Values) -> str:
    """An expression whose value is unknown stays as it is written."""

    def value(found: re.Match[str]) -> str:
        known = _value(found[1], values)
        return found[0] if known is None else known

    return _EMBEDDED.sub(value, text)


def holds(condition: str, values: Values) -> bool | None:
    """None if that cannot be told."""
    return _truth(_value(_EMBEDDED.sub(r"\1", condition), values))


def _value(expression: str, values: Values) -> str | None:
    tokens = _TOKEN.findall(expression)[::-1]
    if len(tokens) > _MOST_TOKENS:
        return None
    value = _Evaluator(tokens, values).either()
    return None if tokens else value


def _truth(value: str | None) -> bool | None:
    return None if value is None else value not in _FALSE


def _flag(truth: bool | None) -> str | None:
    return None if truth is None else str(truth).lower()


class _Evaluator:
    """Takes tokens from the end of the list. None is an unknown value."""

    def __init__(self, tokens: list[str], values: Values) -> None:
        self._tokens, self._values = tokens, values

    def either(self) -> str | None:
        value = self._both()
        while self._takes("||"):
            other = self._both()
            if _truth(value) is False or (value is None and other == "true"):
                value = other
        return value

    def _both(self) -> str | None:
        value = self._comparison()
        while self._takes("&&"):
            other = self._comparison()
            if _truth(value) or (value is None and other == "false"):
                value = other
        return value

    def _comparison(self) -> str | None:
        value = self._atom()
        if sign := self._takes("==", "!=", "<", ">", "<=", ">="):
            other = self._atom()
            if value is None or other is None or sign not in ("==", "!="):
                return None
            return _flag((value.lower() == other.lower()) == (sign == "=="))
        return value

    def _atom(self) -> str | None:
        token = self._tokens.pop() if self._tokens else "?"
        if token == "!":
            truth = _truth(self._atom())
            return _flag(None if truth is None else not truth)
        if token == "(":
            value = self.either()
            return value if self._takes(")") else None
        if self._takes("("):
            return self._call(token.lower())
        if token.startswith("'") or token in ("true", "false") or token.isdigit():
            return token.strip("'")
        return self._values.get(token, self._values.get(f"{token.partition('.')[0]}.*"))

    def _call(self, name: str) -> str | None:
        arguments = []
        while self._tokens and not self._takes(")"):
            arguments.append(self.either())
            self._takes(",")
        match arguments:
            case [str(whole), str(part)] if name in _TESTS:
                return _flag(_TESTS[name](whole.lower(), part.lower()))
        return _STATUS.get(name)

    def _takes(self, *tokens: str) -> str:
        return self._tokens.pop() if self._tokens and self._tokens[-1] in tokens else ""
