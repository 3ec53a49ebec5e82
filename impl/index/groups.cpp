#include "impl/index/groups.hpp"

#include <algorithm>

#include "core/arithmetic.hpp"
#include "core/parallel.hpp"

namespace graphcode::index {
namespace {

/// One item in this many is large, and a group is about as large as the least of them. Larger
/// groups are fewer to count, but reach the threshold by chance much more often.
constexpr std::size_t items_per_large_item = 128;
/// Enough to tell a share of one in a thousand from one in a hundred.
constexpr std::size_t most_sampled_groups = 4096;

/// The most terms of a small item.
std::size_t small_item_limit(CollectionView items) {
  std::vector<std::size_t> items_with(max_item_terms + 1);
  for (std::size_t i = 0; i < items.size(); ++i) ++items_with[items[i].terms.size()];
  std::size_t terms = max_item_terms;
  for (std::size_t large = 0; terms > 0 && large * items_per_large_item < items.size(); --terms) {
    large += items_with[terms];
  }
  return terms;
}

/// Groups are runs of the collection, so that the terms of one can be read back in one sweep.
void cut_groups(CollectionView items, std::vector<ItemGroup>& large,
                std::vector<ItemGroup>& small) {
  const std::size_t limit = small_item_limit(items);
  std::size_t filled = 0;
  for (ItemIndex i = 0; i < items.size(); ++i) {
    const std::size_t terms = items[i].terms.size();
    const bool adjoins = !small.empty() && small.back().first + small.back().count == i;
    if (terms > limit) {
      large.push_back({i, 1});
    } else if (adjoins && filled + terms <= limit) {
      ++small.back().count;
      filled += terms;
    } else {
      small.push_back({i, 1});
      filled = terms;
    }
  }
}

}  // namespace

GroupIndex build_groups(CollectionView items, std::uint32_t tile_items) {
  if (items.size() <= tile_items) return {};
  std::vector<ItemGroup> large;
  std::vector<ItemGroup> small;
  cut_groups(items, large, small);
  if (small.empty() || (large.size() + small.size()) * 3 > items.size() * 2) return {};

  std::vector<ItemGroup> sample(std::min<std::size_t>(
      {divide_up<std::size_t>(small.size(), 16), most_sampled_groups, tile_items}));
  for (std::size_t i = 0; i < sample.size(); ++i)
    sample[i] = small[i * small.size() / sample.size()];

  GroupIndex built;
  std::vector<std::size_t> cuts{0};
  for (const std::vector<ItemGroup>* part : {&large, &sample, &small}) {
    const std::size_t start = built.groups.size();
    built.groups.insert(built.groups.end(), part->begin(), part->end());
    const auto tiles = divide_up<std::size_t>(part->size(), tile_items);
    for (std::size_t i = 1; i <= tiles; ++i) cuts.push_back(start + part->size() * i / tiles);
    if (part == &large) built.large_tiles = static_cast<std::uint32_t>(tiles);
  }
  built.tiles.resize(cuts.size() - 1);
  parallel_ranges(built.tiles.size(), 1, [&](std::size_t i, std::size_t) {
    const TermBuilder terms(items, {&built.groups[cuts[i]], cuts[i + 1] - cuts[i]});
    built.tiles[i] = build_term_tile(static_cast<ItemIndex>(cuts[i]), terms);
  });
  return built;
}

}  // namespace graphcode::index
