"""The commands that pip installs. Each becomes the compiled program.

They stand apart from the package `graphcode`, whose import would delay every command.
"""

import os
import signal
import sys
from pathlib import Path
from typing import NoReturn


def _become(name: str) -> NoReturn:
    # The figures need the environment that this package was installed into.
    os.environ.setdefault("GRAPHCODE_PYTHON", sys.executable)
    # Python ignores these signals, and the program would inherit that.
    for ignored in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored, signal.SIG_DFL)
    os.execv(Path(__file__).parents[1] / "graphcode" / "bin" / "graphcode", [name, *sys.argv[1:]])


def graphcode() -> NoReturn:
    _become("graphcode")


def gcsim() -> NoReturn:
    _become("gcsim")
