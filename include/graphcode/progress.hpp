#pragma once

#include <cstdint>
#include <functional>

namespace graphcode {

/// Told how much of a long job is done; `total` is 0 while unknown. Calls never overlap, though
/// they may come from any thread. May be empty.
using ProgressCallback = std::function<void(std::uint64_t done, std::uint64_t total)>;

}  // namespace graphcode
