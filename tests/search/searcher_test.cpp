#include <gtest/gtest.h>

#include <future>

#include "core/reference.hpp"
#include "graphcode/dataset.hpp"
#include "graphcode/graphcode.hpp"

namespace graphcode {
namespace {

Collection generated(std::size_t count, std::uint64_t seed = 1) {
  GeneratorSpec spec;
  spec.items = count;
  spec.seed = seed;
  return generate_dataset(spec).collection;
}

Searcher searcher_of(const Collection& items, const std::string& variant) {
  SearcherOptions options;
  options.variant = variant;
  return Searcher(items, options);
}

TEST(Searcher, OutlivesTheCollectionAndTheOptionsThatItWasGiven) {
  const Searcher searcher(generated(200));
  const Collection& items = searcher.collection();
  const Query query = make_query(items[7]);
  EXPECT_EQ(searcher.search(query), reference_ranking(items, query, 10));
  EXPECT_EQ(searcher.search(items.graph_code(7), top_all),
            reference_ranking(items, query, top_all));
}

class SharedSearcher : public testing::TestWithParam<std::string> {};

TEST_P(SharedSearcher, GivesEachOfSeveralThreadsItsOwnAnswer) {
  const std::string reason = find_variant(builtin_variants(), GetParam())->skip_reason();
  if (!reason.empty()) GTEST_SKIP() << reason;
  const Collection items = generated(400);
  const Searcher searcher = searcher_of(items, GetParam());
  std::vector<std::future<void>> callers;
  for (const std::size_t top : {std::size_t{1}, std::size_t{10}, std::size_t{100}, top_all}) {
    callers.push_back(std::async(std::launch::async, [&, top] {
      for (std::size_t item = top % 7; item < items.size(); item += 40) {
        const Query query = make_query(items[item]);
        EXPECT_EQ(searcher.search(query, top), reference_ranking(items, query, top));
      }
    }));
  }
  for (auto& caller : callers) caller.get();
}

INSTANTIATE_TEST_SUITE_P(Variants, SharedSearcher,
                         testing::Values("sequential/index", "openmp/index", "tbb/sparse",
                                         "cuda/sparse", "cuda/index"));

TEST(Searcher, KnnLeavesOutTheItemItselfEvenWhereAnEarlierOneTies) {
  const GraphCode twin{{"a", "b"}, {1, 1}, {{0, 1, 2}}};
  const GraphCode other{{"a"}, {1}, {}};
  const Searcher searcher(make_collection({twin, twin, twin, other}, {"0", "1", "2", "3"}));
  const Rankings nearest = searcher.knn(1);
  const std::vector<ItemIndex> expected = {1, 0, 0, 0};
  for (std::size_t item = 0; item < 4; ++item) EXPECT_EQ(nearest[item][0].index, expected[item]);
  const std::vector<Hit> all = {{0, make_score(2, 1, 1)}, {2, make_score(2, 1, 1)}, {3, one_term}};
  EXPECT_EQ(searcher.knn(top_all)[1].hits(), all);
  EXPECT_EQ(Searcher(make_collection({twin}, {"0"})).knn().length(), 0U);
  EXPECT_EQ(Searcher(make_collection({}, {})).knn().size(), 0U);
}

TEST(Searcher, TranslatesTheTermsOfAnotherCollectionsItems) {
  const Collection items = generated(150);
  const Collection others = generated(12, 2);
  std::size_t seen = 0;
  const auto check = [&](std::size_t first, const Rankings& found) {
    for (std::size_t i = 0; i < found.size(); ++i, ++seen) {
      const Query query = make_query(others.graph_code(2 + first + i), items);
      EXPECT_EQ(found[i].hits(), reference_ranking(items, query, 5));
    }
  };
  Searcher(items).search_each(CollectionView(others, 2, 10), 5, check);
  EXPECT_EQ(seen, 10U);
}

TEST(Searcher, RefusesMalformedQueries) {
  const Searcher searcher(make_collection({{{"a", "b"}, {1, 1}, {}}}, {"0"}));
  const std::vector<Query> bad = {{{2}, {}},
                                  {{1, 1}, {}},
                                  {{0, 1}, {{0, 2, 1}}},
                                  {{0, 1}, {{1, 1, 1}}},
                                  {{0, 1}, {{0, 1, 0}}},
                                  {{0, 1}, {{0, 1, 1}, {0, 1, 1}}},
                                  {{0, 1}, {{1, 0, 1}, {0, 1, 1}}}};
  for (const Query& query : bad) EXPECT_THROW(searcher.search(query), InputError);
  EXPECT_THROW(searcher.search(GraphCode{{"a"}, {1}, {{0, 5, 1}}}), InputError);
  EXPECT_THROW(searcher.search(GraphCode{{"A"}, {1}, {}}), InputError);
  EXPECT_THROW(searcher.search(Query(), 0), UsageError);
}

TEST(Registering, MakesAVariantAvailableByName) {
  VariantInfo mine = *find_variant(builtin_variants(), "sequential/sparse");
  EXPECT_THROW(register_variant(mine), UsageError);
  for (const char* name : {"", "mine", "mine/", "/x", "a/b/c", "mine/*", "-a/b", "my own/x"}) {
    mine.name = name;
    EXPECT_THROW(register_variant(mine), UsageError) << name;
  }
  mine.name = "mine/again";
  mine.cost = nullptr;
  register_variant(mine);
  register_variant(mine);
  EXPECT_EQ(registered_variants().size(), builtin_variants().size() + 1);
  EXPECT_EQ(searcher_of(generated(5), "mine/*").variant(), "mine/again");
}

}  // namespace
}  // namespace graphcode
