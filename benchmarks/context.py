"""Our characters against the real Claude Code's first request, for any clones.

    context.py CLONE... [--marketplace FOLDER]... [--plugins N]

Each clone is copied, and given a scratch home with the seed's plugins and the first N of each
marketplace. Hooks and servers are taken out of the copies before Claude Code sees them. It runs
sealed off, as in the tests, from `$GARDEN_TEST_CLAUDE` or the PATH. Status 1: a kind is off by 5%.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.first_request import first_request, texts_at_start
from support.host import Host
from support.project import write_files

from garden_tui.host.garden import load_garden
from garden_tui.host.transcripts.sessions import folder_name
from garden_tui.project import Project

KINDS = ("instructions", "memory", "skill", "agent")
TOLERANCE = 0.05
# All other settings go, since several of them name a program or a marketplace to fetch.
KEPT_SETTINGS = re.compile("permissions|claudeMdExcludes|skill.*|outputStyle|autoMemoryEnabled")
RUNNING_KEYS = ("hooks", "mcpServers", "lspServers", "monitors", "experimental")
RUNNING_FILES = (".mcp.json", ".lsp.json", "hooks.json", "monitors.json")
RUNNING_FRONTMATTER = re.compile(rb"(?m)^(?:hooks|mcpServers):.*\n(?:(?:[ \t]|- ).*\n|\r?\n)*")


def disarm(folder):
    for path in [path for path in folder.rglob("*") if ".git" not in path.parts and path.is_file()]:
        is_settings = re.fullmatch(r"settings(\.local)?\.json", path.name)
        if path.name in RUNNING_FILES:
            path.unlink()
        elif is_settings and path.parent.name == ".claude":
            values = json.loads(path.read_bytes())
            replace(
                path, json.dumps({k: values[k] for k in filter(KEPT_SETTINGS.fullmatch, values)})
            )
        elif path.suffix == ".json" and path.parent.name == ".claude-plugin":
            replace(path, json.dumps(json.loads(path.read_bytes(), object_hook=without_programs)))
        elif path.suffix == ".md" and (data := path.read_bytes()).startswith(b"---"):
            head, mark, body = data.partition(b"\n---")
            if (kept := RUNNING_FRONTMATTER.sub(b"", head + b"\n")[:-1]) != head:
                replace(path, kept + mark + body)


def without_programs(values):
    return {key: value for key, value in values.items() if key not in RUNNING_KEYS}


def replace(path, content):
    path.unlink()  # a link may lead out of the copy
    write_files(path.parent, {path.name: content})


def install(home, marketplaces, count):
    known, enabled = {}, {}
    for folder in marketplaces:
        catalogue = json.loads((folder / ".claude-plugin/marketplace.json").read_bytes())
        known[catalogue["name"]] = {
            "source": {"source": "directory", "path": str(folder)},
            "installLocation": str(folder),
            "lastUpdated": "2026-01-01T00:00:00.000Z",
        }
        local = [entry for entry in catalogue["plugins"] if isinstance(entry["source"], str)]
        enabled |= {f"{entry['name']}@{catalogue['name']}": True for entry in local[:count]}
    files = {"plugins/known_marketplaces.json": known, "settings.json": {"enabledPlugins": enabled}}
    write_files(home / ".claude", {name: json.dumps(value) for name, value in files.items()})


def compare(clone, scratch, marketplaces, count):
    """Prints a row for each kind, and returns the largest error."""
    home, root = scratch / "home", scratch / clone.name
    use_home(home)
    subprocess.run(["git", "clone", "--quiet", "--shared", "--", clone, root], check=True)
    disarm(root)
    install(home, marketplaces, count)
    # No clone has a memory, which is personal. Its README stands in, as text that people wrote.
    memory = f".claude/projects/{folder_name(root)}/memory/MEMORY.md"
    write_files(home, {memory: (root / "README.md").read_bytes()})

    ours = texts_at_start(load_garden(Project.open(root)).parts)
    request = first_request(Host(home), root)

    errors = []
    for kind in KINDS:
        real = request.texts[kind]
        counted, sent = (sum(map(len, texts.values())) for texts in (ours[kind], real))
        errors.append(abs(counted - sent) / max(sent, 1))
        same = sum(ours[kind].get(name) == text for name, text in real.items())
        cells = (f"{same} of {len(real)}", f"{counted:,}", f"{sent:,}", f"{errors[-1]:.1%}")
        print("", clone.name, kind, *cells, f"{request.wrapped[kind]:,} |", sep=" | ")
    return max(errors)


def use_home(home):
    home.mkdir(parents=True)
    for name in [name for name in os.environ if name.startswith(("XDG_", "CLAUDE"))]:
        del os.environ[name]
    os.environ["HOME"] = str(home)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("clones", nargs="+", type=lambda name: Path(name).resolve())
    parser.add_argument("--marketplace", action="append", type=Path, default=[])
    parser.add_argument("--plugins", type=int, default=10)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name).resolve()
        use_home(scratch / "home")
        markets = [scratch / f"market{number}" for number in range(len(options.marketplace) + 1)]
        export = [sys.executable, "-m", "garden_tui", "seed", "export", markets[0]]
        subprocess.run(export, cwd=scratch, check=True, capture_output=True)
        for source, copy in zip(options.marketplace, markets[1:], strict=True):
            shutil.copytree(source, copy)
        for market in markets:
            disarm(market)
        print(" | clone | kind | same text | ours | sent | error | with wrapping |")
        errors = [
            compare(clone, scratch / str(number), markets, options.plugins)
            for number, clone in enumerate(options.clones)
        ]
    return int(max(errors) > TOLERANCE)


if __name__ == "__main__":
    sys.exit(main())
