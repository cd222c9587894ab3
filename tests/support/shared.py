"""Real agents, experts and recorded host behaviour, kept beside the checkout in `../shared`.

With `$GARDEN_TEST_REQUIRE_CORPUS` set, the tests that need them fail where they would skip.
"""

import os
import tarfile
from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[3] / "shared"
needs_shared = pytest.mark.skipif(
    not (SHARED / "corpus").is_dir() and not os.environ.get("GARDEN_TEST_REQUIRE_CORPUS"),
    reason="../shared/corpus is not there",
)


def unpack(archive, folder):
    with tarfile.open(SHARED / "corpus" / f"{archive}.tar.gz") as tar:
        tar.extractall(folder, filter="data")
    return folder
