"""The exceptions, which have the names and the meanings of those in C++."""

# ruff: noqa: N818
import traceback
from pathlib import Path


class Error(Exception):
    """The base of all of this package's exceptions."""


class InputError(Error, ValueError):
    """A file, a config or a value cannot be used."""


class UsageError(Error, ValueError):
    """The arguments make no sense, such as the name of a variant that does not exist."""


class OutOfMemory(Error, MemoryError):
    """A variant cannot hold this collection. A run records `out_of_memory` and goes on."""


class Unsupported(Error, RuntimeError):
    """A variant cannot do this job on this machine. A run records `skipped` and goes on."""


class DeviceFault(Error, RuntimeError):
    """A GPU call failed. After a kernel fault, the process can no longer use the GPU."""


def one_line(error: BaseException) -> str:
    """What a run records of a variant's exception: its cause, and where it was raised."""
    message = " ".join(str(error).split())
    if isinstance(error, Error):
        return message
    # The function is named too, since a class that was sent to a worker may have lost its file.
    place = "".join(
        f" (in {frame.name}, {Path(frame.filename).name}:{frame.lineno})"
        for frame in traceback.extract_tb(error.__traceback__, limit=-1)
    )
    return f"{type(error).__name__}: {message}{place}"
