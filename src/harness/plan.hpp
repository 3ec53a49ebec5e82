// A config and its collection, as queries and a list of points.
#pragma once

#include <vector>

#include "harness/group.hpp"
#include "harness/point.hpp"

namespace graphcode::harness {

struct Plan {
  std::vector<ItemIndex> query_items;
  std::vector<Point> points;
};

/// The distinct points for a collection of `items`. They are grouped by size, then order, then
/// preparation, so that each is built once. Throws InputError if the config does not fit.
std::vector<Point> list_points(const Config& config, std::uint64_t items, unsigned usable_cores);

/// `names` is what the group loaded. Throws InputError for a query that it lacks.
std::vector<ItemIndex> choose_queries(const Config& config, const Collection& names, Group& group);

}  // namespace graphcode::harness
