// The awkward collections and queries that every variant is held to, by `graphcode verify` and by
// the common test suite. They are the same on every machine.
#pragma once

#include <string>
#include <vector>

#include "graphcode/collection.hpp"
#include "graphcode/ranking.hpp"

namespace graphcode::cases {

struct Case {
  std::string label;
  Collection collection;
  std::size_t first = 0;  ///< The variant sees the items [first, first + count).
  std::size_t count = 0;
  std::vector<Query> queries;
  std::vector<std::string> query_names;  ///< If there are none, messages number the queries.
  std::vector<std::size_t> tops;
  /// Each query's whole ranking, or at least its best for the largest of `tops`.
  std::vector<std::vector<Hit>> expected;

  CollectionView items() const { return {collection, first, count}; }
};

using Cases = std::vector<Case>;

Cases awkward_sizes();
Cases empty_things();
Cases offset_views();
Cases wide_types();
Cases all_ties();
Cases ascending_quality();
Cases edge_columns();
Cases edges_past_1023();
Cases one_batch();
Cases counts_past_255();

/// All of the above, which even a slow variant gets through in a moment.
Cases quick_cases();

Cases seeded_random();
Cases many_queries();
Cases several_full_tiles();
Cases thousands_of_scores();
Cases more_scores_than_codes();
Cases largest_items();
Cases largest_query();
Cases counts_past_1023();
Cases edges_past_65535();

}  // namespace graphcode::cases
