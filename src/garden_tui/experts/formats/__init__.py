"""Reading YAML and Markdown experts into entries, and splicing entries into them."""
