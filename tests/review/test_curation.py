"""A person adds, rewords, retires, merges, moves and resolves entries."""

import json

import pytest
from support.experts import COMMAND, EMBEDDED, EXPERT, SAVED_AS, TEMPLATE, accept, entries, entry_id
from support.project import snapshot
from support.team import Teammate, record

RULES = """\
# Shop

## Style

- Use tabs in templates <!-- ask Ann -->
- Prefer small modules
  - even in `scripts/`
<!-- learned 2025-04-04; commit abc1234 -->

## Known issues

- The importer drops the last row

## Safety

- Never print a card number
"""
FILES = {EXPERT: TEMPLATE, COMMAND: EMBEDDED, "CLAUDE.md": RULES}


@pytest.fixture
def shop(project):
    project.commit("Start", FILES)
    return project


@pytest.fixture
def embedded(shop):
    return next(e["domain"] for e in shop.json("experts", "list") if e["kind"] == "embedded")


def act(project, verb, domain, words, *rest, **options):
    return project.run("entries", verb, domain, entry_id(project, words, domain), *rest, **options)


def found(project, words, domain):
    return [entry for entry in entries(project, domain) if words in entry["text"]]


def teammates_guard(project):
    base = project.git("rev-parse", "HEAD").strip()
    project.commit("Tidy up")
    return Teammate(project).json("guard", base)


@pytest.mark.parametrize("saved", SAVED_AS.values(), ids=SAVED_AS)
def test_rewording_changes_those_words_and_no_other_byte(project, saved):
    project.commit("Start", {name: saved(text) for name, text in FILES.items()})
    embedded = next(e["domain"] for e in project.json("experts", "list") if e["kind"] == "embedded")
    for domain, name, old, new in (
        ("db", EXPERT, "Always bind query parameters", "Quote nothing yourself"),
        (embedded, COMMAND, "Always bind query parameters", "Quote nothing yourself"),
        ("CLAUDE.md", "CLAUDE.md", "Use tabs in templates", "Indent with two spaces"),
    ):
        act(project, "reword", domain, old, new)
        assert (project.root / name).read_bytes() == saved(FILES[name].replace(old, new)).encode()
    assert teammates_guard(project) == []


def test_rewording_keeps_a_hidden_stamp_and_a_nested_list(shop):
    act(shop, "reword", "CLAUDE.md", "Prefer small", "Prefer tiny modules\n  - even in `scripts/`")
    assert shop.read("CLAUDE.md") == RULES.replace("small", "tiny")


def test_one_field_is_reworded(shop):
    act(shop, "reword", "db", "db/pool.py", "Keeps connections", "--field", "purpose")
    assert shop.read(EXPERT) == TEMPLATE.replace("Connections", "Keeps connections")


@pytest.mark.parametrize("kinds", [(a, b) for a in range(3) for b in range(3)])
def test_a_moved_entry_keeps_its_date_in_any_format(project, kinds):
    texts = {**FILES, COMMAND: EMBEDDED.replace("Always bind query", "Always check form")}
    project.commit("Start", texts)
    embedded = next(e["domain"] for e in project.json("experts", "list") if e["kind"] == "embedded")
    homes = [("db", "Always bind"), (embedded, "Always check"), ("CLAUDE.md", "Prefer small")]
    (source, words), (target, _) = (homes[kind] for kind in kinds)
    (old,), before = found(project, words, source), snapshot(project.root / ".claude")

    act(project, "move", source, words, "--to", target, "--section", "Habits")
    (new,) = found(project, words, target)
    assert (new["section"].lower(), new["date"]) == ("habits", old["date"])
    assert any(source in new["text"] for source in ("the audit", "abc1234"))
    assert source == target or not found(project, words, source)
    assert teammates_guard(project) == []
    project.run("undo")
    assert snapshot(project.root / ".claude") == before and project.read("CLAUDE.md") == RULES


def test_between_yaml_sections_the_lines_move_as_they_are(shop):
    act(shop, "move", "db", "Always bind", "--section", "known_issues")
    assert shop.read(EXPERT).endswith(
        "  - practice: Always bind query parameters  # not negotiable\n"
        "    evidence: the audit\n    timestamp: 2025-02-02\n"
    )


def test_an_undated_entry_gains_no_date_by_moving(shop):
    act(shop, "move", "CLAUDE.md", "The importer", "--to", "db")
    (moved,) = found(shop, "The importer", "db")
    assert (moved["section"], moved["date"]) == ("known_issues", None)
    assert teammates_guard(shop) == []


