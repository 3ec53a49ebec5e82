"""Datasets past a limit, under a cap on memory and time, and writes that are stopped midway."""

import gzip
import re
import resource
import signal
import struct
import subprocess
import tarfile
import zipfile
from pathlib import Path

import pytest

MIB = 2**20
CPU_SECONDS = 20


def is_sanitized(binary):
    program = binary.read_bytes()
    return b"__asan_init" in program or b"__tsan_init" in program


@pytest.fixture(scope="module")
def limited(graphcode_binary):
    """Runs the program under resource limits."""

    def run(args, limits):
        def apply():
            for kind, value in {resource.RLIMIT_CORE: 0, **limits}.items():
                resource.setrlimit(kind, (value, value))
            signal.signal(signal.SIGXFSZ, signal.SIG_DFL)

        command = [graphcode_binary, *map(str, args)]
        return subprocess.run(
            command, preexec_fn=apply, capture_output=True, text=True, timeout=300, check=False
        )

    return run


@pytest.fixture(scope="module")
def refusal(graphcode_binary, limited):
    """The one line with which the program refuses, given so much memory."""
    # A sanitizer maps terabytes at the start, so there only the time is capped.
    sanitized = is_sanitized(graphcode_binary)

    def run(*args, memory=128 * MIB):
        limits = {resource.RLIMIT_CPU: CPU_SECONDS}
        if not sanitized:
            limits[resource.RLIMIT_DATA] = memory
        result = limited(args, limits)
        assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1), result
        return result.stderr

    return run


@pytest.mark.parametrize(
    ("start", "repeated", "cause"),
    [
        ('{"dictionary":[', '"a",', "more terms than the limit of 4,096"),
        ('{"matrix":[', "[],", "more rows than the limit of 4,096"),
        ('{"matrix":[[', "1,", "more cells than the limit of 4,096"),
        ('{"matrix":[[', "0,", "more cells than the limit of 4,096"),
        ('{"matrix":[[', "65536,", "above the limit of 65,535"),
        ('{"dictionary":["', "a", "longer than the limit of 64 KiB"),
        ('{"other":', "[", "deeper than the limit of 64"),
        ("", '{"a":', "deeper than the limit of 64"),
    ],
)
def test_an_item_far_past_a_limit(refusal, tmp_path, start, repeated, cause):
    path = tmp_path / "x.gc"
    path.write_text(start + repeated * (16 * MIB // len(repeated)) + '"')
    assert cause in refusal("info", path)


def tar_header(name, size):
    entry = tarfile.TarInfo(name)
    entry.size = size
    return entry.tobuf()


@pytest.mark.parametrize("name", ["x.gc", "x.tar"])
def test_a_file_past_the_limit_is_not_read(refusal, tmp_path, name):
    size = 4096 * MIB
    with (tmp_path / name).open("wb") as sparse:
        sparse.write(tar_header("x.gc", size))
        sparse.truncate(size + 2048)
    assert "x.gc: larger than the limit of 256 MiB" in refusal("info", tmp_path / name)


@pytest.mark.parametrize(
    ("name", "size"),
    [("huge.gc", 2**40), ("huge.txt", 2**40), ("a.txt", 0)],
    ids=["an item", "another file", "after its end"],
)
def test_a_tar_that_expands_without_end(refusal, tmp_path, name, size):
    path = tmp_path / "x.tar.gz"
    path.write_bytes(gzip.compress(tar_header(name, size)) + gzip.compress(bytes(16 * MIB)) * 1000)
    assert "expands past the limit of 700 times" in refusal("info", path)


def test_a_zip_that_expands_past_the_limit(refusal, tmp_path):
    path = tmp_path / "x.zip"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for i in range(66):
            archive.writestr(f"{i}.gc", bytes(8 * MIB))
    message = refusal("info", path, "--skip-invalid", memory=256 * MIB)
    assert "expands past the limit of 700 times" in message


@pytest.mark.parametrize(
    ("items", "cause"), [(2**32, "at most 4,294,967,295 items"), (2**32 - 1, "of memory")]
)
def test_too_many_items_to_generate(refusal, tmp_path, items, cause):
    assert cause in refusal("generate", "dense", "--items", items, "--out", tmp_path / "x.gcpack")
    assert not any(tmp_path.iterdir())


def test_generating_heeds_the_limit_of_the_process(graphcode_binary, refusal, tmp_path):
    if is_sanitized(graphcode_binary):
        pytest.skip("a sanitizer cannot run under a limit on memory")
    message = refusal("generate", "dense", "--items", "20k", "--out", tmp_path / "x.gcpack")
    # Free swap counts as memory, so with enough of it the refusal comes from the allocation.
    has_swap = re.search(r"SwapFree: +[1-9]", Path("/proc/meminfo").read_text())
    assert ("is available" if has_swap else "20,000 dense items need about") in message


@pytest.mark.parametrize("count", [2**32 - 1, 2**61, 2**64 - 1])
@pytest.mark.parametrize("offset", range(24, 88, 8))
def test_a_pack_that_claims_huge_arrays(refusal, source_dir, tmp_path, offset, count):
    data = bytearray((source_dir / "tests/io/version-1.gcpack").read_bytes())
    struct.pack_into("<Q", data, offset, count)
    (tmp_path / "x.gcpack").write_bytes(data)
    assert "x.gcpack: damaged .gcpack" in refusal("info", tmp_path / "x.gcpack")


@pytest.mark.parametrize("name", ["old.gcpack", "new.gcpack", "new"])
def test_a_write_that_fails_changes_nothing(limited, tmp_path, name):
    old = tmp_path / "old.gcpack"
    old.write_text("old")
    arguments = ["generate", "wapo", "--items", 200, "--out", tmp_path / name]
    result = limited(arguments, {resource.RLIMIT_FSIZE: 30_000})
    assert result.returncode == 1
    assert "cannot write: File too large for `ulimit -f`" in result.stderr
    assert (list(tmp_path.iterdir()), old.read_text()) == ([old], "old")
