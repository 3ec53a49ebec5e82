#include "impl/cuda/support/device.hpp"

#include <algorithm>

#include "graphcode/errors.hpp"
#include "impl/cuda/support/check.hpp"

namespace graphcode::cuda {
namespace {

std::size_t attribute(cudaDeviceAttr which) {
  int gpu = 0;
  int value = 0;
  check(cudaGetDevice(&gpu), "finding the current GPU");
  check(cudaDeviceGetAttribute(&value, which, gpu), "reading the GPU's limits");
  return static_cast<std::size_t>(value);
}

}  // namespace

std::string gpu_skip_reason() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaSuccess) return count > 0 ? "" : "no GPU found";
  int driver = 0;
  if (cudaDriverGetVersion(&driver) == cudaSuccess && driver == 0) {
    return "no GPU: no NVIDIA driver is installed";
  }
  return std::string("no usable GPU: ") + cudaGetErrorString(status);
}

unsigned gpu_count() {
  int count = 0;
  check(cudaGetDeviceCount(&count), "counting GPUs");
  return static_cast<unsigned>(count);
}

void use_gpu(unsigned gpu) {
  static const unsigned count = gpu_count();
  if (gpu >= count) {
    throw Unsupported("there is no GPU " + std::to_string(gpu) + "; this machine has " +
                      std::to_string(count) + ", numbered from 0");
  }
  check(cudaSetDevice(static_cast<int>(gpu)), "choosing the GPU");
}

DeviceLimits device_limits() {
  DeviceLimits limits{};
  limits.multiprocessors = static_cast<unsigned>(attribute(cudaDevAttrMultiProcessorCount));
  limits.shared_per_multiprocessor = attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor);
  limits.shared_per_block = attribute(cudaDevAttrMaxSharedMemoryPerBlock);
#ifdef GRAPHCODE_CUDA_FALLBACK
  // An old GPU's limits, so that a new one can test the code that keeps to them.
  limits.watchdog = true;
#else
  limits.shared_per_block =
      std::max(limits.shared_per_block, attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin));
  limits.watchdog = attribute(cudaDevAttrKernelExecTimeout) != 0;
#endif
  return limits;
}

std::size_t free_device_bytes() {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "reading the GPU's free memory");
  return free;
}

}  // namespace graphcode::cuda
