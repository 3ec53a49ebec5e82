#include "impl/cuda/index/batch_pace.hpp"

#include <algorithm>

#include "core/arithmetic.hpp"
#include "impl/cuda/index/routing.hpp"

namespace graphcode::cuda {
namespace {

/// How many times `each` fits into `limit`, from 1 to `most`.
std::size_t times_within(double limit, double each, std::size_t most) {
  if (each * static_cast<double>(most) <= limit) return std::max<std::size_t>(most, 1);
  return std::max<std::size_t>(static_cast<std::size_t>(limit / each), 1);
}

}  // namespace

BatchPace BatchLoad::first_pace() const {
  const double launch_steps = budget.steps() / static_cast<double>(launches_at_once);
  const std::size_t most = blocks_at_once * routing::waves_per_launch;
  const double tied = bounds.with_ties(terms);
  if (tied * static_cast<double>(blocks_at_once) <= launch_steps) {
    return {BatchPace::Way::usual, times_within(launch_steps, tied, most)};
  }
  const double untied = bounds.without_ties(terms);
  if (untied > std::min(launch_steps, batch_block_steps(budget))) return careful_pace();
  return {BatchPace::Way::leaving_ties, times_within(launch_steps, untied, most)};
}

BatchPace BatchLoad::careful_pace() const {
  const std::size_t ranges = std::max(
      divide_up(tiles,
                times_within(batch_block_steps(budget), bounds.tile_with_ties(terms), tiles)),
      std::min(tiles, routing::blocks_for_ties));
  const double tied = bounds.with_ties(terms);
  return {BatchPace::Way::careful,
          times_within(budget.steps(), tied, blocks_at_once * routing::waves_per_launch / ranges),
          static_cast<std::uint32_t>(ranges),
          LaunchBudget::parts_for(tied, budget.steps(), ranges)};
}

}  // namespace graphcode::cuda
