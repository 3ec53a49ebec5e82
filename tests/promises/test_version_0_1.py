"""The two promises: programs written for a release keep working, and what it stored opens whole."""

import io
import json
import subprocess
from pathlib import Path

import pandas
import pytest

import graphcode_plots

RELEASED = Path(__file__).parent / "version-0.1"
STORED = RELEASED / "stored"


def call(*command, cwd=None):
    result = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def prefix(graphcode_binary, tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    call("cmake", "--install", graphcode_binary.parent, "--prefix", folder)
    return folder


@pytest.fixture
def build(prefix, tmp_path):
    def build_project(name):
        call("cmake", "-S", RELEASED / name, "-B", tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}")
        call("cmake", "--build", tmp_path, "--parallel", "2")
        return tmp_path

    return build_project


def test_the_old_example_builds_and_runs_unchanged(build, source_dir):
    folder = build("own-kernel")
    program = folder / "bin/my-bench"
    call(program, "verify", source_dir / "datasets/sample", "--variant", "mine/*")
    config = RELEASED / "own-kernel/mine.yaml"
    call(program, "run", config, "--set", "repetitions=2", "--no-plots", "--out", folder / "run")
    points = graphcode_plots.load(folder / "run")
    assert set(points[points.variant == "mine/sorted"].status) == {"ok"}


def test_the_old_headers_and_names_give_what_they_gave(build):
    folder = build("documented-names")
    printed = call(folder / "documented-names", cwd=folder)
    assert printed == (RELEASED / "documented-names/printed.txt").read_text()


def test_only_the_public_headers_are_on_a_new_programs_path(prefix, source_dir):
    def headers(root):
        return {path.relative_to(root) for path in (root / "include").rglob("*.*")}

    assert headers(prefix) == headers(source_dir)


@pytest.mark.parametrize("name", ["sample", "generated"])
def test_an_old_pack_opens_whole(graphcode, name):
    pack = STORED / f"{name}.gcpack"
    then = json.loads(pack.with_suffix(".json").read_text())
    now = json.loads(graphcode("info", pack, "--format", "json").stdout)
    assert then.keys() <= now.keys()
    for key in ("generated", "origin", "hash", "items", "distinct_terms"):
        assert now[key] == then[key], key
    for key in ("terms", "edges"):
        assert now[key] == pytest.approx(then[key], rel=1e-5), key
    neighbours = graphcode("knn", pack, "--top", "all", "--out", "-").stdout
    assert neighbours == pack.with_suffix(".csv").read_text()


def test_an_old_result_folder_opens_whole(graphcode, monkeypatch, tmp_path):
    monkeypatch.chdir(STORED)
    then = pandas.read_csv("run.csv")
    now = pandas.read_csv(io.StringIO(graphcode_plots.load("run").to_csv(index=False)))
    pandas.testing.assert_frame_equal(now[then.columns], then)
    assert "openmp/index" in graphcode("compare", "run", "run", "--fail-if-slower", 1).stdout
    graphcode("plot", "run", "--out", tmp_path, "--only", "speedup-size")
    assert "openmp/index" in (tmp_path / "speedup-size.csv").read_text()
