// Makes the real GPU behave like that of another machine. See pretended_gpu.cpp.
#pragma once

#include <cstddef>
#include <cstdint>

namespace graphcode::testing {

struct PretendedGpu {
  bool is_integrated = false;
  bool reports_no_free_memory = false;  ///< As a Jetson does when the file cache has filled up.
  std::size_t most_pinned_at_once = SIZE_MAX;
  int refused_pins = 0;
};

inline PretendedGpu& pretended_gpu() {
  static PretendedGpu gpu;
  return gpu;
}

}  // namespace graphcode::testing
