"""The miners. A new one is a file in this folder, and a row here."""

from garden_tui.learning.miners import cochange, conventions, fixes, migrations, recipes
from garden_tui.learning.tree.gates import miner as gates
from garden_tui.learning.tree.generated import lessons as generated
from garden_tui.learning.tree.siblings import lessons as siblings

PREDICTORS = (recipes.MINER, cochange.MINER)
"""Those whose rules a commit's list of files keeps or breaks, which the backtest scores."""
MINERS = (
    *PREDICTORS,
    gates.MINER,
    generated.MINER,
    siblings.MINER,
    migrations.MINER,
    fixes.FIXES,
    fixes.REVERTS,
    conventions.MINER,
)
