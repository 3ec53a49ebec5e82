// The one way in which rankings of parts of a collection become the ranking of the whole.
#pragma once

#include "graphcode/ranking.hpp"

namespace graphcode {

/// The rankings of consecutive items, whose indices count from `first_item`.
struct RankedPart {
  const Rankings* rankings;
  std::size_t first_item;
};

/// Resets `out` to the `top` best of all parts, for each of `queries`. The parts are in the order
/// of their items, and each has ranked at least its own `top` best. A part may be empty.
void merge_parts(Span<const RankedPart> parts, std::size_t queries, std::size_t top, Rankings& out);

}  // namespace graphcode
