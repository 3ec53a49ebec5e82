// The content hash of a collection that is spread over several processes.
#pragma once

#include <cstdint>
#include <string>

#include "graphcode/collection.hpp"

namespace graphcode {

/// The share of the content hash of items that start at index `first` of the whole. The shares
/// of all parts add up, modulo 2^64, to the number that format_hash() spells.
std::uint64_t content_hash_share(CollectionView items, std::size_t first);
std::string format_hash(std::uint64_t hash);

}  // namespace graphcode
