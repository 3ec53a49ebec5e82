// Ways to cut a collection into consecutive shards.
#pragma once

#include <functional>
#include <vector>

#include "graphcode/collection.hpp"

namespace graphcode::sharded {

/// One shard for each share, with items in proportion. The shares are not negative, nor all zero.
std::vector<CollectionView> split_by_shares(CollectionView items,
                                            const std::vector<double>& shares);

/// Shards, none empty, that each take at most `budget` bytes, unless one is a single item.
std::vector<CollectionView> split_to_fit(CollectionView items, std::uint64_t budget,
                                         const std::function<std::uint64_t(CollectionView)>& bytes);

}  // namespace graphcode::sharded
