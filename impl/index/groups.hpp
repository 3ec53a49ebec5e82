// A coarse index, in which one entry stands for several small items and has all their terms.
//
// A group shares at least as many terms with a query as any of its items, so one count rules them
// all out. That pays because a top k is mostly made of large items: they are counted first, each on
// its own, and set a threshold that few groups reach.
#pragma once

#include <cstdint>
#include <vector>

#include "impl/index/builder.hpp"
#include "impl/index/term_builder.hpp"

namespace graphcode {
namespace index {

/// Its tiles hold terms alone, and their items are places in `groups`.
struct GroupIndex {
  std::vector<ItemGroup> groups;
  /// First those of the large items, then one sample tile, then those of the small items. The
  /// sample repeats evenly spaced groups, and foretells how many will reach a threshold.
  std::vector<BuiltTile> tiles;
  std::uint32_t large_tiles = 0;
};

/// Empty where groups would not pay: for few items, or items that are all of much the same size.
GroupIndex build_groups(CollectionView items, std::uint32_t tile_items);

}  // namespace index
}  // namespace graphcode
