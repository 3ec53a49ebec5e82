#pragma once

#include "impl/cuda/index/batch_job.hpp"
#include "impl/cuda/order/selection_sorter.hpp"

namespace graphcode {
namespace cuda {

struct PickJob {
  const Score* scores;  ///< One query after another.
  std::uint32_t items;
  Aim aim;  ///< It needs no index.
  Delivery delivery;
  std::uint32_t least_terms[SelectionSorter::most_queries];
};

/// Picks a top k from the scores of all items, with any filter, in any order but `weighted`.
class ScorePicker {
 public:
  ScorePicker();

  /// False if a display's watchdog could end the launch.
  bool suits(std::size_t scores) const;
  /// Queues the work for up to SelectionSorter::most_queries of `out`'s rankings, from `first` on.
  /// Each has its `least_terms`. A query with too few hits gets `no_hit` for the rest.
  void pick(const Score* scores, std::size_t items, const Aim& aim,
            Span<const std::uint32_t> least_terms, Rankings& out, std::size_t first,
            cudaStream_t stream);
  std::size_t device_bytes() const { return gathering_.bytes() + gathered_.bytes(); }

 private:
  Launcher<PickJob> launcher_;
  LaunchBudget budget_ = launch_budget();
  DeviceBuffer<Gathering> gathering_;
  DeviceBuffer<KeyedHit> gathered_;
};

}  // namespace cuda
}  // namespace graphcode
