#pragma once

#include "impl/cuda/index/batch_search.hpp"
#include "impl/cuda/index/single_search.hpp"

namespace graphcode::cuda {

/// Finds a top k of up to routing::most_top on the current GPU, for one query or for many.
class TopSearch {
 public:
  /// The buffers that a small search takes, on each side. A large batch takes up to 32 MB.
  static constexpr std::size_t least_bytes = 256 << 10;

  explicit TopSearch(bool resident) : single_(resident) {}

  /// `out` is reset, in pinned memory, and the view has at least one item.
  void rank(const TopView& view, Span<const Query> queries, Rankings& out, PhaseTimes* phases);
  void release_gpu() { single_.release_gpu(); }

  std::size_t device_bytes() const { return batch_.device_bytes() + single_.device_bytes(); }
  std::size_t host_bytes() const { return batch_.host_bytes() + single_.host_bytes(); }

 private:
  BatchSearch batch_;
  SingleSearch single_;  ///< Last, so that a resident kernel ends before anything is freed.
};

}  // namespace graphcode::cuda
