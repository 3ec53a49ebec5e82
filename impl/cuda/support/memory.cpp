#include "impl/cuda/support/memory.hpp"

#include "core/quantities.hpp"
#include "graphcode/errors.hpp"
#include "impl/cuda/support/device.hpp"

namespace graphcode::cuda {

std::shared_ptr<void> allocate_on_device(std::size_t bytes) {
  void* memory = nullptr;
  try {
    check(cudaMalloc(&memory, bytes), "allocating GPU memory");
  } catch (const OutOfMemory&) {
    throw OutOfMemory("needs " + format_bytes(bytes) + ", the GPU has " +
                      format_bytes(free_device_bytes()) + " free; try sharded/stream");
  }
  return {memory, [](void* block) { check_later(cudaFree(block)); }};
}

std::shared_ptr<void> allocate_pinned(std::size_t bytes) {
  void* memory = nullptr;
  check(cudaHostAlloc(&memory, bytes, cudaHostAllocPortable | cudaHostAllocMapped),
        ("pinning " + format_bytes(bytes) + " of host memory").c_str());
  return {memory, [](void* block) { check_later(cudaFreeHost(block)); }};
}

}  // namespace graphcode::cuda
