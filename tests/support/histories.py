"""Histories with something to learn, and the reflector's view of them."""

from garden_tui.learning import runs

CAUSE = "Totals were off by a cent because each line was rounded before the sum."
RECIPE = "When you add `src/commands/<name>.py`, also update `src/registry.py`."
PAIR = "When you change `db/schema.sql` or `src/models.py`, also update the other."
FIX = "When you change `src/cart.py`, round the total only once."


def add_command(project, name, registered=True, top=""):
    registry = f"{top}src/registry.py"
    old = project.read(registry) if (project.root / registry).exists() else ""
    files = {f"{top}src/commands/{name}.py": f"def run():\n    return {name!r}\n"}
    if registered:
        files[registry] = f"{old}register({name!r})\n"
    return project.commit(f"Add the {name} command", files)


def add_columns(project, names, files=("db/schema.sql", "src/models.py")):
    """One commit for each, which writes its name into all these files."""
    for name in names:
        old = {f: project.read(f) if (project.root / f).exists() else "" for f in files}
        sha = project.commit(f"Add {name}", {f: f"{text}{name}\n" for f, text in old.items()})
    return sha


def columns(number, word="column"):
    return [f"{word}_{n}" for n in range(number)]


def mend(project, cart="src/cart.py", subject="fix(cart): round the total only once"):
    """A fix that gives its cause."""
    old = project.read(cart) if (project.root / cart).exists() else ""
    line = f"total_{old.count('round(')} = round(sum(lines), 2)\n"
    return project.commit(f"{subject}\n\n{CAUSE}\n\nFixes #{project.commits}", {cart: old + line})


def shop(project, top=""):
    """A recipe, a coupled pair, and a fix that was needed three times."""
    cart = f"{top}src/cart.py"
    project.commit("Start", {f"{top}src/registry.py": ""})
    for _ in range(2):
        mend(project, cart)
    for name in ("refund", "invoice", "export", "restock"):
        add_command(project, name, top=top)
    add_columns(project, columns(6), (f"{top}db/schema.sql", f"{top}src/models.py"))
    mend(project, cart)
    return project


def run(project, **options):
    return runs.reflect(project.open(), **options)


def texts(reflection, origin=None):
    return [delta.text for delta in reflection.deltas if origin in (None, delta.origin)]


def why_dropped(reflection, text):
    """The reasons for which candidates that contain `text` were dropped."""
    notes = (note for iteration in reflection.iterations for note in iteration.dropped)
    return " | ".join(note.why for note in notes if text in note.text)
