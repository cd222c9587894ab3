"""The hook: Claude Code starts it around each command and edit, and at the end of a turn.

It runs nothing. It must start nearly as fast as Python does, so these modules import neither
`typing`, `dataclasses` nor `pathlib`, and read the checks from a book that was compiled earlier.
"""
