"""An expertise.yaml among commands, the commonest layout in public."""

FOLDER = ".claude/commands/experts/db"


def test_the_improve_step_is_the_command_that_only_improves(project):
    commands = {"question": "Answer.", "plan_build_improve": "Run all three.\n"}
    commands["self-improve"] = "## Workflow\n\n1. Read the diff\n2. Update the expertise file\n"
    files = {f"{FOLDER}/{name}.md": text for name, text in commands.items()}
    project.commit("start", {**files, f"{FOLDER}/expertise.yaml": "notes:\n  - Bind parameters\n"})

    changed = project.json("experts", "adopt", "db")["files"]

    assert [name for name in changed if FOLDER in name] == [f"{FOLDER}/self-improve.md"]
    assert project.json("route", "update the db expertise")["agents"] == [
        "/experts:db:self-improve"
    ]
    assert project.json("route", "how does the db bind?")["agents"] == ["/experts:db:question"]
    assert project.json("route", "When a db row is deleted, log it")["pattern"] == "C"
