import subprocess
import sys

import pytest


@pytest.fixture
def python(graphcode_binary, tmp_path, monkeypatch):
    """Starts a script in an interpreter of its own, which finds the built package."""
    monkeypatch.setenv("PYTHONPATH", str(graphcode_binary.parent / "python"))

    def start(*arguments):
        return subprocess.Popen(
            [sys.executable, "-u", *map(str, arguments)],
            cwd=tmp_path,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    return start
