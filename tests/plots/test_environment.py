"""No variable, settings file, limit or signal changes a figure or leaves part of one behind."""

import errno
import os
import resource
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import made_up
import matplotlib
import pytest

import graphcode_plots
from graphcode_plots import ResultError, draw
from graphcode_plots.files import write_all

PACKAGE = Path(graphcode_plots.__file__).parent
COMMAND = [sys.executable, "-m", "graphcode_plots"]
ENV = os.environ | {"PYTHONPATH": str(PACKAGE.parent)}


def contents(folder):
    return {
        path.relative_to(folder): path.is_file() and path.read_bytes() for path in folder.rglob("*")
    }


def python(*command, env=None, **more):
    return subprocess.run(
        command, env=ENV | (env or {}), capture_output=True, timeout=300, check=False, **more
    )


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Its name is not ASCII, and the font lacks a letter of its machine's."""
    folder = tmp_path_factory.mktemp("runs") / "café"
    return made_up.small(folder, machine=made_up.machine(gpu="显卡"))


@pytest.fixture(scope="module")
def ladder(run, tmp_path_factory):
    out = tmp_path_factory.mktemp("ladder")
    draw(run, out, only="ladder")
    return contents(out)


def test_the_command_draws_the_same_bytes_in_any_environment(run, ladder, tmp_path):
    (tmp_path / "matplotlibrc").write_bytes("# café\nfont.size: 40\n".encode("latin-1"))
    (tmp_path / "named-rc").write_text("text.usetex: True\nsavefig.bbox: tight\nno.such.key: 1\n")
    (tmp_path / "tmp").mkdir()
    env = {
        "MPLBACKEND": "inline",
        "MATPLOTLIBRC": str(tmp_path / "named-rc"),
        # No folder can be made below a file, not even by root.
        "MPLCONFIGDIR": str(tmp_path / "named-rc" / "config"),
        "HOME": str(tmp_path / "named-rc" / "home"),
        "TMPDIR": str(tmp_path / "tmp"),
        "SOURCE_DATE_EPOCH": "yesterday",
        "PILLOW_BLOCK_SIZE": "large",
        "LC_ALL": "C",
        "PYTHONUTF8": "0",
        "PYTHONIOENCODING": "ascii",
        "PYTHONWARNINGS": "error",
        "PYTHONWARNDEFAULTENCODING": "1",
        "PYTHONOPTIMIZE": "2",
        "PYTHONHASHSEED": "7",
        "PYTHONINSPECT": "1",
    }
    result = python(
        *COMMAND, run, "--only=ladder", "--out=é", cwd=tmp_path, env=env, stdin=subprocess.DEVNULL
    )
    assert (result.returncode, result.stderr) == (0, b"")
    assert result.stdout == "Figure: é/ladder.png\n".encode()
    assert contents(tmp_path / "é") == ladder
    assert not contents(tmp_path / "tmp")


@pytest.mark.parametrize("backend", ["module://matplotlib_inline.backend_inline", "nonsense"])
def test_a_first_import_of_matplotlib_keeps_the_users_backend_and_file(run, tmp_path, backend):
    (tmp_path / "matplotlibrc").write_text("font.size: 40\nbackend: svg\n")
    script = f"""
import os, sys, graphcode_plots
assert "matplotlib" not in sys.modules
graphcode_plots.draw({str(run)!r}, "out", "png", only="ladder")
import matplotlib
print(matplotlib.get_backend(), matplotlib.rcParams["font.size"], os.environ["MPLBACKEND"])
assert "matplotlib.pyplot" not in sys.modules
"""
    result = python(sys.executable, "-c", script, cwd=tmp_path, env={"MPLBACKEND": backend})
    kept = "svg" if backend == "nonsense" else backend
    assert result.stdout.decode().split() == [kept, "40.0", backend], result.stderr
    assert result.returncode == 0, result.stderr


