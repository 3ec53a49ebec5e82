"""cmake/Nvcc.cmake, with shell scripts that stand in for the toolkits of other machines."""

import shutil
import subprocess

import pytest

NVCC = """#!/bin/sh
case "$*" in
  --version) echo "Cuda compilation tools, release {version}, V{version}.119" ;;
  --help) echo "Allowed values: 'sm_{lowest}','sm_80','sm_86'" ;;
  *{accepts}*)
    for program; do :; done
    printf '#!/bin/sh\\necho "{finds}"\\n' >"$program" && /bin/chmod +x "$program" ;;
  *) echo "error: parameter packs not expanded" >&2; exit 1 ;;
esac
"""


class Machine:
    def __init__(self, root, source_dir):
        self.root = root
        self.module = source_dir / "cmake" / "Nvcc.cmake"

    def install(self, path, script="#!/bin/sh\n"):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(script)
        file.chmod(0o755)

    def install_nvcc(self, folder, version, accepts="", lowest=52, finds=""):
        """It compiles only if its command line holds `accepts`. Its program prints `finds`."""
        script = NVCC.format(version=version, accepts=accepts, lowest=lowest, finds=finds)
        self.install(f"{folder}/bin/nvcc", script)

    def configure(self, cuda="AUTO", **variables):
        """The exit status, the choice as `nvcc host architectures`, and the messages."""
        script = self.root / "choose.cmake"
        script.write_text(
            f'cmake_minimum_required(VERSION 3.18)\ninclude("{self.module}")\n'
            f'graphcode_choose_nvcc("{self.root}")\n'
            'message(STATUS "${chosen_nvcc} ${chosen_host} ${chosen_architectures}")\n'
        )
        result = subprocess.run(
            [shutil.which("cmake"), f"-DGRAPHCODE_CUDA={cuda}", "-P", script],
            cwd=self.root,
            env={"PATH": f"{self.root}/module/bin:{self.root}/usr/bin", **variables},
            capture_output=True,
            text=True,
            check=False,
        )
        choice = result.stdout.removeprefix("--").replace(str(self.root), "").strip()
        return result.returncode, choice, " ".join(result.stderr.split())


@pytest.fixture
def machine(tmp_path, source_dir):
    return Machine(tmp_path, source_dir)


def test_the_newest_toolkit_is_preferred_to_the_distributions(machine):
    machine.install_nvcc("usr", "11.5")
    machine.install_nvcc("usr/local/cuda-9.2", "9.2")
    machine.install_nvcc("usr/local/cuda-12.4", "12.4", finds="sm_89")
    assert machine.configure() == (0, "/usr/local/cuda-12.4/bin/nvcc default 86", "")


def test_the_users_choice_is_preferred_to_the_newest(machine):
    machine.install_nvcc("usr/local/cuda", "13.0")
    machine.install_nvcc("module", "12.0")
    machine.install_nvcc("usr", "11.5")
    assert machine.configure()[1] == "/module/bin/nvcc default 52"
    named = machine.configure(CUDACXX=f"{machine.root}/usr/bin/nvcc --threads 2")
    assert named[1] == "/usr/bin/nvcc default 52"


def test_ubuntu_22_04s_nvcc_gets_a_host_compiler_that_works(machine):
    machine.install_nvcc("usr", "11.5", accepts="g++-10")
    for version in (9, 10, 11):
        machine.install(f"usr/bin/g++-{version}")
    assert machine.configure() == (0, "/usr/bin/nvcc /usr/bin/g++-10 52", "")


@pytest.mark.parametrize(
    ("finds", "cause"),
    [("sm_61", "the sm_61 GPU"), ("old driver", "too new for the NVIDIA driver")],
)
def test_a_toolkit_too_new_for_the_machine_is_the_last_resort(machine, finds, cause):
    machine.install_nvcc("usr/local/cuda", "13.0", lowest=75, finds=finds)
    status, choice, messages = machine.configure()
    assert (status, choice) == (0, "/usr/local/cuda/bin/nvcc default 75")
    assert cause in messages
    machine.install_nvcc("usr", "12.0", finds="sm_61")
    assert machine.configure()[1] == "/usr/bin/nvcc default 52"


def test_a_failing_nvcc_is_reported_and_is_an_error_beside_a_gpu(machine):
    machine.install_nvcc("usr", "11.5", accepts="g++-10")
    status, choice, messages = machine.configure()
    assert (status, choice) == (0, "")
    assert "parameter packs not expanded" in messages
    assert "apt install g++-10" in messages
    assert machine.configure("ON")[0] == 1
    machine.install("usr/bin/nvidia-smi", "#!/bin/sh\necho 'GPU 0: NVIDIA GeForce RTX 3060'\n")
    status, _, messages = machine.configure()
    assert status == 1
    assert "-DGRAPHCODE_CUDA=OFF" in messages


def test_a_missing_nvcc_is_mentioned_only_where_it_matters(machine):
    assert machine.configure() == (0, "", "")
    assert "/absent/nvcc fails" in machine.configure(CUDACXX="/absent/nvcc")[2]
    assert machine.configure("ON")[0] == 1
    machine.install("etc/nv_tegra_release")
    status, _, messages = machine.configure()
    assert status == 0
    assert "no nvcc was found" in messages
