// The general kernel against the reference: every order and filter, at tops and batch sizes on both
// sides of its bounds.
#include "impl/cuda/index/routing.hpp"
#include "impl/cuda/index/top_index.hpp"
#include "tests/cuda_index/support.hpp"

namespace graphcode::testing {
namespace {

using Tops = std::vector<std::size_t>;

constexpr std::array every_order = {RankBy::similarity, RankBy::recommendation, RankBy::inferencing,
                                    RankBy::normalised, RankBy::weighted};

class General : public OnGpu {
 protected:
  void prepare(const Graphs& graphs, std::size_t vocabulary, const char* tile = "32768") {
    caller.reset();
    prepared.reset();
    collection = collection_of(graphs, vocabulary);
    const VariantInfo info = *find_variant(builtin_variants(), "cuda/index");
    prepared = info.prepared(collection, {1, {{"tile", tile}}, 10});
    caller = prepared->make_workspace();
  }

  /// Searches each query alone, in a batch so small that several blocks share it, and in one so
  /// large that each has one block. Queries without terms make it large.
  void check(const Graphs& queries, const Tops& tops, const FilterSpec& spec = {},
             Span<const RankBy> orders = {every_order.data(), every_order.size()}) {
    const Filter filter(collection, spec);
    Graphs padded = queries;
    padded.resize(
        std::max(queries.size() + 2 * std::size_t{cuda::device_limits().multiprocessors} + 1,
                 cuda::routing::least_queries_for_subset_index));
    for (const RankBy order : orders) {
      std::vector<std::vector<Hit>> expected;
      for (const Graph& query : queries)
        expected.push_back(reference_ranking(collection, query, tops.back(), order, spec));
      const auto run = [&](Span<const Query> batch, std::size_t first, std::size_t top) {
        rankings.poison();
        caller->search(batch, {top, order, filter}, rankings, nullptr);
        ASSERT_EQ(rankings.size(), batch.size());
        for (std::size_t i = 0; i < std::min(batch.size(), queries.size()); ++i) {
          std::vector<Hit> best = expected[first + i];
          best.resize(std::min(top, best.size()));
          ASSERT_EQ(describe_difference(rankings[i], best), "")
              << rank_by_name(order) << ", query " << first + i << ", top " << top << ", batch of "
              << batch.size();
        }
      };
      for (const std::size_t top : tops) {
        for (std::size_t q = 0; q < queries.size(); ++q) run({&queries[q], 1}, q, top);
        run(queries, 0, top);
        run(padded, 0, top);
      }
    }
  }

  static Graph weighing(Graph query, Seeded& seeded, unsigned most) {
    query.weights.resize(query.terms.size());
    for (Weight& weight : query.weights) weight = static_cast<Weight>(1 + seeded.below(most));
    return query;
  }

  FilterSpec one_in(std::size_t share, Seeded& seeded) const {
    std::vector<ItemIndex> among;
    for (ItemIndex item = 0; item < collection.size(); ++item) {
      if (seeded.below(share) == 0) among.push_back(item);
    }
    FilterSpec spec;
    spec.among = among;
    return spec;
  }