def test_a_lesson_keeps_its_check_and_its_record(shop):
    check = {"kind": "never-run", "command": "make nuke"}
    item = accept(shop, "Never run `make nuke` here", domain="CLAUDE.md", check=check)
    shop.commit("Learn")
    act(shop, "reword", "CLAUDE.md", "Never run", "Wiping the data is for operators only")
    act(shop, "move", "CLAUDE.md", "Wiping", "--to", "db")

    (rule,) = (rule for rule in shop.json("rules", "list") if rule["check"])
    assert (rule["file"], rule["line"]) == (EXPERT, found(shop, "Wiping", "db")[0]["line"])
    (lesson,) = map(json.loads, record(shop, "lessons").values())
    assert lesson["text"].startswith("Wiping") and not lesson.get("retired")
    assert shop.json("queue", "show", item["id"])["status"] == "accepted"

    act(shop, "retire", "db", "Wiping", "--reason", "the target is gone")
    assert record(shop, "checks") == {}
    assert teammates_guard(shop) == []


def test_steps_that_add_up_to_a_removal_pass_a_teammates_guard(shop):
    act(shop, "move", "db", "Vacuum", "--to", "CLAUDE.md")
    act(shop, "retire", "CLAUDE.md", "Vacuum", "--reason", "we left SQLite")
    assert any("we left SQLite" in text for text in record(shop, "revisions").values())
    assert teammates_guard(shop) == []


def test_of_merged_twins_the_one_named_first_stays(project):
    project.commit(
        "Start", {"CLAUDE.md": "- Be brief (2025-01-01; a)\n- Be brief (2025-02-02; b)\n"}
    )
    first, second = (entry["id"] for entry in entries(project, "CLAUDE.md"))
    project.run("entries", "merge", "CLAUDE.md", second, first, "--text", "Write little")
    assert project.read("CLAUDE.md") == "- Write little (2025-02-02; b; 2025-01-01, a)\n"
    assert teammates_guard(project) == []


def test_resolving_says_when_and_how_once(shop):
    today = shop.open().today()
    act(shop, "resolve", "db", "Vacuum", "--reason", "runs at night")
    act(shop, "resolve", "CLAUDE.md", "importer", "--reason", "fixed in #12")
    resolved = TEMPLATE.replace("status: open", f"status: resolved ({today})")
    assert shop.read(EXPERT) == resolved + "    resolution: runs at night\n"
    assert f"- Resolved ({today}, fixed in #12): The importer drops" in shop.read("CLAUDE.md")
    for domain, words in (("db", "Vacuum"), ("CLAUDE.md", "importer"), ("db", "Always bind")):
        refusal = act(shop, "resolve", domain, words, "--reason", "x", status=1).stderr
        assert ("no known issue" if words == "Always bind" else "resolved already") in refusal
    assert teammates_guard(shop) == []


def test_an_entry_is_added_to_each_kind_and_to_a_new_rule(shop, embedded):
    for domain in ("db", embedded, "CLAUDE.md", "rules/sql.md"):
        shop.run("entries", "add", domain, "Index each foreign key", "--reason", "joins crawl")
    for expert in shop.json("experts", "list"):
        (entry,) = found(shop, "Index each", expert["domain"])
        assert entry["date"] == str(shop.open().today()) and "joins crawl" in entry["text"]
    assert teammates_guard(shop) == []


