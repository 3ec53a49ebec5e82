// Threads for loading, preparing and verifying. A timed search schedules its own.
#pragma once

#include <cstddef>
#include <functional>

namespace graphcode {

/// What one thread writes is aligned to this, so that no two share a cache line or its neighbour.
constexpr std::size_t thread_alignment = 128;

/// The cores that this process may use: its affinity mask, capped by a container's CPU quota.
unsigned usable_cores();

/// Lowers usable_cores(), for a process that shares its cores. Call it before starting threads.
void limit_usable_cores(unsigned most);

/// Calls `work(first, last)` for consecutive ranges of at most `grain` that cover [0, count), on
/// up to `threads` threads. After an exception no range is started, and the caller gets it.
void parallel_ranges(std::size_t count, std::size_t grain,
                     const std::function<void(std::size_t, std::size_t)>& work,
                     unsigned threads = usable_cores());

}  // namespace graphcode
