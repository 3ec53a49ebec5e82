# shellcheck shell=bash disable=SC2154
# Everything builds file by file with g++ 15, where a missing #include shows
source scripts/lib/conda.sh
need_test_toolchain
need_conda_packages gcc-15 gxx_linux-64=15
# Its programs need its own libstdc++, which is newer than the system's.
mkdir -p "$work/libraries"
ln -sf "$tools/gcc-15/lib/libstdc++.so.6" "$work/libraries"
wrap_compilers "$tools/gcc-15/bin/x86_64-conda-linux-gnu-" -Wl,-rpath,"$work/libraries"

cuda=OFF
if nvcc=$(find_nvcc) && [[ $("$nvcc" --version) =~ release\ ([0-9]+) ]] &&
  ((BASH_REMATCH[1] >= 13)); then
  cuda=ON
else
  say "Only CUDA 13 and later accept g++ 15, so the CUDA variants are left out of this check"
fi

# Optimising would find nothing more, and take much longer.
CC=$work/gcc CXX=$work/g++ CUDAHOSTCXX=$work/g++ configure "$work/build" -DCMAKE_UNITY_BUILD=OFF \
  -DCMAKE_BUILD_TYPE=Unoptimised -DGRAPHCODE_CUDA=$cuda \
  -DCMAKE_LIBRARY_ARCHITECTURE=x86_64-linux-gnu
build "$work/build" all
"$work/build/graphcode" verify datasets/sample --variant sequential/sparse