def test_a_notebooks_settings_neither_reach_a_figure_nor_change(run, ladder, tmp_path):
    own = {"font.size": 40, "savefig.bbox": "tight", "text.usetex": True, "pdf.fonttype": 3}
    with matplotlib.rc_context(own), ThreadPoolExecutor() as threads:
        before = dict(dict.items(matplotlib.rcParams))
        list(threads.map(lambda name: draw(run, tmp_path / name, only="ladder"), "ab"))
        assert dict(dict.items(matplotlib.rcParams)) == before
    assert contents(tmp_path / "a") == contents(tmp_path / "b") == ladder


def test_a_library_that_cannot_start_is_named_in_one_line(run, tmp_path):
    result = python(*COMMAND, run, "--out", tmp_path, env={"NUMPY_MADVISE_HUGEPAGE": "yes"})
    assert (result.returncode, result.stderr.count(b"\n")) == (1, 1)
    assert b"importing matplotlib failed" in result.stderr


def test_a_file_size_limit_is_named_and_harms_neither_figures_nor_python(run, tmp_path):
    shutil.copytree(PACKAGE, tmp_path / PACKAGE.name, ignore=shutil.ignore_patterns("__pycache__"))
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "ladder.csv").write_text("old")
    result = python(
        *COMMAND,
        *(run, "--only=ladder", "--formats=png", "--out=out"),
        cwd=tmp_path,
        env={"PYTHONPATH": str(tmp_path), "PYTHONDONTWRITEBYTECODE": ""},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)),
    )
    assert result.returncode == 1
    assert result.stderr == b"graphcode: out: cannot write the figures: File too large\n"
    assert contents(tmp_path / "out") == {Path("ladder.csv"): b"old"}
    assert all(file.stat().st_size < 4096 for file in tmp_path.rglob("*.pyc"))


def test_a_full_standard_output_is_named_in_one_line(run):
    result = python("sh", "-c", '"$@" > /dev/full', "sh", *COMMAND, run, "--list")
    assert (result.returncode, result.stderr.count(b"\n")) == (1, 1)
    assert b"No space left" in result.stderr


def test_a_full_disk_leaves_earlier_output_as_it_was(tmp_path, monkeypatch):
    def write_until_full(path, content, write=Path.write_bytes):
        write(path, content[:3])
        if len(content) > 3:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    (tmp_path / "a").write_text("old")
    monkeypatch.setattr(Path, "write_bytes", write_until_full)
    for out in (tmp_path, tmp_path / "new" / "folder"):
        with pytest.raises(ResultError, match="No space left"):
            write_all(out, {"a": b"new", "run/b": b"too long"})
    assert contents(tmp_path) == {Path("a"): b"old"}


def test_a_folder_in_a_figures_place_stops_all_files(tmp_path):
    (tmp_path / "b").mkdir()
    with pytest.raises(ResultError, match="b: cannot write the figure: it is a folder"):
        write_all(tmp_path, {"a": b"1", "b": b"2"})
    assert list(contents(tmp_path)) == [Path("b")]


def test_ctrl_c_waits_until_all_files_are_in_place(tmp_path, monkeypatch):
    def interrupted(path, target, replace=Path.replace):
        os.kill(os.getpid(), signal.SIGINT)
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", interrupted)
    # A shell's background job starts with SIGINT ignored.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            write_all(tmp_path, {"a": b"1", "b": b"2"})
    finally:
        signal.signal(signal.SIGINT, previous)
    assert contents(tmp_path) == {Path("a"): b"1", Path("b"): b"2"}


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_while_drawing_leaves_nothing(everything, tmp_path, stop):
    screen, terminal = os.openpty()  # Progress is shown only on a terminal.
    with (
        os.fdopen(screen, "rb", buffering=0) as progress,
        subprocess.Popen(
            [*COMMAND, everything, "--out", tmp_path / "new" / "out"],
            env=ENV,
            stderr=terminal,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # noqa: PLW1509
        ) as process,
    ):
        os.close(terminal)
        shown = b""
        while b"Drawing figure" not in shown:
            shown += progress.read(100)
        process.send_signal(stop)
        assert process.wait(300) == (-stop if stop == signal.SIGKILL else 128 + stop)
    assert not contents(tmp_path)
