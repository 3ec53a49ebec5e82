#pragma once

#include <vector>

#include "graphcode/collection.hpp"

namespace graphcode::search {

struct SharedEdge {
  TermId from;
  TermId to;
  Cell query_type;
  Cell item_type;
};

/// What an item's score is made of, in the query's order.
struct Explanation {
  std::vector<TermId> terms;
  std::vector<SharedEdge> edges;
};

Explanation explain(const Query& query, const Item& item);

}  // namespace graphcode::search
