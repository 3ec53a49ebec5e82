// A config and its collection, as a list of points.
#pragma once

#include <vector>

#include "harness/peers.hpp"
#include "harness/point.hpp"

namespace graphcode::harness {

struct Plan {
  std::vector<ItemIndex> query_items;
  /// Distinct, and grouped by size, then order, then preparation, so that each is built once.
  std::vector<Point> points;
};

/// Throws InputError for what only the collection reveals, such as a query that it lacks.
Plan make_plan(const Config& config, const Collection& collection, unsigned usable_cores,
               Peers* peers = nullptr);

/// floor((i + ½) · total / count) for each i below `count`.
std::vector<std::size_t> spread_evenly(std::size_t count, std::size_t total);

/// The first `count` items, by term count and then by index.
std::vector<ItemIndex> by_term_count(const Collection& collection, std::size_t count,
                                     Peers* peers = nullptr);

}  // namespace graphcode::harness
