#pragma once

#include "impl/cuda/index/aims.hpp"
#include "impl/cuda/index/batch_search.hpp"
#include "impl/cuda/index/single_search.hpp"

namespace graphcode::cuda {

/// Finds a top k of up to most_top() on the current GPU, for one query or for many. A view has at
/// least one item.
class TopSearch {
 public:
  /// The buffers that a small search takes, on each side. A large batch takes up to 32 MB.
  static constexpr std::size_t least_bytes = 256 << 10;

  explicit TopSearch(bool resident) : single_(resident) {}

  std::size_t most_top() const { return most_top_; }
  /// `aim` is that of the order and the filter, and `out` is reset, in pinned memory. A query with
  /// too few hits gets `no_hit` for the rest.
  void rank(const TopView& view, const Aim& aim, Span<const Query> queries, const Filter& filter,
            Rankings& out, PhaseTimes* phases);
  void release_gpu() { single_.release_gpu(); }

  std::size_t device_bytes() const { return batch_.device_bytes() + single_.device_bytes(); }
  std::size_t host_bytes() const { return batch_.host_bytes() + single_.host_bytes(); }

 private:
  std::size_t most_top_ = BatchSearch::most_top();
  BatchSearch batch_;
  SingleSearch single_;  ///< Last, so that a resident kernel ends before anything is freed.
};

}  // namespace graphcode::cuda
