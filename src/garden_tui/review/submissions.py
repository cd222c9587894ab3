"""Proposals from outside, such as an improve agent's: their schema, and their evidence checked."""

_MAX_TEXT = 10_000
_MAX_PROPOSALS = 200
_RESERVED = ("paths", "check")
_OF_AN_ITEM = (
    *("id", "origin", "files", "support", "counter_evidence", "more"),
    *("notes", "diff", "status", "record", "contradictions"),
)
