"""The files in which a project says what its CI runs."""

import json

CI = ".github/workflows/ci.yml"


def workflow(*steps, on="[pull_request]", job=""):
    listed = [step if isinstance(step, dict) else {"run": step} for step in steps]
    lines = "".join(f"      - {json.dumps(step)}\n" for step in listed)
    return f"on: {on}\njobs:\n  test:\n    runs-on: ubuntu-latest\n    {job}\n    steps:\n{lines}"


def package(**scripts):
    return json.dumps({"scripts": scripts})
