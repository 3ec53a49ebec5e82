#include "impl/cpu/simd/kernels.hpp"

#include "graphcode/errors.hpp"

namespace graphcode::simd {

OptionSpec simd_option() {
  return word_option("simd", "The vector instructions; auto takes the widest that the CPU has",
                     "auto", {"auto", "avx512", "avx2", "neon", "portable"});
}

const Kernels& choose_kernels(const Options& options) {
  const std::string& level = options.text("simd");
  const auto allows = [&level](const char* name) { return level == "auto" || level == name; };
#if defined(__x86_64__)
  const bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi");
  if (allows("avx512") && has_avx2 && __builtin_cpu_supports("avx512bw")) return avx512_kernels;
  if (allows("avx2") && has_avx2) return avx2_kernels;
#elif defined(__aarch64__)
  if (allows("neon")) return neon_kernels;
#endif
  if (allows("portable")) return portable_kernels;
  throw Unsupported("this CPU lacks " + level);
}

}  // namespace graphcode::simd