  Collection collection;
  std::unique_ptr<Variant> prepared;
  std::unique_ptr<Workspace> caller;
  Rankings rankings;
};

TEST_F(General, SeededTextsAtEveryTop) {
  for (const unsigned vocabulary : {300, 5000}) {
    SCOPED_TRACE(vocabulary);
    Seeded seeded(vocabulary);
    const Graphs items = seeded.texts(4000, 12, vocabulary);
    prepare(items, vocabulary, vocabulary == 300 ? "32768" : "512");
    check({items[seeded.below(items.size())], weighing(seeded.text(40, vocabulary), seeded, 255),
           weighing(seeded.text(2, vocabulary), seeded, 3), Graph()},
          {1, 10, 129, 1024});
  }
}

TEST_F(General, SubsetsAndThresholds) {
  Seeded seeded(11);
  const Graphs items = seeded.texts(3000, 10, 400);
  prepare(items, 400, "1024");
  const Graphs queries = {items[5], weighing(seeded.text(30, 400), seeded, 200), Graph()};
  for (const std::size_t share : {2, 100, 1000000}) {
    SCOPED_TRACE(share);
    check(queries, {7, 300}, one_in(share, seeded));
  }
  for (const std::uint32_t terms : {1, 3, 5, 5000}) {
    SCOPED_TRACE(terms);
    FilterSpec spec = terms == 3 ? one_in(3, seeded) : FilterSpec();
    spec.min_terms = terms;
    spec.min_similarity = terms == 5 ? 0.2 : 0;
    check(queries, {7, 300}, spec);
  }
}

TEST_F(General, SubsetsOfGroupedItems) {
  Seeded seeded(12);
  Graphs items = seeded.texts(200000, 5, 20000);
  // Groups are built only where most items are short, and have several common terms.
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (i % 4 != 0) items[i] = i % 25 == 0 ? seeded.text(60, 300) : seeded.text(10, 60);
  }
  prepare(items, 20000);
  ASSERT_NE(cuda::TopIndex(collection, {32768}).view().by_group.entries, 0U);
  FilterSpec spec = one_in(2, seeded);
  const Graphs queries = {seeded.text(200, 20000), seeded.text(30, 300), items[9]};
  const RankBy order = RankBy::similarity;
  check(queries, {1, 10}, spec, {&order, 1});
  spec.min_terms = 6;
  check(queries, {10}, spec, {&order, 1});
  for (const std::size_t share : {5, 100, 50000}) {
    SCOPED_TRACE(share);
    check(queries, {10, 128}, one_in(share, seeded), {&order, 1});
  }
}

TEST_F(General, TiesThatABlockLeavesToSeveral) {
  Seeded seeded(17);
  Graphs items(70000);
  for (Graph& item : items) item = seeded.linked(term_range(seeded.below(8), 9), 2);
  prepare(items, 10, "4096");
  check({seeded.linked(term_range(0, 6), 9), term_range(8, 9)}, {10, 200});
}

TEST_F(General, EdgesThatOnlySeemToBeShared) {
  // So few edges have so few buckets that every item seems to have some of the query's.
  Seeded seeded(18);
  Graphs items(3000);
  for (Graph& item : items) item = term_range(seeded.below(30), 32);
  for (std::size_t i = 0; i < 60; ++i) items[i * 50] = seeded.linked(term_range(i % 5, 32), 1);
  prepare(items, 40, "512");
  check({seeded.linked(term_range(0, 32), 200), seeded.linked(term_range(0, 32), 5)}, {1, 10});
}

TEST_F(General, FullTilesWithTheBestItemsAtTheirEnds) {
  Seeded seeded(13);
  Graphs items = seeded.texts(65536, 3, 60);
  const Graph best = seeded.text(9, 60);
  for (const unsigned i : {0, 15, 16, 63, 64, 16383, 16384, 32767, 32768, 65535}) items[i] = best;
  prepare(items, 60);
  check({best, weighing(best, seeded, 255)}, {10, 40});
}

TEST_F(General, QueriesThatShareLittleOrNothing) {
  Seeded seeded(14);
  Graphs items = seeded.texts(3000, 6, 900);
  for (const bool have_common_edge : {true, false}) {
    SCOPED_TRACE(have_common_edge);
    for (std::size_t i = 0; i < items.size(); i += 2) {
      items[i] = with_edges(term_range(0, 2 + seeded.below(3)), 1, i % 100 == 0 ? 2 : 1);
      items[i + 1] = have_common_edge ? with_edges(term_range(0, 5), 1 + seeded.below(2))
                                      : seeded.linked(term_range(800, 803), 1);
    }
    prepare(items, 1000, "1024");
    check({with_edges(term_range(0, 2), 2), with_edges(term_range(0, 6), 30, 2),
           with_edges(term_range(950, 953), 4), term_range(4, 5)},
          {3, 1000});
  }
}

TEST_F(General, QueriesThatFillTheCountersAndSums) {
  for (const unsigned terms : {255, 256, 1100, 4096}) {
    SCOPED_TRACE(terms);
    Seeded seeded(terms);
    Graphs items = seeded.texts(700, 4, 4096);
    for (unsigned i = 0; i < 12; ++i)
      items[std::size_t{i} * 33] = with_edges(term_range(0, terms - i), std::size_t{terms} * 3);
    prepare(items, 4096);
    Graph heaviest = items[0];
    heaviest.weights.assign(terms, max_weight);
    check({heaviest, weighing(with_edges(term_range(0, terms), 255), seeded, 255)}, {5, 14});
  }
}

TEST_F(General, SubsetsOfManyTies) {
  Seeded seeded(15);
  Graphs items(5000);
  for (Graph& item : items) item = seeded.linked(term_range(seeded.below(2), 4), 3);
  prepare(items, 100);
  FilterSpec spec = one_in(2, seeded);
  const RankBy order = RankBy::similarity;
  check({items[0], term_range(50, 51)}, {10, 128}, spec, {&order, 1});
  spec.min_terms = 4;
  check({with_edges(term_range(0, 5), 7)}, {10}, spec, {&order, 1});
}

TEST_F(General, ItemsThatTieOnTermsArePickedFromTheirScores) {
  Seeded seeded(16);
  Graphs items(3300);
  for (Graph& item : items) item = seeded.linked(term_range(0, 22 + seeded.below(3)), 600);
  std::fill_n(items.begin() + 1500, 40, items[7]);
  prepare(items, 30);
  ASSERT_FALSE(cuda::TopIndex::suits(collection));
  const Graphs queries = {items[7], Graph()};
  check(queries, {10, 129, 1024});
  FilterSpec spec = one_in(2, seeded);
  check(queries, {10}, spec);
  spec.min_terms = 24;
  check({with_edges(term_range(0, 24), 99)}, {1000}, spec);
  check(queries, {50}, one_in(500, seeded));
}

TEST_F(General, CollectionsOfAFewItems) {
  for (const unsigned size : {1, 2, 9, 129}) {
    SCOPED_TRACE(size);
    const Graphs items = Seeded(size).texts(size, 8, 60);
    prepare(items, 60, "128");
    check({items.back(), term_range(0, 1)}, {1, 200});
  }
  prepare(Graphs(3), 1);
  check({term_range(0, 1)}, {2});
}

}  // namespace
}  // namespace graphcode::testing
