"""Patterns for lines of source code that hold in most languages."""

import re

COMMENT = re.compile(r"\s*(//|#|/?\*|--|;|<!--)")
IMPORT = re.compile(r"^\s*(import|from|use|require|#include)\b|\brequire\(|\buses: ")
DEFINES = (
    r"\b(?:def|func|fn|function\*?|class|struct|enum|type|interface|trait|const|let|var)"
    r"\s+(?:\([^)\n]{0,200}\)\s*|self\.|mut )?"
)
"""What stands before a name where it is defined."""
