#include "impl/cuda/ranker.hpp"

#include <algorithm>

namespace graphcode::cuda {

Ranker::Ranker(const MakeKernel& make, const Options& options)
    : kernel_(make(options)), ordering_(kernel_->make_ordering(options)) {}

std::unique_ptr<Layout> Ranker::lay_out(CollectionView items) {
  scores_.reserve(items.size());
  ordering_->reserve(items.size());
  return kernel_->lay_out(items);
}

void Ranker::rank(const Placed& placed, Span<const Query> queries, std::size_t top, Rankings& out,
                  PhaseTimes* phases) {
  const std::size_t items = placed.layout.items();
  out.reset(queries.size(), std::min(top, items), allocate_pinned);
  if (items == 0) return;
  for (const std::size_t q : kernel_->rank_directly(placed, queries, out, phases)) {
    clock_.start(stream_, phases);
    const DeviceQuery query = tables_.load(queries[q], kernel_->tables(), stream_);
    clock_.lap(&PhaseTimes::upload);
    kernel_->score(placed.layout, {placed.address, 0, items, query, scores_.data()}, stream_);
    clock_.lap(&PhaseTimes::score);
    ordering_->order({scores_.data(), items, queries[q], out, q, stream_, clock_});
    clock_.stop();
    kernel_->check_finished();
  }
}

std::size_t Ranker::working_bytes() const {
  return kernel_->scratch_bytes() + ordering_->device_bytes() + tables_.device_bytes() +
         scores_.bytes();
}

std::size_t Ranker::host_bytes() const {
  return kernel_->host_bytes() + ordering_->host_bytes() + tables_.host_bytes();
}

std::uint64_t Ranker::estimate_working_bytes(std::size_t items) {
  constexpr std::uint64_t fixed_bytes = 256 << 10;
  return fixed_bytes + items * (sizeof(Score) + Ordering::most_bytes_per_item);
}

}  // namespace graphcode::cuda
