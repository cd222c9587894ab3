"""The sample project's commits. They hold habits and mistakes for the miners to find."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count

from garden_tui.demo import garden

_RESOURCES = ("books", "authors", "carts", "orders", "reviews", "coupons", "wishlists", "refunds")
_COLUMNS = "isbn_code born_on expires_at total_cents star_count valid_until is_shared paid_on"
_PAGES = ("search", "checkout", "account", "basket")


@dataclass(frozen=True)
class Scene:
    message: str
    appends: dict[str, str] = field(default_factory=dict)
    moves: dict[str, str] = field(default_factory=dict)
    rewrites: dict[str, str] = field(default_factory=dict)


def scenes() -> Iterator[Scene]:
    yield Scene("chore: start the bookshop", _SKELETON)
    requests = count(11)
    for number, (name, column) in enumerate(zip(_RESOURCES, _COLUMNS.split(), strict=True)):
        page = _PAGES[number % len(_PAGES)]
        yield Scene(
            f"feat(api): serve {name} (#{next(requests)})",
            {
                f"api/routes/{name}.py": f'def list_{name}(db):\n    return db.all("{name}")\n',
                "api/app.py": f'mount("/{name}", "api.routes.{name}")\n',
            },
        )
        yield Scene(
            f"feat(db): add {name}.{column} (#{next(requests)})",
            {
                "db/schema.sql": f"ALTER TABLE {name} ADD COLUMN {column} TEXT;\n",
                "db/seed.py": f'fill("{name}", "{column}")\n',
            },
        )
        yield Scene(
            f"feat(web): show {name} on the {page} page", {f"web/{page}.js": f'show("{name}");\n'}
        )
        yield Scene(
            f"test: cover {name}",
            {f"tests/test_{name}.py": f"def test_{name}(shop):\n    assert shop.get('/{name}')\n"},
        )
        yield from _INCIDENTS.get(number, ())


def _rounding(amount: str) -> Scene:
    cause = "were off by a cent because floats cannot hold amounts such as 0.10 exactly"
    code = f"\n\ndef {amount}_cents({amount}):\n    return round({amount} * 100)\n"
    message = f"fix(db): store prices as whole cents\n\n{amount.title()}s {cause}."
    return Scene(message, {"db/money.py": code})


_MAKEFILE = "{}:\n\tpython -m db.seed\n"
_SKELETON = {
    "Makefile": _MAKEFILE.format("seed"),
    "README.md": "# Bookshop\n\nA small shop, made up for the garden-tui demo.\n",
    "pyproject.toml": '[project]\nname = "bookshop"\nversion = "1.0"\ndependencies = ["flask"]\n'
    "\n[tool.git-cliff.git]\nconventional_commits = true\n",
    "api/app.py": "from api.server import mount\n\n",
    "api/server.py": "ROUTES = {}\n\n\ndef mount(path, module):\n    ROUTES[path] = module\n",
    "api/auth.py": "def current_user(request):\n    return request.session.get('user')\n",
    "db/schema.sql": "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT);\n",
    "db/seed.py": "from db.connect import fill\n\n",
    "db/connect.py": "def fill(table, column):\n    print('filling', table, column)\n",
    "db/money.py": "def total(prices):\n    return sum(prices)\n",
}
_INCIDENTS = {
    0: [_rounding("discount")],
    1: [_rounding("refund"), Scene("docs: add the agents and their experts", garden.PROJECT)],
    2: [Scene("build: rename the seed target", rewrites={"Makefile": _MAKEFILE.format("db-seed")})],
    3: [Scene("wip", {"web/search.js": "// later: sort by relevance\n"})],
    4: [_rounding("total")],
    5: [Scene("refactor(api): sessions get a module", moves={"api/auth.py": "api/sessions.py"})],
    6: [Scene("fix(web): keep the basket on reload", {"web/basket.js": "restoreBasket();\n"})],
}
