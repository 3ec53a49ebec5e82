#pragma once

#include <cstddef>
#include <string>

namespace graphcode {
namespace cuda {

/// What launches on the current GPU must respect.
struct DeviceLimits {
  unsigned multiprocessors;
  std::size_t shared_per_block;
  std::size_t shared_per_multiprocessor;
  bool watchdog;  ///< The driver ends a kernel that runs for some seconds.
};

/// Why no CUDA variant can run here, or empty.
std::string gpu_skip_reason();

unsigned gpu_count();

/// Makes this GPU the calling thread's. Throws Unsupported if there is no such GPU.
void use_gpu(unsigned gpu);

DeviceLimits device_limits();

std::size_t free_device_bytes();

}  // namespace cuda
}  // namespace graphcode
