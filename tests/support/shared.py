"""Real agents, experts and recorded host behaviour, kept beside the checkout in `../shared`."""

import tarfile
from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[3] / "shared"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="../shared is not there")


def unpack(archive, folder):
    with tarfile.open(SHARED / "corpus" / f"{archive}.tar.gz") as tar:
        tar.extractall(folder, filter="data")
    return folder
