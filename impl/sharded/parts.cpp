#include "impl/sharded/parts.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/arithmetic.hpp"

namespace graphcode::sharded {

std::vector<CollectionView> split_by_shares(CollectionView items,
                                            const std::vector<double>& shares) {
  const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
  std::vector<CollectionView> parts;
  double so_far = 0;
  std::size_t first = 0;
  for (const double share : shares) {
    so_far += share;
    const auto last =
        static_cast<std::size_t>(std::llround(so_far / total * static_cast<double>(items.size())));
    parts.push_back(items.slice(first, last - first));
    first = last;
  }
  return parts;
}

std::vector<CollectionView> split_to_fit(
    CollectionView items, std::uint64_t budget,
    const std::function<std::uint64_t(CollectionView)>& bytes) {
  std::vector<CollectionView> parts;
  std::vector<CollectionView> waiting = {items};
  while (!waiting.empty()) {
    const CollectionView part = waiting.back();
    waiting.pop_back();
    if (part.size() == 0) continue;
    const std::uint64_t needed = bytes(part);
    if (needed <= budget || part.size() == 1) {
      parts.push_back(part);
      continue;
    }
    // A tenth to spare, so that uneven items seldom call for a second cut.
    const std::size_t count = std::min<std::uint64_t>(
        part.size(), divide_up(needed + needed / 10, std::max<std::uint64_t>(budget, 1)));
    const std::vector<CollectionView> pieces = split_by_shares(part, std::vector<double>(count, 1));
    waiting.insert(waiting.end(), pieces.rbegin(), pieces.rend());
  }
  return parts;
}

}  // namespace graphcode::sharded
