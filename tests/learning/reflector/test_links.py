"""The two miners whose rules link files: recipes and co-change."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.histories import (
    PAIR,
    RECIPE,
    add_columns,
    add_command,
    columns,
    run,
    shop,
    texts,
    why_dropped,
)

from garden_tui.git.cochange import Traces, in_last_names
from garden_tui.git.commits import Commit, FileChange
from garden_tui.git.kinds import is_ordinary
from garden_tui.git.rules import Rule, Tally, tally


def test_a_recipe_shows_its_counter_example(project):
    project.commit("Start", {"src/registry.py": ""})
    forgetful = add_command(project, "forgotten", registered=False)
    for name in columns(6, "command"):
        add_command(project, name)
    (recipe,) = run(project).deltas
    assert (recipe.text, recipe.support) == (RECIPE, "held in 6 of 7 commits")
    assert [evidence.commit for evidence in recipe.counter] == [forgetful]


def test_a_recipe_falls_when_its_registry_no_longer_lists_the_files(project):
    shop(project).commit("Discover commands", {"src/registry.py": "load_all()\n"})
    assert "does not list these files today" in why_dropped(run(project), RECIPE)


def test_recipes_of_sibling_folders_become_one(project):
    project.commit("Start", {"all.go": ""})
    for name in columns(8, "check"):
        new = f"checks/{'fast' if int(name[-1]) % 2 else 'slow'}/{name}.go"
        project.commit(name, {new: name, "all.go": project.read("all.go") + f"add({name})\n"})
    assert texts(run(project)) == ["When you add `checks/<path>.go`, also update `all.go`."]


def add_parts(project, new, entries):
    """Five new files, each with a line in every one of these targets."""
    project.commit("Start", dict.fromkeys(entries, ""))
    for name in ("alpha", "beta", "gamma", "delta", "omega"):
        lines = {f: f"{project.read(f)}{e.replace('@', name)}\n" for f, e in entries.items()}
        project.commit(f"Add {name}", {new.replace("@", name): name, **lines})


@pytest.mark.parametrize(
    ("new", "target", "entry"),
    [
        ("agents/@.go", "cmd/setup.go", 'case "@":'),
        ("lib/@.py", "main.py", "def instrument_@(self):"),
        ("docs/@.md", "mkdocs.yml", "- The @ page: @.md"),
        ("docs/@.rst", "docs/index.rst", "@"),
        ("src/kit/@/index.ts", "package.json", '"./@": "./dist/kit/@/index.js"'),
    ],
)
def test_a_target_that_lists_its_siblings_makes_a_recipe(project, new, target, entry):
    add_parts(project, new, {target: entry})
    (recipe,) = run(project).deltas
    quote = recipe.why.split("`")[1]
    assert f"also update `{target}`" in recipe.text and quote in project.read(target)


@pytest.mark.parametrize(
    ("new", "target", "entry"),
    [
        ("lib/@.py", "main.py", "from lib import @"),
        ("ui/@.ts", "app.ts", "export * from './ui/@'"),
        ("lib/@.py", "main.py", "# see @"),
        ("src/cli/@.rs", "src/cli/mod.rs", "Self::@(command) => command.run(),"),
        ("lib/@.py", "tests/test_lib.py", "def test_@():"),
        ("crates/@/Cargo.toml", "Cargo.toml", '"crates/@",'),
        ("lib/@.py", "pyproject.toml", '"@",'),
        ("docs/@.md", "src/kinds.py", 'kind("@")'),
        ("examples/@.py", "run.py", 'show("@")'),
        ("examples/@.py", "docs/guide.md", "- @"),
        ("hooks/@.py", "tool.schema.json", '"@",'),
        ("lib/@.py", "main.py", 'add("sub@s")'),
        ("docs/@.md", "docs/go.md", "- @"),
        ("docs/@.md", "src/rules.ts", 'rule("/@")'),
        ("data/@.json", ".gitattributes", "data/@.json -diff"),
        ("styles/@.css", "app.tsx", 'show("@")'),
    ],
)
def test_a_caller_a_test_or_a_tools_demand_makes_none(project, new, target, entry):
    add_parts(project, new, {target: entry})
    reflection = run(project)
    assert not reflection.deltas and why_dropped(reflection, f"also update `{target}`")


NAMES = ("alpha", "beta", "gamma", "delta", "omega", "sigma")


@pytest.mark.parametrize(
    ("new", "target", "text", "is_needed"),
    [
        ("tests/it/@.rs", "tests/it/main.rs", "mod @;", True),
        ("tests/@.rs", "tests/lib.rs", "mod @;", False),
        ("src/@.rs", "src/lib.rs", "mod @;", False),
        ("docs/@.md", "mkdocs.yml", "- Page: @.md", True),
        ("docs/@.md", "mkdocs.yml", "- Page: alpha.md", False),
        ("src/@/index.ts", "package.json", '"exports": {"./@": "./dist/@.js"}', True),
    ],
)
def test_a_complete_list_needs_no_history(project, new, target, text, is_needed):
    files = {new.replace("@", name): "#[test]\n" for name in NAMES}
    listing = "\n".join(text.replace("@", name) for name in NAMES)
    project.commit("Start", {**files, target: listing, "Cargo.toml": "[package]\n"})
    rule = f"When you add `{new.replace('@', '<name>')}`, also update `{target}`."
    assert texts(run(project), "recipes") == [rule] * is_needed


def test_recipes_of_one_shape_are_said_once(project):
    for part in ("guide", "reference"):
        add_parts(project, f"docs/{part}/@.md", {f"docs/{part}/index.md": "- [@](@.md)"})
    assert len(texts(run(project))) == 1


def test_a_recipe_that_is_stated_for_the_parent_folder_is_known(project):
    add_parts(project, "plugins/net/@.py", {"docs/net.md": "- @"})
    project.commit("Explain", {"CLAUDE.md": "- Add `plugins/other.py` to `docs/other.md`\n"})
    assert texts(run(project), "recipes")
    project.commit("Explain", {"CLAUDE.md": "- Whatever is in `plugins/` must be in `docs/`\n"})
    assert "already says so" in why_dropped(run(project), "docs/net.md")


@pytest.mark.parametrize(
    "pair", [("a/licenses.md", "b/licenses.md"), ("scripts/tags.py", "src/lib.rs")]
)
def test_a_link_that_a_tool_may_see_to_is_a_lead(project, pair):
    add_columns(project, columns(6), pair)
    reflection = run(project)
    assert not reflection.deltas and pair[0] in reflection.leads[0].text


def test_a_contract_that_runs_through_generated_code_is_a_lead(project):
    header = "# Code generated by a tool. DO NOT EDIT.\n"
    project.commit("Start", {"db/rows.py": header + "\n".join(columns(6))})
    add_columns(project, columns(6))
    assert not texts(run(project), "co-change")


def test_one_trigger_gets_one_rule_without_its_mere_caller(project):
    entries = {"a.py": 'add("@")', "b.toml": "@:", "c.py": "from lib import @"}
    add_parts(project, "lib/@.py", entries)
    assert texts(run(project)) == ["When you add `lib/<name>.py`, also update `a.py` and `b.toml`."]


def test_a_link_that_holds_one_way_is_said_one_way(project):
    add_columns(project, columns(7))
    for _ in range(6):
        project.touch("Tidy", "src/models.py")
    assert texts(run(project)) == ["When you change `db/schema.sql`, also update `src/models.py`."]


def test_a_pair_with_one_exception_in_seven_is_proposed(project):
    add_columns(project, columns(3))
    project.touch("Tidy", "db/schema.sql")
    add_columns(project, columns(3, "field"))
    assert texts(run(project)) == [PAIR]


def test_a_pair_that_shows_no_reason_is_dropped(project):
    for number in range(6):
        project.commit("Change", {"a.sql": "a" * (number + 1), "b.py": "b" * (number + 1)})
    reflection = run(project)
    assert not reflection.deltas and "no reason" in why_dropped(reflection, "a.sql")


def test_files_that_are_near_copies_are_said_to_be(project):
    same = "".join(f"a line that both of them have, number {n}\n" for n in range(9))
    for number in range(6):
        project.commit("Change", {"a.py": same + "a" * number, "b.py": same + "b" * number})
    (delta,) = run(project).deltas
    assert "copies of the same lines" in delta.why


def test_a_copy_that_only_catches_up_is_no_trigger(project):
    text = "".join(f"a line that both of them have, number {n}\n" for n in range(9))
    for _ in range(6):
        project.commit("Change", {"next.json": (text := f"{text}a\n")})
        project.commit("Sync", dict.fromkeys(("next.json", "stable.json"), text := f"{text}b\n"))
    reflection = run(project)
    assert not reflection.deltas and "catches up" in why_dropped(reflection, "stable.json")


def test_a_rule_that_a_documented_generator_carries_out_is_known(project):
    shop(project).commit("Explain", {"CLAUDE.md": "- `make new` generates the registry.py line\n"})
    assert "already says so" in why_dropped(run(project), RECIPE)


def test_a_generated_file_may_be_named_in_words(project):
    project.commit("Explain", {"CLAUDE.md": "- `make routes` generates the route table\n"})
    add_columns(project, columns(6), ("api.proto", "route_table.py"))
    assert "already says so" in why_dropped(run(project), "route_table.py")


def test_a_habit_that_has_faded_is_dropped(project):
    add_columns(project, columns(20))
    for name in ("db/schema.sql", "src/models.py") * 3:
        project.touch("Change", name)
    reflection = run(project)
    assert not reflection.deltas and "faded" in why_dropped(reflection, "schema.sql")


@pytest.mark.parametrize(
    "pair",
    [
        ("src/cart.py", "tests/test_cart.py"),
        ("cart/cart.go", "cart/cart_test.go"),
        ("package.json", "package-lock.json"),
        ("Cargo.toml", "Cargo.lock"),
        ("src/api.py", "src/client.py"),
        ("src/routes.py", "tests/test_server.py"),
        ("pyproject.toml", "CHANGELOG.md"),
        ("src/api.py", "docs/api.md"),
        ("ui/Cart.vue", "ui/store.ts"),
        ("a/package.json", "b/package.json"),
        ("a/vite.config.ts", "b/vite.config.ts"),
        (".github/workflows/lint.yml", ".github/workflows/docs.yml"),
    ],
)
def test_what_goes_without_saying_is_dropped(project, pair):
    add_columns(project, columns(6), pair)
    reflection = run(project)
    assert not reflection.deltas and "without saying" in why_dropped(reflection, pair[1])


@pytest.mark.parametrize(
    ("subject", "author", "others"),
    [
        ("Bump", "dependabot[bot]", 0),
        ("Bump", "Shop Keeper (Bot)", 0),
        ("Update assets", "shop-releaser", 0),
        ("sync: 2026-01-02 10:00:00", "Test", 0),
        ("Release 1.2.0", "Test", 0),
        ("Bumped v1.2.0", "Test", 0),
        ("[ci] release (#12)", "Test", 0),
        ("chore(main): release 1.2.0", "Test", 0),
        ("Version Packages (beta)", "Test", 0),
        ("[maven-release-plugin] prepare for next development iteration", "Test", 0),
        ("Reformat", "Test", 31),
    ],
)
def test_bots_releases_and_sweeps_link_nothing(project, subject, author, others):
    names = ["db/schema.sql", "src/models.py", *(f"more/{n}.py" for n in range(others))]
    for number in range(6):
        project.commit(subject, dict.fromkeys(names, str(number)), GIT_AUTHOR_NAME=author)
    assert not texts(run(project), "co-change")


@pytest.mark.parametrize(
    ("subject", "author"),
    [
        ("Release the lock", "Ann Talbot"),
        ("Publish events", "Luci"),
        ("Bump uv to 0.9", "Claude"),
    ],
)
def test_people_and_agents_are_not_taken_for_tools(project, subject, author):
    project.commit(subject, {"a.py": ""}, GIT_AUTHOR_NAME=author)
    assert is_ordinary(project.open().history().commits[0])


def test_renames_are_followed_and_dead_files_left_out(project):
    add_columns(project, columns(6), ("db/old.sql", "src/models.py", "src/dead.rb"))
    project.git("mv", "db/old.sql", "db/schema.sql")
    project.commit("Rename", {"src/dead.rb": None})
    assert texts(run(project)) == [PAIR]


@pytest.mark.parametrize("are_copies", [True, False])
def test_twin_folders_give_one_general_rule_if_all_are_copies(project, are_copies):
    project.write({} if are_copies else {"app/own.js": "one\n", "site/own.js": "two\n"})
    for name in ("menu", "form", "list"):
        lines = columns(5, f"a line that is long enough, of the {name}")
        add_columns(project, lines, (f"app/{name}.js", f"site/{name}.js"))
    general = "When you change `app/<path>.js`, also update `site/<path>.js`."
    reflection = run(project)
    assert reflection.converged
    assert texts(reflection) == [general] if are_copies else len(texts(reflection)) == 3


def test_a_declaration_follows_its_source(project):
    add_columns(project, columns(6), ("lib/errors.js", "types/errors.d.ts"))
    assert texts(run(project)) == [
        "When you change `lib/errors.js`, also update `types/errors.d.ts`."
    ]


def test_nine_of_ten_is_trusted_more_than_three_of_three():
    assert Tally(2**10 - 1, 1).bound == pytest.approx(0.652, abs=0.001)
    assert Tally(0b111, 0).bound == pytest.approx(0.526, abs=0.001)


_FILES = ["a/x.py", "a/y.py", "a/deep/x.py", "b/x.md", "b/y.md", "top.toml"]


@given(
    st.lists(st.sets(st.sampled_from(_FILES), min_size=1), max_size=12),
    st.sampled_from(
        [Rule("a/*.py", "b/*.md"), Rule("a/**.py", "top.toml"), Rule("a/x.py", "b/y.md")]
    ),
)
def test_counting_with_bits_agrees_with_reading_each_commit(history, rule):
    commits = [
        Commit(str(n), n, (), "A", "Change", "", tuple(FileChange("M", path) for path in paths))
        for n, paths in enumerate(history)
    ]
    asked = [{rule.target(path) for path in paths} - {None} for paths in history]
    kept = [wanted <= paths for wanted, paths in zip(asked, history, strict=True) if wanted]
    record = tally([rule], Traces(in_last_names(commits), frozenset(_FILES)))
    assert (record.hits, record.trials) == (sum(kept), len(kept))


@pytest.mark.parametrize(
    ("file", "text", "is_by_hand"),
    [
        ("ops/Taskfile.yml", "cmds: [make-it --out={{.ROOT}}/db]", False),
        ("CLAUDE.md", "```\ndb/\n└── schema.sql\n```\n", True),
        ("CLAUDE.md", "```\ndb/  # written by a task\n```\n", False),
        ("scripts/sync", "cp a schema.sql", False),
        ("Makefile", "all:\n\tcp a/* db/\n", False),
        ("Makefile", "all:\n\tmongodb db/other.sql\n", True),
        ("db/schema.sql", "    controller-gen.kubebuilder.io/version: v0.17.3\n", False),
    ],
)
def test_a_link_needs_files_that_are_kept_by_hand(project, file, text, is_by_hand):
    add_columns(project, columns(7))
    project.commit("Automate", {file: text + (project.read(file) if ".sql" in file else "")})
    reflection = run(project)
    assert bool(texts(reflection, "co-change")) == is_by_hand
    assert is_by_hand or any("schema.sql" in lead.text for lead in reflection.leads)


@pytest.mark.parametrize("target", ["mkdocs.yml", "docs/index.md"])
def test_a_list_that_has_not_grown_for_years_needs_no_rule(project, target):
    add_parts(project, "docs/@.md", {target: "- The @ page: @.md"})
    page = {"docs/sigma.md": "", target: project.read(target) + "- The sigma page: sigma.md\n"}
    project.commit("Add sigma", page)
    assert texts(run(project), "recipes")
    later = dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), "2090-01-01T00:00:00Z")
    project.commit("Tidy", {"a.py": ""}, **later)
    assert not texts(run(project), "recipes")


def test_a_file_that_also_joins_listed_folders_is_no_trigger(project):
    project.commit("Start", {"all.toml": ""})
    for number, name in enumerate(columns(12, "tongue")):
        files = {f"q/{name}/base.scm": name, "all.toml": project.read("all.toml") + f'"{name}",\n'}
        tags = {f"q/{name}/tags.scm": f"tags of {name}"}
        project.commit("Add one", files | (tags if number > 2 else {}))
        if number <= 2:
            project.commit("Add tags", tags)
    reflection = run(project)
    assert texts(reflection) == ["When you add `q/<name>/base.scm`, also update `all.toml`."]
    assert "only a new folder" in why_dropped(reflection, "tags.scm")
