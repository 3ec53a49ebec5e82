#pragma once

#include <gtest/gtest.h>

#include <vector>

#include "core/reference.hpp"
#include "graphcode/dataset.hpp"

namespace graphcode::testing {

/// Generated articles: most scores are shared by many items, so every border has ties across it.
inline Collection articles(std::size_t count) {
  return generate_dataset({"wapo", count}).collection;
}

/// Holds anything with Variant's `search` to the reference, on a batch of three queries.
template <typename Searcher>
void expect_exact(Searcher& searcher, CollectionView items) {
  std::vector<Query> queries(3);
  for (std::size_t i = 0; i < queries.size(); ++i) queries[i] = make_query(items.collection()[i]);
  Rankings found;
  for (const std::size_t top : {std::size_t{1}, std::size_t{10}, std::size_t{200}, top_all}) {
    found.poison();
    searcher.search(queries, top, found, nullptr);
    ASSERT_EQ(found.size(), queries.size());
    for (std::size_t i = 0; i < queries.size(); ++i) {
      ASSERT_EQ(describe_difference(found[i], reference_ranking(items, queries[i], top)), "")
          << "query " << i << ", top " << top;
    }
  }
}

}  // namespace graphcode::testing
