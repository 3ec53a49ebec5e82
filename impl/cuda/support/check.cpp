#include "impl/cuda/support/check.hpp"

#include <string>

#include "graphcode/errors.hpp"

namespace graphcode::cuda {

void throw_failure(cudaError_t status, const char* doing) {
  // Otherwise a failure that the run survives would be blamed on the next launch.
  check_later(cudaGetLastError());
  const std::string message = std::string(doing) + ": " + cudaGetErrorString(status);
  if (status == cudaErrorMemoryAllocation) throw OutOfMemory(message);
  if (status == cudaErrorNoKernelImageForDevice) {
    throw Unsupported(message + "; build for this GPU with CMAKE_CUDA_ARCHITECTURES");
  }
  throw DeviceFault(message);
}

}  // namespace graphcode::cuda
