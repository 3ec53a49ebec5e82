"""No variable of the environment may falsify what graphcode run records."""

import json
import os

import pytest

CONFIG = """\
dataset: {generate: wapo, items: 60}
queries: 2
variants: sequential/sparse
repetitions: 3
phases: false
"""
BENCHMARK_VARIABLES = {
    "BENCHMARK_MIN_WARMUP_TIME": "1",
    "BENCHMARK_MIN_TIME": "100",
    "BENCHMARK_REPETITIONS": "7",
    "BENCHMARK_FILTER": "nothing",
    "BENCHMARK_LIST_TESTS": "true",
    "BENCHMARK_DRY_RUN": "true",
    "BENCHMARK_ENABLE_RANDOM_INTERLEAVING": "true",
    "BENCHMARK_REPORT_AGGREGATES_ONLY": "true",
    "BENCHMARK_DISPLAY_AGGREGATES_ONLY": "true",
    "BENCHMARK_PERF_COUNTERS": "CYCLES",
    "BENCHMARK_OUT": "stray.json",
    "BENCHMARK_OUT_FORMAT": "none",
    "BENCHMARK_FORMAT": "none",
    "BENCHMARK_COLOR": "",
    "BENCHMARK_TIME_UNIT": "fortnight",
    "BENCHMARK_CONTEXT": "a=b",
    "V": "3",
}


@pytest.fixture
def measure(graphcode, tmp_path):
    """Runs the config under these variables, and returns the result, run.json and the points."""
    (tmp_path / "small.yaml").write_text(CONFIG)

    def run(env, *settings, out="out"):
        flags = ["--no-plots", "--out", out, *(f"--set={setting}" for setting in settings)]
        result = graphcode("run", "small.yaml", *flags, env=env, cwd=tmp_path)
        lines = (tmp_path / out / "points.jsonl").read_text().splitlines()
        facts = json.loads((tmp_path / out / "run.json").read_text())
        return result, facts, [json.loads(line) for line in lines]

    return run


def test_google_benchmarks_variables_have_no_effect(measure, tmp_path):
    result, _, [point] = measure(BENCHMARK_VARIABLES)
    assert (point["status"], len(point["samples_s"]), result.stderr) == ("ok", 3, "")
    assert all(0 < seconds < 1 for seconds in point["samples_s"])
    assert result.stdout.startswith("small on ")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["out", "small.yaml"]


@pytest.fixture
def openmp(graphcode):
    listed = json.loads(graphcode("variants", "--format", "json").stdout)
    if not next(entry["runnable"] for entry in listed if entry["name"] == "openmp/sparse"):
        pytest.skip("the program was built without OpenMP")


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two cores")
@pytest.mark.parametrize(
    ("binding", "status"), [("master", "skipped"), ("close", "ok"), ("spread", "ok")]
)
@pytest.mark.usefixtures("openmp")
def test_threads_that_are_bound_to_one_core_get_no_time(measure, binding, status):
    _, _, [point] = measure({"OMP_PROC_BIND": binding}, "variants=openmp/sparse", "threads=3")
    assert (point["status"], "OMP_PROC_BIND" in point["reason"]) == (status, status == "skipped")


@pytest.mark.parametrize(
    ("variable", "value", "status"),
    [
        ("OMP_THREAD_LIMIT", "1", "skipped"),
        ("OMP_MAX_ACTIVE_LEVELS", "0", "skipped"),
        ("OMP_DYNAMIC", "true", "ok"),
        ("OMP_NUM_THREADS", "1", "ok"),
    ],
)
@pytest.mark.usefixtures("openmp")
def test_a_point_has_all_its_openmp_threads_or_no_time(measure, variable, value, status):
    # With this, each thread of a parallel region says how many there are.
    env = {variable: value, "OMP_DISPLAY_AFFINITY": "true", "OMP_AFFINITY_FORMAT": "team of %N"}
    settings = ["variants=openmp/sparse", "threads=[1, 2]", "dataset.items=5000"]
    result, facts, [one, two] = measure(env, *settings)
    assert (one["status"], two["threads"], two["status"]) == ("ok", 2, status)
    assert ("team of 2" in result.stderr + result.stdout) == (status == "ok")
    assert (variable in two["reason"]) == (status == "skipped")
    assert facts["machine"]["omp"][variable] == value


def test_other_variables_are_recorded_and_keep_a_run_from_resuming(graphcode, measure, tmp_path):
    env = {"CUDA_LAUNCH_BLOCKING": "1", "MALLOC_ARENA_MAX": "1", "CUDA_VISIBLE_DEVICES": "0"}
    result, facts, [point] = measure({**env, "CUDA_HOME": "/home/someone"})
    assert env.items() <= facts["machine"]["environment"].items()
    assert "CUDA_HOME" not in facts["machine"]["environment"]
    assert "nice" in facts["machine"]["limits"]
    assert (result.stderr, "debug_environment" in point["flags"]) == ("", False)
    resume = ["run", "small.yaml", "--no-plots", "--resume", "out"]
    refused = graphcode(*resume, env={**env, "MALLOC_ARENA_MAX": None}, cwd=tmp_path, check=False)
    assert 'MALLOC_ARENA_MAX was "1" and is now not set' in refused.stderr
    graphcode(*resume, env={**env, "CUDA_VISIBLE_DEVICES": "0,1"}, cwd=tmp_path)


def test_a_debugging_allocator_flags_the_points(graphcode, measure, tmp_path):
    result, _, [point] = measure({"MALLOC_PERTURB_": "85"})
    assert "MALLOC_PERTURB_ slows searches down" in result.stderr
    assert "debug_environment" in point["flags"]
    measure({"MALLOC_PERTURB_": None}, out="plain")
    compared = graphcode("compare", tmp_path / "plain", tmp_path / "out").stdout
    assert "environments differ: environment.MALLOC_PERTURB_" in compared


@pytest.mark.parametrize("variable", ["PMI_SIZE", "MV2_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS"])
def test_the_launcher_of_another_mpi_is_refused(graphcode, variable):
    """The variable that such a launcher sets stands in for it."""
    command = ["run", "demo", "--dry-run"]
    refused = graphcode(*command, env={variable: 4}, check=False)
    assert refused.returncode == 1
    assert "one of 4 processes" in refused.stderr
    graphcode(*command, env={variable: 1})
