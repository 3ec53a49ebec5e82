#include "impl/cuda/index/tile_kernel.hpp"

#include <algorithm>

#include "impl/cuda/index/routing.hpp"
#include "impl/cuda/order/counting_sorter.hpp"

namespace graphcode::cuda {

namespace {

std::size_t widest_group(const Placed& placed) {
  return std::clamp<std::size_t>(routing::most_grouped_scores / placed.layout.items(), 1,
                                 SelectionSorter::most_queries);
}

}  // namespace

Footprint TileKernel::batch_bytes() {
  Footprint bytes;
  bytes.host = 2 * routing::most_grouped_query_bytes;  // The buffer grows by doubling.
  bytes.device = bytes.host + routing::most_grouped_scores * sizeof(Score);
  return bytes;
}

TileKernel::TileKernel(const Options& options, bool batches)
    : tile_items_(static_cast<std::uint32_t>(options.count("tile"))), batches_(batches) {}

std::unique_ptr<Layout> TileKernel::lay_out(CollectionView items) {
  return std::make_unique<TileLayout>(items, tile_items_);
}

std::unique_ptr<Sorter> TileKernel::make_sorter(const Options& /*options*/) {
  return groups_.make_sorter(std::make_unique<CountingSorter>());
}

void TileKernel::score(const Layout& layout, const ScoreJob& job, cudaStream_t stream) {
  scorer_.score(static_cast<const TileLayout&>(layout), job.layout, group_of_one(job.query),
                job.scores, stream);
}

std::vector<std::size_t> TileKernel::rank_directly(const Placed& placed, Span<const Query> queries,
                                                   Rankings& out, PhaseTimes* phases) {
  if (!batches_ || std::min(widest_group(placed), queries.size()) < 2 ||
      out.length() > SelectionSorter::most_top) {
    return Kernel::rank_directly(placed, queries, out, phases);
  }
  rank_groups(placed, {placed.layout.items(), queries, out, phases});
  return {};
}

bool TileKernel::picks(const Placed& placed) const {
  return picker_.suits(widest_group(placed) * placed.layout.items());
}

void TileKernel::pick(const Placed& placed, const Aim& aim, Span<const Query> queries,
                      const Filter& filter, Rankings& out, PhaseTimes* phases) {
  const std::size_t items = placed.layout.items();
  const auto pick_group = [&](const Score* scores, Span<const std::size_t> group,
                              cudaStream_t stream) {
    std::vector<std::uint32_t> least_terms;
    for (const std::size_t q : group) least_terms.push_back(filter.least_terms(queries[q]));
    picker_.pick(scores, items, aim, least_terms, out, group[0], stream);
  };
  rank_groups(placed, {items, queries, out, phases, pick_group});
}

void TileKernel::rank_groups(const Placed& placed, const GroupRanker::Batch& batch) {
  const auto& layout = static_cast<const TileLayout&>(placed.layout);
  std::vector<std::size_t> group;
  for (std::size_t q = 0; q < batch.queries.size(); group.clear()) {
    for (std::size_t bytes = 0; q < batch.queries.size() && group.size() < widest_group(placed);) {
      bytes += QueryGroupUpload::bytes_of(batch.queries[q]);
      if (bytes > routing::most_grouped_query_bytes && !group.empty()) break;
      group.push_back(q++);
    }
    groups_.rank(batch, group, [&](const QueryGroup& several, Score* scores, cudaStream_t stream) {
      scorer_.score(layout, placed.address, several, scores, stream);
    });
  }
}

}  // namespace graphcode::cuda
