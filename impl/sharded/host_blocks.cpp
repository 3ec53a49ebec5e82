#include "impl/sharded/host_blocks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "core/limits.hpp"
#include "core/quantities.hpp"
#include "graphcode/errors.hpp"

namespace graphcode::sharded {
namespace {

HostBlocks allocate_each(const std::vector<std::size_t>& sizes, HostAllocator allocate) {
  HostBlocks blocks;
  blocks.reserve(sizes.size());
  for (const std::size_t size : sizes) blocks.push_back(allocate(std::max<std::size_t>(size, 1)));
  return blocks;
}

}  // namespace

HostBlocks allocate_blocks(const std::vector<std::size_t>& sizes, std::size_t spare_bytes,
                           HostAllocator pin) {
  try {
    const std::shared_ptr<void> spare = pin(spare_bytes);
    return allocate_each(sizes, pin);
  } catch (const OutOfMemory&) {
    // The heap would promise memory that is not there, and the kernel would then kill the process.
    const std::uint64_t needed = std::accumulate(sizes.begin(), sizes.end(), std::uint64_t{0});
    const std::uint64_t available = available_memory();
    if (needed > available) {
      throw OutOfMemory(fmt::format("needs {} of host memory, and {} is available",
                                    format_bytes(needed), format_bytes(available)));
    }
    return allocate_each(sizes, allocate_on_heap);
  }
}

}  // namespace graphcode::sharded
