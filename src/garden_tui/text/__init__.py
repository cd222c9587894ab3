"""Pure text tools: lines, YAML, JSON, merging and wording. Nothing here touches a file."""
