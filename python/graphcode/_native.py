"""Loads the compiled module, and checks the plain values that are handed to it."""

import operator
import os
from pathlib import Path

from graphcode.errors import InputError, UsageError

# With OMP_PROC_BIND set, loading OpenMP pins this thread, and all that it starts, to one core.
_cores = os.sched_getaffinity(0)
import graphcode._core as core  # noqa: E402

os.sched_setaffinity(0, _cores)
core.set_program_path(str((Path(__file__).parent / "bin" / "graphcode").resolve()))

__all__ = ["EVERYTHING", "FilePath", "core", "count", "path_text"]

FilePath = str | os.PathLike[str]
EVERYTHING = 2**64 - 1


def path_text(path: FilePath) -> str:
    text = os.path.expanduser(os.fsdecode(path))  # noqa: PTH111
    if "\0" in text:
        raise InputError(f"a path cannot hold a zero byte: {text!r}")
    return text


def count(name: str, value: int, least: int = 1, most: int = EVERYTHING) -> int:
    """Like the command line, this also takes a whole number that is written as `1e5`."""
    try:
        number = (
            int(value) if isinstance(value, float) and value % 1 == 0 else operator.index(value)
        )
    except TypeError:
        raise UsageError(f"{name} must be a whole number, not {value!r}") from None
    if number < least:
        raise UsageError(f"{name} must be at least {least}, not {number}")
    if number > most:
        raise UsageError(f"{name} must be at most {most:,}, not {number:,}")
    return number
