#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "core/reference.hpp"
#include "graphcode/variant.hpp"
#include "impl/cuda/support/device.hpp"

namespace graphcode::scan_tests {

class NeedsGpu : public ::testing::Test {
 protected:
  void SetUp() override {
    const std::string reason = cuda::gpu_skip_reason();
    if (!reason.empty()) GTEST_SKIP() << reason;
  }
};

struct Size {
  unsigned terms;
  unsigned edges;
};

/// Exactly that many terms and edges. The terms are most of the first words of one vocabulary, in
/// random order, so that any two items share terms, and two dense ones share edges.
inline GraphCode drawn_item(Size size, unsigned types, std::mt19937& random) {
  std::vector<unsigned> words(size.terms + size.terms / 4);
  std::iota(words.begin(), words.end(), 0);
  std::shuffle(words.begin(), words.end(), random);
  GraphCode code;
  for (unsigned i = 0; i < size.terms; ++i) code.terms.push_back("w" + std::to_string(words[i]));
  code.node_types.assign(size.terms, 1);
  const std::uint64_t cells = std::uint64_t{size.terms} * (size.terms - 1);
  for (unsigned i = 0; i < size.edges; ++i) {
    const std::uint64_t cell = cells * i / size.edges + random() % (cells / size.edges);
    const auto from = static_cast<std::uint16_t>(cell / (size.terms - 1));
    const auto to = static_cast<std::uint16_t>(cell % (size.terms - 1));
    code.edges.push_back({from, static_cast<std::uint16_t>(to < from ? to : to + 1),
                          static_cast<Cell>(types - random() % 2)});
  }
  return code;
}

/// Its edges have the types `types` and `types - 1`.
inline Collection drawn_collection(const std::vector<Size>& sizes, unsigned types = 2) {
  std::mt19937 random(20);  // NOLINT(cert-msc51-cpp,cert-msc32-c)
  std::vector<GraphCode> items;
  std::vector<std::string> names;
  for (const Size size : sizes) {
    items.push_back(drawn_item(size, types, random));
    names.push_back(std::to_string(names.size()));
  }
  return make_collection(items, names);
}

/// `sizes`, spread evenly among `count` items of the `usual` size, with the first at the very end.
inline std::vector<Size> among(std::size_t count, Size usual, const std::vector<Size>& sizes) {
  std::vector<Size> all(count, usual);
  for (std::size_t i = 0; i < sizes.size(); ++i)
    all[count - 1 - i * count / sizes.size()] = sizes[i];
  return all;
}

/// Each item that is not of the `usual` size, and the first that is.
inline std::vector<Query> unusual_queries(const Collection& items, Size usual) {
  std::vector<Query> queries = {make_query(items[0])};
  for (std::size_t i = 1; i < items.size(); ++i) {
    if (items[i].terms.size() == usual.terms && items[i].edges.size() == usual.edges) continue;
    queries.push_back(make_query(items[i]));
  }
  return queries;
}

inline std::unique_ptr<Variant> prepared(const std::string& name, CollectionView items,
                                         const std::map<std::string, std::string>& values = {}) {
  return find_variant(builtin_variants(), name)->prepared(items, {1, values});
}

inline void expect_exact(Variant& variant, CollectionView items, const std::vector<Query>& queries,
                         std::size_t top) {
  Rankings out;
  variant.search(queries, top, out, nullptr);
  ASSERT_EQ(out.size(), queries.size());
  for (std::size_t q = 0; q < queries.size(); ++q) {
    ASSERT_EQ(describe_difference(out[q], reference_ranking(items, queries[q], top)), "")
        << "query " << q << ", top " << top;
  }
}

}  // namespace graphcode::scan_tests
