"""A real git repository in a temporary folder, and the ways a test can use it."""

import json
import os
import subprocess
from pathlib import Path

from click.testing import CliRunner

FIRST_COMMIT_TIME = 1_767_268_800  # 2026-01-01, at noon


def write_files(folder, files):
    """Write each text or bytes exactly as given; None deletes."""
    for name, content in files.items():
        path = folder / name
        if content is None:
            path.unlink()
            continue
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())


def agent_text(name, description=None, body="Do one job well.", **keys):
    lines = [f"name: {name}", f"description: {description or f'Does {name}'}"]
    lines += [f"{key}: {value}" for key, value in keys.items()]
    return "---\n" + "\n".join(lines) + f"\n---\n{body}\n"


def snapshot(*folders):
    """Every file's bytes and every folder's name, outside `.git`."""
    return {
        path: path.read_bytes() if path.is_file() else None
        for folder in folders
        for path in folder.rglob("*")
        if ".git" not in path.relative_to(folder).parts
    }


class Repository:
    def __init__(self, root: Path, git=True):
        self.root, self.commits = root, 0
        root.mkdir(parents=True, exist_ok=True)
        if git:
            self.git("init", "-q", "-b", "main")

    def git(self, *arguments, **environment):
        done = subprocess.run(
            ["git", *arguments],
            cwd=self.root,
            env={**os.environ, **environment},
            capture_output=True,
            encoding="utf-8",
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def write(self, files):
        write_files(self.root, files)

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def commit(self, message, files=None, **environment):
        """Commit everything, a day after the last commit. Returns the sha."""
        self.write(files or {})
        when = f"{FIRST_COMMIT_TIME + self.commits * 86_400} +0000"
        self.commits += 1
        self.git("add", "-A")
        dates = {"GIT_AUTHOR_DATE": when, "GIT_COMMITTER_DATE": when}
        self.git("commit", "-q", "--allow-empty", "-m", message, **dates | environment)
        return self.git("rev-parse", "HEAD")

    def touch(self, message, *names):
        """Commit one more line in each of these files."""
        old = {n: self.read(n) if (self.root / n).exists() else "" for n in names}
        return self.commit(message, {n: f"{old[n]}{n} {self.commits}\n" for n in names})

    def open(self, folder=".", readonly=False):
        from garden_tui import project

        return project.Project.open(self.root / folder, readonly)

    def run(self, *arguments, status=0, stdin=None, folder="."):
        """Run a command, and check its exit status."""
        from garden_tui.cli import main

        words = ["-C", str(self.root / folder), *map(str, arguments)]
        result = CliRunner().invoke(main, words, input=stdin, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options).stdout)
