// Checked launches that keep to the GPU's limits on registers and shared memory.
#pragma once

#include <cstddef>

#include "graphcode/variant.hpp"
#include "impl/cuda/support/check.hpp"
#include "impl/cuda/support/device.hpp"

namespace graphcode {
namespace cuda {

constexpr unsigned warp_size = 32;

struct Shape {
  std::size_t blocks = 1;
  unsigned threads = warp_size;
  std::size_t shared_bytes = 0;
};

class UntypedLauncher {
 public:
  /// Reads the options `block` and `max_blocks`, where they are set.
  UntypedLauncher(const void* kernel, const Options& options);

  const DeviceLimits& limits() const { return limits_; }
  /// The `block` option.
  unsigned threads() const { return threads_; }
  bool fits(unsigned threads, std::size_t shared_bytes) const {
    return threads <= most_threads_ && shared_bytes <= most_shared_;
  }
  /// How many such blocks the whole GPU runs at once.
  std::size_t resident_blocks(unsigned threads, std::size_t shared_bytes) const;

  /// A warp for each of `items`, with shared memory for the block and for each warp. Where that
  /// does not fit at the `block` option, as for a huge query, the blocks get fewer warps.
  Shape warp_per_item(std::size_t items, std::size_t block_bytes, std::size_t warp_bytes) const;

  /// The blocks that a launch of this shape really has.
  std::size_t grid_of(const Shape& shape) const;

 protected:
  void launch(Shape shape, cudaStream_t stream, const void* job) const;

 private:
  const void* kernel_;
  DeviceLimits limits_;
  unsigned threads_ = 0;
  unsigned most_threads_ = 0;
  std::size_t most_shared_ = 0;
  std::size_t max_blocks_ = 0;
};

/// Launches `__global__ void kernel(Job)`. Under `max_blocks` the grid is cut to that many blocks,
/// each alone on its multiprocessor, so such a kernel must stride over its work.
template <typename Job>
class Launcher : public UntypedLauncher {
 public:
  explicit Launcher(void (*kernel)(Job), const Options& options = {})
      : UntypedLauncher(reinterpret_cast<const void*>(kernel), options) {}

  void operator()(const Shape& shape, cudaStream_t stream, const Job& job) const {
    launch(shape, stream, &job);
  }
};

}  // namespace cuda
}  // namespace graphcode
