# shellcheck shell=bash disable=SC2154
# A wheel built here installs with pip and does the main job
source scripts/lib/installed.sh
need_toolchain
new_venv "$work/venv"
rm -rf "$work/dist"
CMAKE_BUILD_PARALLEL_LEVEL=$(job_count) "$work/venv/bin/pip" wheel --quiet --no-deps \
  --wheel-dir "$work/dist" .
"$work/venv/bin/pip" install --quiet "$work"/dist/*.whl
try_installed "$work/venv/bin"
try_python_example "$work/venv"
