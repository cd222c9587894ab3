"""Package data: the plugin marketplace, and what generated agents are made from."""

from pathlib import Path
from string import Template

MARKETPLACE = Path(__file__).with_name("marketplace")
PATTERNS = Path(__file__).with_name("patterns.toml")
MARKETPLACE_NAME = "garden-tui"
CORE, LIBRARY, EVERYTHING = "garden", "garden-library", "garden-all"


def fill(template: str, **values: str) -> str:
    """`templates/<template>.md` with each `$name` replaced. The values are not looked into."""
    text = (Path(__file__).with_name("templates") / f"{template}.md").read_text("utf-8")
    return Template(text).substitute(values)
