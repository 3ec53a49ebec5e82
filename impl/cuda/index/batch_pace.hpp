// How much of a batch one launch takes. Only a display's watchdog makes that less than three waves.
//
// A query that ties with every item takes thousands of times as long as a usual one, and the host
// cannot tell them apart. Sizing all launches for it would leave the GPU idle. So where the budget
// has no room for ties, a block that meets any gives up, and its query is searched again with care.
// Otherwise it gives up only for so many that the rest of the batch would wait for it.
#pragma once

#include <cstddef>

#include "impl/cuda/index/work_bounds.hpp"

namespace graphcode::cuda {

struct BatchPace {
  enum class Way : std::uint8_t {
    usual,
    leaving_ties,  ///< All that overflow a block's list.
    careful,  ///< One launch at a time, without groups, and with several blocks for each query.
  };

  Way way;
  std::size_t queries;  ///< The most in one launch.
  std::uint32_t least_ranges = 1;
  std::uint32_t parts = 1;  ///< The launches into which even a single query must be cut.
};

/// What the pace depends on.
struct BatchLoad {
  const LaunchBudget& budget;
  const WorkBounds& bounds;
  std::size_t tiles;
  std::size_t terms;  ///< Of the longest query, or as many as take as long to count.
  std::size_t blocks_at_once;
  std::size_t launches_at_once;

  BatchPace first_pace() const;
  BatchPace careful_pace() const;
};

}  // namespace graphcode::cuda
