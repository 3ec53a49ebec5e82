#pragma once

#include <memory>
#include <vector>

#include "graphcode/ranking.hpp"

namespace graphcode::sharded {

using HostBlocks = std::vector<std::shared_ptr<void>>;

/// A block of each size. All come from `pin` if that can give `spare_bytes` more besides.
///
/// Otherwise all are ordinary memory, which CUDA copies more slowly, through a small pinned buffer
/// of its own. WSL2 may refuse to pin more than about 1 GB. Throws OutOfMemory.
HostBlocks allocate_blocks(const std::vector<std::size_t>& sizes, std::size_t spare_bytes,
                           HostAllocator pin);

}  // namespace graphcode::sharded
