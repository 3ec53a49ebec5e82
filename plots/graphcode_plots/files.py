"""Writes a set of files: all of them, or none."""

from __future__ import annotations

import signal
import tempfile
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from graphcode_plots.fields import ResultError

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def write_all(out: Path, files: Mapping[str, bytes]) -> None:
    """Other files in `out` are left alone. With no files, it only checks that `out` is writable."""
    try:
        with (
            _signals_deferred(),
            _folders({out, *((out / name).parent for name in files)}),
            tempfile.TemporaryDirectory(prefix=".drawing-", dir=out) as staging,
        ):
            for number, (name, content) in enumerate(files.items()):
                if (out / name).is_dir():
                    raise ResultError(f"{out / name}: cannot write the figure: it is a folder")
                Path(staging, str(number)).write_bytes(content)
            for number, name in enumerate(files):
                Path(staging, str(number)).replace(out / name)
    except OSError as error:
        raise ResultError(f"{out}: cannot write the figures: {error.strerror}") from None


@contextmanager
def _folders(folders: set[Path]) -> Iterator[None]:
    """Makes the folders, and afterwards removes the new ones that stayed empty."""
    new = {each for folder in folders for each in (folder, *folder.parents) if not each.exists()}
    try:
        for folder in folders:
            folder.mkdir(parents=True, exist_ok=True)
        yield
    finally:
        for folder in sorted(new, reverse=True):
            with suppress(OSError):
                folder.rmdir()


@contextmanager
def _signals_deferred() -> Iterator[None]:
    """A signal mask would not do: another thread would take the signal, and Python still raise."""
    caught: list[int] = []
    in_main_thread = threading.current_thread() is threading.main_thread()
    handlers = {
        number: signal.signal(number, lambda received, _: caught.append(received))
        for number in STOP_SIGNALS
        if in_main_thread and signal.getsignal(number) is not None
    }
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        for received in caught:
            signal.raise_signal(received)
