from support.experts import EXPERT, TEMPLATE
from support.project import Repository


def test_the_figures_count_what_happened(project):
    project.commit("chore: start", {EXPERT: TEMPLATE})
    for number in range(3):
        project.touch(f"fix(db): lock {number} (#{number})", "db/pool.py", "db/schema.sql")
    project.touch("wip", "web/app.js")
    project.git("checkout", "-qb", "topic")
    project.touch("feat!: add the basket", "web/basket.js")
    project.git("checkout", "-q", "main")
    project.git("merge", "-q", "--no-ff", "topic", "-m", "Merge pull request #9 from topic")
    project.touch("A mistake", "oops")
    project.git("reset", "-q", "--hard", "HEAD~1")

    found = project.json("insights")

    counts = ("commits", "conventional", "generic", "merged_by_pr", "direct", "merges", "resets")
    assert [found[name] for name in counts] == [7, 5, 1, 4, 2, 1, 1]
    assert found["types"] == {"fix": 3, "chore": 1, "feat": 1}
    assert found["hot_spots"][0] == {"path": "db/pool.py", "commits": 3, "fixes": 3}
    assert found["together"] == [{"paths": ["db/pool.py", "db/schema.sql"], "commits": 3}]
    assert project.json("insights", "--domain", "db")["types"] == {"fix": 3, "chore": 1}
    assert project.json("insights", "--domain", "web")["commits"] == 2
    assert "no expert or folder" in project.run("insights", "--domain", "nope", status=1).stderr


def test_only_a_forced_push_counts_as_a_forced_update(project, tmp_path):
    project.git("init", "-q", "--bare", str(tmp_path / "remote"))
    project.git("remote", "add", "origin", str(tmp_path / "remote"))
    for name in ("one", "two"):
        project.touch(name, name)
        project.git("push", "-q", "origin", "main")
    assert project.json("insights")["forced_updates"] == 0

    project.git("commit", "-q", "--amend", "-m", "two, reworded")
    project.git("push", "-qf", "origin", "main")

    assert project.json("insights")["forced_updates"] == 1


def test_without_history_it_says_why_and_the_rest_works(project, tmp_path):
    folder = Repository(tmp_path / "plain", git=False)
    assert "no commits yet" in project.run("insights", status=1).stderr
    assert "not in a git repository" in folder.run("insights", status=1).stderr
    for place in (project, folder):
        for command in ("agents list", "experts list", "queue list", "log", "doctor"):
            assert place.json(*command.split()) == []
