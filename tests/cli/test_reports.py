"""Findings by cause, as annotations, and as SARIF."""

import json
import os
from pathlib import Path

import jsonschema
import pytest
from support.project import agent_text

from garden_tui.cli import reports
from garden_tui.findings import Finding

SCHEMA = os.environ.get("GARDEN_TEST_SARIF_SCHEMA")


@pytest.fixture
def shop(project, home):
    agents = {
        f".claude/agents/é {n}.md": agent_text(f"a{n}", body="Run `npm run lint`.")
        for n in range(9)
    }
    agents["CLAUDE.md"] = "- Run `npm run lint` on `src/app.py`\n"
    code = {"src/app.py": "a\n", "src/db.py": "b\n"}
    project.commit("Start", {**agents, **code, "package.json": '{"scripts": {"lint": "x"}}'})
    project.commit("Drop lint", {"package.json": '{"scripts": {"test": "y"}}'})
    project.commit("Drop the app", {"src/app.py": None})
    project.write({home / ".claude/agents/mine.md": "\n" + agent_text("mine")})
    return project


def test_many_lines_of_one_cause_read_as_one(shop):
    text = shop.run("doctor", status=1).output
    assert text.count("[stale-command]") == 1
    assert "9 more lines in 9 files" in text
    assert len(shop.run("doctor", "--every-line", status=1).output.splitlines()) == 11


def test_the_faults_of_one_line_keep_their_codes_and_are_dismissed_apart(shop):
    def on_the_line():
        (finding,) = (f for f in shop.json("doctor", status=1) if f["file"] == "CLAUDE.md")
        return {part["code"]: part for part in finding["parts"]}

    parts = on_the_line()
    assert parts["stale-path"]["subject"] == "src/app.py"
    assert parts["stale-path"]["commit"] == shop.git("rev-parse", "HEAD")
    shop.run("dismiss", parts["stale-command"]["id"])
    assert list(on_the_line()) == ["stale-path"]


def test_no_name_or_message_breaks_out_of_its_annotation(project):
    finding = Finding("note", "dead-link", project.root / "a,b::c%.md", 3, "100%\r\n::error::x")
    assert reports.annotation(project.open().places, finding) == (
        "::notice file=a%2Cb%3A%3Ac%25.md,line=3,title=dead-link::100%25%0D%0A::error::x"
    )


def test_a_file_outside_the_project_is_named_in_the_message(shop):
    first, second, *_ = shop.run("doctor", "--format", "github", status=1).stdout.splitlines()
    assert first.startswith("::error title=not-loaded::~/.claude/agents/mine.md")
    assert second.startswith("::warning file=.claude/agents/é 0.md,line=5,title=stale-command::")
    shop.run("doctor", "--format", "github", "--json", status=2)


def test_sarif_has_a_result_for_each_fault(shop):
    (run,) = json.loads(shop.run("doctor", "--format", "sarif", status=1).stdout)["runs"]
    assert (
        len({result["partialFingerprints"]["gardenFinding/v1"] for result in run["results"]}) == 12
    )
    place = run["results"][1]["locations"][0]["physicalLocation"]
    assert place["artifactLocation"]["uri"] == ".claude/agents/%C3%A9%200.md"
    assert place["region"] == {"startLine": 5}


@pytest.mark.skipif(not SCHEMA, reason="GARDEN_TEST_SARIF_SCHEMA is not set")
@pytest.mark.parametrize(("options", "status"), [((), 1), (("--since", "HEAD"), 0)])
def test_sarif_fits_its_schema(shop, options, status):
    log = json.loads(shop.run("doctor", "--format", "sarif", *options, status=status).stdout)
    jsonschema.validate(log, json.loads(Path(SCHEMA).read_bytes()))
