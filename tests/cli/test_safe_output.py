"""Output that is redirected or interrupted, and packs that are edited or overwritten."""

import json
import os
import select
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

STOPS = [signal.SIGINT, signal.SIGTERM, signal.SIGHUP]


@pytest.fixture
def sample(source_dir):
    return source_dir / "datasets/sample"


@pytest.fixture
def start(graphcode_binary):
    """Starts the program as a terminal would: a test runner may be ignoring some signals."""
    started = []

    def heed_signals():
        for number in STOPS:
            signal.signal(number, signal.SIG_DFL)

    def run(*args, **options):
        command = [graphcode_binary, *map(str, args)]
        process = subprocess.Popen(command, preexec_fn=heed_signals, **options)  # noqa: PLW1509
        started.append(process)
        return process

    yield run
    for process in started:
        with process:
            process.kill()


@pytest.mark.parametrize("out", ["-", "/dev/stdout", "/dev/fd/1"])
def test_redirected_output_keeps_what_surrounds_it(graphcode, start, sample, tmp_path, out):
    arguments = ["knn", sample, "--top", 1, "--out", out]
    log = tmp_path / "log"
    for mode in ("wb", "ab"):
        with log.open(mode, buffering=0) as file:
            file.write(b"first\n")
            assert start(*arguments, stdout=file).wait() == 0
            file.write(b"last\n")
    assert log.read_text() == f"first\n{graphcode(*arguments).stdout}last\n" * 2


def test_a_closed_stream_sends_no_message_into_a_file(graphcode, graphcode_binary, tmp_path):
    (tmp_path / "bad.gc").write_text("?")
    for name in ("a.gc", "b.gc"):
        (tmp_path / name).write_text('{"dictionary": ["owl"], "matrix": [[1]]}')
    arguments = ["knn", tmp_path, "--skip-invalid", "--out"]
    expected = graphcode(*arguments, "-")
    assert "bad.gc" in expected.stderr

    def status(out, redirection):
        command = ["sh", "-c", f'"$@" {redirection}', "sh", graphcode_binary, *arguments, out]
        return subprocess.run(command, check=False).returncode

    assert status(tmp_path / "table.csv", "2>&-") == 0
    assert (tmp_path / "table.csv").read_text() == expected.stdout
    assert status("-", ">&-") == 1


@pytest.mark.parametrize("arguments", [["--version"], ["knn", "--help"], ["variants"]])
def test_output_to_a_full_disk_is_a_failure(start, arguments):
    with Path("/dev/full").open("wb") as full:
        process = start(*arguments, stdout=full, stderr=subprocess.PIPE)
    assert process.communicate()[1] == b"graphcode: cannot write to standard output\n"
    assert process.returncode == 1


@pytest.mark.parametrize("number", [*STOPS, signal.SIGUSR1], ids=lambda number: number.name)
def test_a_signal_leaves_no_part_of_a_folder(start, tmp_path, number):
    out = tmp_path / "out"
    writer = start("generate", "dense", "--dimension", 2, "--items", "300k", "--out", out)
    # os.walk() does not mind a folder that vanishes, as the first check of the target does.
    while not any(files for _, _, files in os.walk(tmp_path)):
        assert writer.poll() is None
        time.sleep(0.01)
    writer.send_signal(number)
    assert writer.wait() == -number
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("number", [*STOPS, signal.SIGKILL], ids=lambda number: number.name)
def test_a_signal_to_plot_ends_its_python(start, tmp_path, number):
    python = tmp_path / "python"
    python.write_text(f"#!/bin/sh\necho drawing\nexec '{sys.executable}' -c 'input()'\n")
    python.chmod(0o755)
    pipe = subprocess.PIPE
    environment = {**os.environ, "GRAPHCODE_PYTHON": str(python)}
    plot = start("plot", tmp_path, env=environment, stdin=pipe, stdout=pipe, stderr=pipe)
    assert plot.stdout.readline() == b"drawing\n"
    plot.send_signal(number)
    assert plot.wait(timeout=60) == -number
    # The pipe ends only once the child, which waits for input that never comes, has ended too.
    assert select.select([plot.stdout], [], [], 60)[0]
    assert plot.stdout.read() == b""


@pytest.mark.parametrize("command", [["knn", "--out", "-"], ["search", "0000000001.gc"]])
def test_a_pack_that_is_overwritten_gives_no_wrong_row(graphcode, start, tmp_path, command):
    pack, other = tmp_path / "x.gcpack", tmp_path / "y.gcpack"
    for seed, path in enumerate((pack, other)):
        graphcode(
            "generate", "dense", "--dimension=3", "--items=30k", "--seed", seed, "--out", path
        )
    pipe = subprocess.PIPE
    process = start(command[0], pack, *command[1:], "--top", "all", stdout=pipe, stderr=pipe)
    # It is now held up by the pipe, with most of its rows still to come.
    assert process.stdout.read(1)
    pack.write_bytes(other.read_bytes())
    errors = process.communicate(timeout=60)[1].decode()
    assert process.returncode == 1
    assert errors.startswith(f"graphcode: {pack}: the file was overwritten while it was in use")


def test_json_gives_names_and_terms_back(graphcode, tmp_path):
    odd = 'a\nb\t"\\\x1b\x7f\x85\u2028é'
    item = {"dictionary": [odd, "x"], "matrix": [[0, 1], [0, 0]]}
    (tmp_path / f"{odd}.gc").write_text(json.dumps(item))
    text = graphcode("search", tmp_path, f"{odd}.gc", "--explain", "--format", "json").stdout
    found = json.loads(text)
    (hit,) = found["hits"]
    assert found["query"]["name"] == hit["name"] == f"{odd}.gc"
    assert hit["shared_terms"][0] == hit["shared_edges"][0]["from"] == odd
    assert text.replace("\n", "").isprintable()


def test_pack_joins_and_edits_in_place(graphcode, tmp_path):
    def write(name, word):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(json.dumps({"dictionary": [word], "matrix": [[1]]}))

    def summary(path):
        info = json.loads(graphcode("info", path, "--format", "json", cwd=tmp_path).stdout)
        return info["hash"], info["distinct_terms"]

    def pack(arguments, **options):
        return graphcode("pack", *arguments.split(), "--out", "x.gcpack", cwd=tmp_path, **options)

    for name in ("one/a.gc", "one/b.gc", "two/c.gc", "new/b.gc", "d.gc"):
        write(name, name)
    for name in ("new/b.gc", "two/c.gc", "d.gc"):
        write(f"afresh/{name[-4:]}", name)
    pack("one two")
    pack("x.gcpack --drop a.gc --replace new --add d.gc")
    for arguments, name in [("two", "c.gc"), ("--add d.gc", "d.gc"), ("--drop a.gc", "a.gc")]:
        refused = pack(f"x.gcpack {arguments}", check=False)
        assert (refused.returncode, f"'{name}'" in refused.stderr) == (1, True)
    assert summary("x.gcpack") == summary("afresh")
