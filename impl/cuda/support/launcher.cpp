#include "impl/cuda/support/launcher.hpp"

#include <algorithm>
#include <string>

#include "core/arithmetic.hpp"
#include "core/quantities.hpp"
#include "graphcode/errors.hpp"

namespace graphcode::cuda {
namespace {

constexpr std::size_t shared_without_opt_in = 48 << 10;
constexpr std::size_t largest_grid = 0x7FFFFFFF;

}  // namespace

UntypedLauncher::UntypedLauncher(const void* kernel, const Options& options)
    : kernel_(kernel), limits_(device_limits()) {
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, kernel), "loading a kernel");
  most_threads_ = static_cast<unsigned>(attributes.maxThreadsPerBlock);
  most_shared_ = limits_.shared_per_block - attributes.sharedSizeBytes;
  if (limits_.shared_per_block > shared_without_opt_in) {
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               static_cast<int>(most_shared_)),
          "raising a kernel's shared memory");
  }
  if (options.has("block")) threads_ = static_cast<unsigned>(options.count("block"));
  if (threads_ > most_threads_) {
    throw Unsupported("this GPU has registers for blocks of " + std::to_string(most_threads_) +
                      " threads, not " + std::to_string(threads_));
  }
  if (!options.has("max_blocks")) return;
  const bool all = options.text("max_blocks") == "all";
  max_blocks_ = all ? limits_.multiprocessors : options.count("max_blocks");
  if (max_blocks_ > limits_.multiprocessors) {
    throw Unsupported("max_blocks is " + std::to_string(max_blocks_) + ", and this GPU has " +
                      std::to_string(limits_.multiprocessors) + " multiprocessors");
  }
}

std::size_t UntypedLauncher::resident_blocks(unsigned threads, std::size_t shared_bytes) const {
  int blocks = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel_, static_cast<int>(threads),
                                                      shared_bytes),
        "finding a kernel's occupancy");
  return static_cast<std::size_t>(std::max(blocks, 1)) * limits_.multiprocessors;
}

Shape UntypedLauncher::warp_per_item(std::size_t items, std::size_t block_bytes,
                                     std::size_t warp_bytes) const {
  std::size_t warps = threads_ / warp_size;
  while (warps > 1 && block_bytes + warps * warp_bytes > most_shared_) --warps;
  return {divide_up(items, warps), static_cast<unsigned>(warps) * warp_size,
          block_bytes + warps * warp_bytes};
}

std::size_t UntypedLauncher::grid_of(const Shape& shape) const {
  return std::min(shape.blocks, max_blocks_ != 0 ? max_blocks_ : largest_grid);
}

void UntypedLauncher::launch(Shape shape, cudaStream_t stream, const void* job) const {
  if (shape.blocks == 0) return;
  if (!fits(shape.threads, shape.shared_bytes)) {
    throw Unsupported("a block of " + std::to_string(shape.threads) + " threads with " +
                      format_bytes(shape.shared_bytes) +
                      " of shared memory does not fit this GPU; try a smaller block");
  }
  if (max_blocks_ != 0) {
    // Two blocks that each take over half of the shared memory cannot share a multiprocessor.
    const std::size_t over_half = std::min(limits_.shared_per_multiprocessor / 2 + 1, most_shared_);
    shape.shared_bytes = std::max(shape.shared_bytes, over_half);
  }
  void* argument = const_cast<void*>(job);
  check(cudaLaunchKernel(kernel_, dim3(static_cast<unsigned>(grid_of(shape))), dim3(shape.threads),
                         &argument, shape.shared_bytes, stream),
        "launching a kernel");
}

}  // namespace graphcode::cuda