@pytest.mark.parametrize(
    ("verb", "domain", "words", "rest", "cause"),
    [
        ("reword", "db", "Never drop", ["Drop away"], "protected"),
        ("retire", "CLAUDE.md", "card number", ["--reason", "old"], "protected"),
        ("move", "CLAUDE.md", "card number", ["--section", "Style"], "protected"),
        ("move", "db", "Vacuum", ["--section", "safety_protocols"], "protected"),
        ("move", "db", "Vacuum", ["--to", "CLAUDE.md", "--section", "Safety"], "protected"),
        ("move", "db", "Vacuum", ["--to", "dbb"], "no expert or instruction file is named"),
        ("move", "db", "Vacuum", ["--section", "known_issues"], "already"),
        ("retire", "db", "Vacuum", ["--reason", " "], "say why"),
        ("merge", "db", "Vacuum", [], "at least two"),
        ("reword", "db", "Vacuum", [" "], "empty"),
        ("reword", "db", "Vacuum", ["x", "--field", "colour"], "no text under `colour`"),
        ("reword", "CLAUDE.md", "importer", ["One\n- Two"], "left unchanged"),
        ("reword", "CLAUDE.md", "importer", ["One\n\n## Two"], "left unchanged"),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(shop, verb, domain, words, rest, cause):
    assert cause in act(shop, verb, domain, words, *rest, status=1).stderr
    assert shop.git("status", "--porcelain") == ""


def test_a_tables_rows_can_change_but_not_its_head(project):
    project.commit("Start", {"CLAUDE.md": "| Job | Run |\n| --- | --- |\n| lint | ruff |\n"})
    assert "head" in act(project, "retire", "CLAUDE.md", "Job", "--reason", "x", status=1).stderr
    assert "row" in act(project, "reword", "CLAUDE.md", "lint", "prose", status=1).stderr
    act(project, "reword", "CLAUDE.md", "lint", "| lint | mypy |")
    assert project.read("CLAUDE.md").endswith("| --- |\n| lint | mypy |\n")


def test_a_heading_may_hold_a_dot_or_a_slash(project):
    project.commit("Start", {"CLAUDE.md": "## CI/CD\n\n**Fast:**\n- Cache wheels\n"})
    project.run("entries", "add", "CLAUDE.md", "Shard the tests", "--section", "CI/CD/Fast")
    project.run("entries", "add", "CLAUDE.md", "Pin the runtime", "--section", "Node.js")
    assert [e["section"] for e in entries(project, "CLAUDE.md")] == ["CI/CD", "CI/CD", "Node.js"]


def test_a_dry_run_shows_the_diff_only(shop):
    shown = act(shop, "retire", "db", "Vacuum", "--reason", "gone", "--dry-run").stdout
    assert "-  - issue: Vacuum locks the file" in shown and shop.git("status", "--porcelain") == ""


@pytest.mark.parametrize(
    ("section", "above"),
    [("Web/Testing", "- Use jest"), ("CI/CD", "## CI/CD\n"), ("## Tips", "\n## Tips\n")],
)
def test_a_heading_can_be_named_as_people_type_it(project, section, above):
    text = "## Api\n\n### Testing\n\n- Use pytest\n\n## Web\n\n### Testing\n\n- Use jest\n"
    project.commit("Start", {"CLAUDE.md": text})
    add = ("entries", "add", "CLAUDE.md", "Be brief", "--section")
    assert "Api/Testing or Web/Testing" in project.run(*add, "Testing", status=1).stderr
    project.run(*add, section)
    assert f"{above}\n- Be brief" in project.read("CLAUDE.md")


def test_an_option_in_another_case_is_another_lesson(project):
    project.commit("Start", {"CLAUDE.md": "- Use git branch -d\n"})
    project.run("entries", "add", "CLAUDE.md", "use git branch -d.", status=1)
    project.run("entries", "add", "CLAUDE.md", "Use git branch -D")


def test_an_entry_costs_the_same_whatever_the_line_ends(project):
    said, text = set(), "".join(f"- Rule {n}\n" for n in range(40))
    for end in ("\n", "\r\n"):
        project.write({"CLAUDE.md": text.replace("\n", end)})
        output = project.run("entries", "add", "CLAUDE.md", "Use pnpm").output
        said.add(output.partition("It costs")[2].partition("\n")[0])
    assert said == {" about 6 tokens each time."}


def test_an_import_moves_only_where_it_still_loads(project):
    project.commit("Start", {"CLAUDE.md": "## A\n\n- See @docs/x.md for more\n", "docs/x.md": "X"})
    said = act(project, "move", "CLAUDE.md", "See", "--to", "rules/db.md", status=1).stderr
    assert "@docs/x.md would not be imported" in said
    act(project, "move", "CLAUDE.md", "See", "--section", "B")
    assert "## B\n\n- See @docs/x.md for more" in project.read("CLAUDE.md")


def test_one_new_line_leaves_the_items_under_it(shop):
    act(shop, "reword", "CLAUDE.md", "small modules", "Keep modules short")
    assert shop.read("CLAUDE.md") == RULES.replace("Prefer small modules", "Keep modules short")


@pytest.mark.parametrize("status", ["open, waiting on ticket 991", "resolved, then reopened"])
def test_resolving_keeps_what_the_status_said(project, status):
    project.commit("Start", {EXPERT: f"known_issues:\n  - issue: Slow\n    status: {status}\n"})
    act(project, "resolve", "db", "Slow", "--reason", "an index")
    assert f"earlier_status: {status}" in project.read(EXPERT).replace('"', "")
    again = act(project, "resolve", "db", "Slow", "--reason", "twice", status=1)
    assert "is resolved already" in again.stderr
