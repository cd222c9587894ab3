"""Made-up projects of any size. Agents are flat, since lazyclaude reads no subfolders."""

import os
import random
import subprocess
from pathlib import Path

_WORDS = "review schema index query cache route token build module release error retry".split()  # noqa: SIM905


def environment(folder: Path) -> dict[str, str]:
    (folder / "home/.claude").mkdir(parents=True, exist_ok=True)
    terminal = {"TERM": "xterm-256color", "COLORTERM": "truecolor", "LANG": "C.UTF-8"}
    return {"PATH": os.environ["PATH"], "HOME": str(folder / "home"), **terminal}


def agent(number: int, mark: str = "Mark") -> str:
    """About the size of a public one. Both programs show its mark when it is selected."""
    chance = random.Random(number)
    description = " ".join(chance.choices(_WORDS, k=30))
    body = "\n".join(f"- {' '.join(chance.choices(_WORDS, k=9))}" for _ in range(80))
    keys = f"name: agent-{number:04}\ndescription: {description}\ntools: Read, Grep\nmodel: sonnet"
    return f"---\n{keys}\n---\n{mark}{number:04}\n\n{body}\n"


def project(
    root: Path, agents: int = 0, entries: int = 0, commits: int = 1, skills: int = 0
) -> Path:
    chance, folder = random.Random(1), root / ".claude/agents"
    (folder / "experts/big").mkdir(parents=True)
    for number in range(agents):
        (folder / f"agent-{number:04}.md").write_text(agent(number))
    for number in range(skills):
        (skill := root / f".claude/skills/skill-{number:04}").mkdir(parents=True)
        (skill / "SKILL.md").write_text(agent(number).replace("name: agent", "name: skill"))
    items = (
        f"  - practice: Entry{n:04} {' '.join(chance.choices(_WORDS, k=9))}\n"
        f"    evidence: seen in review\n    timestamp: 2026-01-01\n"
        for n in range(entries)
    )
    (folder / "experts/big/expertise.yaml").write_text("best_practices:\n" + "".join(items))
    subprocess.run(["git", "init", "-q", "-b", "main"], cwd=root, check=True)
    stream = "".join(_commit(number, chance) for number in range(commits))
    subprocess.run(["git", "fast-import", "--quiet"], cwd=root, input=stream.encode(), check=True)
    return root


def _commit(number: int, chance: random.Random) -> str:
    """One to four files; the first two of each folder tend to change together."""
    area = chance.randrange(40)
    files = {0, 1} if chance.random() < 0.2 else set(chance.choices(range(30), k=3))
    message = f"{chance.choice(['fix', 'feat', 'chore'])}: {' '.join(chance.choices(_WORDS, k=5))}"
    text = f"value = {number}\n"
    head = (
        f"commit refs/heads/main\ncommitter A <a@example.com> {1_600_000_000 + number * 999} +0000"
    )
    changes = (f"M 100644 inline src/a{area}/f{n}.py\ndata {len(text)}\n{text}\n" for n in files)
    return f"{head}\ndata {len(message)}\n{message}\n{''.join(changes)}"
