#include "impl/cpu/simd/loops.hpp"

namespace graphcode::simd {
namespace {

struct Portable : PlainSteps<Portable> {};

}  // namespace

const Kernels portable_kernels = Loops<Portable>::kernels();

}  // namespace graphcode::simd
