#include "impl/sharded/split.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/arithmetic.hpp"

namespace graphcode::sharded {

std::vector<CollectionView> split_by_shares(CollectionView items,
                                            const std::vector<double>& shares) {
  const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
  std::vector<CollectionView> shards;
  double so_far = 0;
  std::size_t first = 0;
  for (const double share : shares) {
    so_far += share;
    const auto last =
        static_cast<std::size_t>(std::llround(so_far / total * static_cast<double>(items.size())));
    shards.push_back(items.slice(first, last - first));
    first = last;
  }
  return shards;
}

std::vector<CollectionView> split_to_fit(
    CollectionView items, std::uint64_t budget,
    const std::function<std::uint64_t(CollectionView)>& bytes) {
  std::vector<CollectionView> shards;
  std::vector<CollectionView> waiting = {items};
  while (!waiting.empty()) {
    const CollectionView shard = waiting.back();
    waiting.pop_back();
    if (shard.size() == 0) continue;
    const std::uint64_t needed = bytes(shard);
    if (needed <= budget || shard.size() == 1) {
      shards.push_back(shard);
      continue;
    }
    // A tenth to spare, so that uneven items seldom call for a second cut.
    const std::size_t count = std::min<std::uint64_t>(
        shard.size(), divide_up(needed + needed / 10, std::max<std::uint64_t>(budget, 1)));
    const std::vector<CollectionView> pieces =
        split_by_shares(shard, std::vector<double>(count, 1));
    waiting.insert(waiting.end(), pieces.rbegin(), pieces.rend());
  }
  return shards;
}

}  // namespace graphcode::sharded
