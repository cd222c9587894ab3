"""The miners. A new one is a file in this folder, and a row here."""

from garden_tui.learning.miners import cochange, recipes

MINERS = (recipes.MINER, cochange.MINER)
