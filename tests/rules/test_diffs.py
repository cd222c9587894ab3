"""`rules check`, for pre-commit and CI."""

import pytest
from support.rules import LINT, agree


@pytest.fixture(autouse=True)
def start(project):
    agree(project, {"kind": "never-edit", "paths": ["vendor/"]})
    agree(project, {"kind": "never-edit", "paths": ["*.pb.go"], "generator": "make proto"})
    agree(project, {"kind": "change-with", "paths": ["db/*.sql"], "also": ["/V"], "when": "added"})
    agree(project, LINT)
    project.write({"vendor/a.c": "", "a.pb.go": "", "a.proto": "", "db/1.sql": "", "V": ""})
    assert found(project) == []
    project.commit("start")


def found(project, *arguments, status=0):
    findings = project.json("rules", "check", *arguments, status=status)
    return [(f["severity"], f["code"], f["file"]) for f in findings]


def test_the_working_tree_the_index_and_a_branch(project):
    breaches = [("warning", "change-with", "db/2.sql"), ("error", "never-edit", "vendor/a.c")]
    project.git("switch", "-qc", "work")
    project.write({"vendor/a.c": "x", "db/2.sql": "x"})
    assert found(project, status=1) == breaches
    assert found(project, "--staged") == []
    project.git("add", "-A")
    assert found(project, "--staged", status=1) == breaches
    project.commit("work")
    assert (found(project), found(project, "main", status=1)) == ([], breaches)


def test_good_work_passes(project):
    project.write({"db/1.sql": "changed, not added"})
    (project.root / "vendor/a.c").touch()
    assert found(project) == []
    project.write({"db/2.sql": "", "V": "2"})
    assert found(project) == []


def test_a_generated_file_may_change_with_something_else(project):
    project.write({"a.pb.go": "x"})
    assert found(project, status=1) == [("error", "never-edit", "a.pb.go")]
    project.write({"a.proto": "x"})
    assert found(project) == [("note", "never-edit", "a.pb.go")]


def test_a_lock_file_may_change_with_something_else(project):
    agree(project, {"kind": "never-edit", "paths": ["package-lock.json"]})
    project.commit("rule")
    project.write({"package-lock.json": "{}"})
    assert found(project, status=1) == [("error", "never-edit", "package-lock.json")]
    project.write({"package.json": "{}"})
    assert found(project) == [("note", "never-edit", "package-lock.json")]


def test_no_filter_is_run(project):
    project.commit("attributes", {".gitattributes": "*.c filter=x\n"})
    project.git("config", "filter.x.clean", "touch ran; cat")
    project.git("config", "filter.x.required", "true")
    (project.root / "vendor/a.c").touch()
    assert found(project) == []
    assert not (project.root / "ran").exists()


def test_an_unknown_revision_is_refused(project):
    assert "no commit is named nope" in project.run("rules", "check", "nope", status=1).stderr
