"""Where a request goes: its pattern of work, and its expert."""
