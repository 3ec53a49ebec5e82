# shellcheck shell=bash disable=SC2154
# The toolchain of a Jetson Nano (JetPack 4.6, Ubuntu 18.04): g++ 8 from the system's packages,
# and CMake and the libraries that are too old there in build-tools/jetson.
jetson_prefix=$tools/jetson

# Puts CMake 3.18, the oldest that the project supports, first on the PATH.
need_cmake_3_18() {
  local venv=$tools/cmake-3.18
  if [[ ! -x $venv/bin/cmake ]]; then
    say "Installing CMake 3.18 into $venv"
    need_packages ca-certificates python3 python3-venv
    python3 -m venv "$venv"
    # The pip of Ubuntu 18.04 predates wheels for Arm.
    "$venv/bin/python" -m pip install --quiet --upgrade pip
    "$venv/bin/python" -m pip install --quiet --only-binary :all: 'cmake==3.18.*'
  fi
  PATH=$venv/bin:$PATH
}

# from_source OWNER/NAME TAG FOLDER [CMAKE ARGUMENT]...; FOLDER is where its CMakeLists.txt is.
from_source() {
  local work=$jetson_prefix/src/${1#*/}-$2
  [[ ! -e $work/installed ]] || return 0
  say "Building $1 $2 from source into $jetson_prefix"
  rm -rf "$work"
  git -c advice.detachedHead=false clone --quiet --depth 1 --branch "$2" \
    "https://github.com/$1" "$work"
  cmake -S "$work/$3" -B "$work/out" -G Ninja -DCMAKE_BUILD_TYPE=Release -DBUILD_SHARED_LIBS=OFF \
    -DCMAKE_POSITION_INDEPENDENT_CODE=ON -DCMAKE_INSTALL_PREFIX="$jetson_prefix" \
    -DCMAKE_INSTALL_LIBDIR=lib "${@:4}" >&2
  build "$work/out" install
  touch "$work/installed"
}

# The versions are Debian 12's, with which the project is tested.
need_jetson_libraries() {
  from_source google/benchmark v1.7.1 . -DBENCHMARK_ENABLE_TESTING=OFF -DBENCHMARK_ENABLE_WERROR=OFF
  from_source google/googletest release-1.12.1 . -DBUILD_GMOCK=OFF
  from_source jbeder/yaml-cpp yaml-cpp-0.7.0 . -DYAML_CPP_BUILD_TESTS=OFF -DYAML_CPP_BUILD_TOOLS=OFF
  from_source CLIUtils/CLI11 v2.1.2 . -DCLI11_BUILD_TESTS=OFF -DCLI11_BUILD_EXAMPLES=OFF \
    -DCLI11_BUILD_DOCS=OFF
  from_source fmtlib/fmt 9.1.0 . -DFMT_TEST=OFF -DFMT_DOC=OFF
  from_source nlohmann/json v3.11.2 . -DJSON_BuildTests=OFF
  from_source Cyan4973/xxHash v0.8.1 cmake_unofficial -DXXHASH_BUILD_XXHSUM=OFF
  export CMAKE_PREFIX_PATH=$jetson_prefix${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}
}

need_jetson_toolchain() {
  need_packages "${portable_packages[@]}" g++-8
  export CC=gcc-8 CXX=g++-8 CUDAHOSTCXX=g++-8
  need_cmake_3_18
  need_jetson_libraries
}
