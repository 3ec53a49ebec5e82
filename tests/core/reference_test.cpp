#include "core/reference.hpp"

#include <gtest/gtest.h>

#include "graphcode/ranking.hpp"

namespace graphcode {
namespace {

const GraphCode jane_in_a_hat = {{"jane", "hat", "head"}, {1, 2, 2}, {{0, 2, 1}, {1, 2, 14}}};

Collection small_collection() {
  return make_collection({{{"dog"}, {2}, {}},
                          {{"head", "jane", "hat"}, {2, 1, 2}, {{1, 0, 1}, {2, 0, 3}}},
                          {{"hat", "head"}, {2, 2}, {{1, 0, 14}}},
                          jane_in_a_hat,
                          {},
                          {{"head", "hat"}, {2, 2}, {}}},
                         {"dog", "other type", "reversed", "same", "empty", "no edges"});
}

TEST(Reference, RanksByTermsEdgesTypesThenIndex) {
  const Collection items = small_collection();
  const std::vector<Hit> expected = {{3, make_score(3, 2, 2)},
                                     {1, make_score(3, 2, 1)},
                                     {2, make_score(2, 0, 0)},
                                     {5, make_score(2, 0, 0)},
                                     {0, 0},
                                     {4, 0}};
  EXPECT_EQ(reference_ranking(items, make_query(jane_in_a_hat, items), top_all), expected);
  EXPECT_EQ(reference_ranking(items, make_query(items[3]), 3),
            std::vector<Hit>(expected.begin(), expected.begin() + 3));
}

TEST(Reference, UnknownTermsCountOnlyInTheDenominators) {
  const Collection items = small_collection();
  const Query query =
      make_query({{"cat", "hat", "head", "tail"}, {1, 1, 1, 1}, {{0, 3, 1}, {1, 2, 14}}}, items);
  const Hit best = reference_ranking(items, query, 1).at(0);
  EXPECT_EQ(best, (Hit{3, make_score(2, 1, 1)}));
  const Metrics metrics = metrics_of(best.score, query);
  EXPECT_EQ(metrics.m_f, 0.5);
  EXPECT_EQ(metrics.m_fr, 0.5);
  EXPECT_EQ(metrics.m_rt, 1.0);
  EXPECT_EQ(metrics_of(0, Query()).m_f, 0.0);
}

TEST(Score, OneMoreEdgeOutranksAnyNumberOfTypes) {
  EXPECT_GT(make_score(5, 101, 0), make_score(5, 100, 100));
  const std::uint32_t most = 4096 * 4095;
  const Score largest = make_score(4096, most, most);
  EXPECT_EQ(terms_of(largest), 4096U);
  EXPECT_EQ(edges_of(largest), most);
  EXPECT_EQ(types_of(largest), most);
}

TEST(Rankings, CodedAndPlainFormsReadAlike) {
  const std::vector<Hit> hits = {{2, 9}, {0, 7}, {1, 7}};
  Rankings rankings;
  rankings.reset(2, 3);
  rankings.assign(0, hits);
  rankings.scores(1)[0] = 7;
  rankings.scores(1)[1] = 9;
  rankings.entries(1)[0] = 0b1'10;
  rankings.entries(1)[1] = 0b0'00;
  rankings.entries(1)[2] = 0b0'01;
  rankings.set_coded(1, 2);
  EXPECT_EQ(rankings[0].hits(), hits);
  EXPECT_EQ(describe_difference(rankings[1], hits), "");
  EXPECT_EQ(describe_difference(rankings[1], {{2, 9}, {1, 7}, {0, 7}}),
            "rank 2 is item 0 (terms 0, edges 0, types 7), the reference has item 1 (terms 0, "
            "edges 0, types 7)");
  rankings.poison();
  EXPECT_NE(describe_difference(rankings[0], hits), "");
}

TEST(Collection, SelectedItemsKeepTheirNamesAndTermIds) {
  const Collection items = small_collection();
  const Collection chosen = select_items(items, std::vector<ItemIndex>{3, 0});
  EXPECT_EQ(chosen.find_item("dog"), 1U);
  EXPECT_EQ(chosen.find_item("empty"), chosen.size());
  EXPECT_EQ(chosen.graph_code(0).terms, jane_in_a_hat.terms);
  EXPECT_EQ(chosen[1].terms[0], items.find_term("dog"));
}

}  // namespace
}  // namespace graphcode
