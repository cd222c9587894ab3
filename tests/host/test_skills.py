"""Skills and commands, against what the real Claude Code lists."""

import json
import re
from pathlib import Path

import pytest
from support.project import Repository, write_files

from garden_tui.host.skills import parts

CASES = json.loads((Path(__file__).parents[1] / "recorded/context.json").read_text("utf-8"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_the_listing_matches_the_host(case, tmp_path, monkeypatch):
    def fill(text):
        return text.replace("${ROOT}", tmp_path.as_posix())

    project, sizes = Repository(tmp_path / "project"), case.get("pad", {})
    for name, text in case["files"].items():
        write_files(tmp_path, {name: fill(text).encode().ljust(sizes.get(name, 0), b"x")})
    for name, target in case["symlinks"].items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).symlink_to(fill(target))
    for name, value in case["env"].items():
        monkeypatch.setenv(name, fill(value))
    (tmp_path / case["cwd"]).mkdir(parents=True, exist_ok=True)

    found = parts.find(project.open(tmp_path / case["cwd"]))

    listed = [
        (part.name, re.sub(rf"^- {re.escape(part.name)}( \(\S+\))?:?", "", part.sent).strip())
        for part in found
        if part.loads == "start"
    ]
    assert sorted(listed) == sorted(case["expected"]["skills"].items())
