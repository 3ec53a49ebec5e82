// Each test aims at one bound of the top k, or at one field's limit, on every path that uses it.
#include "impl/cuda/index/top_index.hpp"
#include "impl/cuda/index/top_search.hpp"
#include "tests/cuda_index/support.hpp"

namespace graphcode::testing {
namespace {

using Tops = std::vector<std::size_t>;

class Bounds : public OnGpu {
 protected:
  /// Searches each query alone, in a batch so small that several blocks share it, and in one so
  /// large that it has one block and uses the groups.
  static void check(const Graphs& items, std::size_t vocabulary, const Graphs& queries,
                    const Tops& tops, std::uint32_t tile = cuda::TermIndex::most_tile_entries) {
    const Collection collection = collection_of(items, vocabulary);
    const cuda::TopIndex index(collection, {tile, /*forces_groups=*/true});
    cuda::TopSearch search(false);
    std::vector<std::vector<Hit>> expected;
    for (const Graph& query : queries) {
      expected.push_back(reference_ranking(collection, query, cuda::routing::most_single_top));
    }
    Rankings out;
    const auto run = [&](std::size_t first, std::size_t count, std::size_t top) {
      // Queries without terms make a batch large at little cost.
      Graphs batch(count);
      const std::size_t real = std::min(count, queries.size());
      std::copy_n(queries.data() + first, real, batch.begin());
      out.reset(count, top, cuda::allocate_pinned);
      out.poison();
      search.rank(index.view(), cuda::plain_aim(index.view()), batch, {}, out, nullptr);
      for (std::size_t i = 0; i < real; ++i) {
        const Hit* const best = expected[first + i].data();
        ASSERT_EQ(describe_difference(out[i], {best, best + top}), "")
            << "query " << first + i << ", top " << top << ", batch of " << count;
      }
    };
    for (const std::size_t top : tops) {
      for (std::size_t q = 0; q < queries.size(); ++q) run(q, 1, top);
      run(0, std::max(queries.size(), std::size_t{2}), top);
      run(0, queries.size() + cuda::device_limits().multiprocessors, top);
    }
  }

  static bool is_grouped(const Graphs& items, std::size_t vocabulary) {
    return !cuda::form_groups(collection_of(items, vocabulary)).groups.empty();
  }
};

TEST_F(Bounds, SeededTexts) {
  for (unsigned seed = 1; seed <= 4; ++seed) {
    SCOPED_TRACE(seed);
    Seeded seeded(seed);
    const unsigned vocabulary = seed % 2 == 0 ? 300 : 5000;
    const Graphs items = seeded.texts(1000 + seeded.below(3000), 12, vocabulary);
    ASSERT_TRUE(is_grouped(items, vocabulary));
    const Graphs queries = {items[seeded.below(items.size())], seeded.text(40, vocabulary),
                            seeded.text(2, vocabulary), Graph()};
    check(items, vocabulary, queries, {1, 2 + seeded.below(30), 128}, seed <= 2 ? 32768 : 512);
  }
}

TEST_F(Bounds, SizesAroundASegment) {
  for (const unsigned size : {1, 127, 128, 129, 257}) {
    SCOPED_TRACE(size);
    const Graphs items = Seeded(size).texts(size, 8, 60);
    check(items, 60, {items.back()}, {std::min(size, 128U)}, 128);
  }
}

TEST_F(Bounds, TheBestItemsAtTheEndsOfFullTiles) {
  Seeded seeded(5);
  Graphs items = seeded.texts(65536 + 5, 3, 3000);
  const Graph best = seeded.text(9, 3000);
  for (const unsigned i : {0, 511, 512, 32767, 32768, 65535, 65536, 65540}) items[i] = best;
  check(items, 3000, {best, items[77]}, {7, 10});
}

TEST_F(Bounds, ASmallItemInAGroupBeatsTheLargeOnes) {
  Seeded seeded(6);
  Graphs items = seeded.texts(3000, 10, 2000);
  const Graph query = seeded.linked(term_range(2000, 2008), 30);
  // The large items set a threshold of 5, which small ones pass, tie with, and miss by one.
  for (unsigned i = 0; i < 12; ++i) items[100 + 7 * i] = term_range(1900, 2005);
  for (unsigned i = 0; i < 12; ++i)
    items[1000 + i] = seeded.linked(term_range(2000, 2004 + i % 3), 9);
  items[5] = items[2999] = term_range(2003, 2008);
  ASSERT_TRUE(is_grouped(items, 2008));
  check(items, 2008, {query}, {1, 4, 10, 12, 22}, 256);
}

TEST_F(Bounds, GroupsThatReachTheThresholdOnlyTogether) {
  // Any four neighbours have all of the query, and each has a quarter. 32 items fill a group.
  Graphs items;
  for (unsigned i = 0; i < 30000; ++i) items.push_back(term_range(i % 4 * 2, i % 4 * 2 + 2));
  for (std::size_t i = 0; i < 800; ++i) items[i * 37] = term_range(5, 60);
  items[29998] = term_range(0, 4);
  ASSERT_TRUE(is_grouped(items, 60));
  check(items, 60, {term_range(0, 8), term_range(0, 5)}, {1, 10});
  items.resize(3000);
  check(items, 60, {term_range(0, 8), term_range(0, 5)}, {1, 10});
}

TEST_F(Bounds, TiesAroundTheCapacitiesOfTheCandidates) {
  for (const unsigned ties : {256, 257, 768, 769, 1025}) {
    SCOPED_TRACE(ties);
    Graphs items(40000, term_range(10, 11));
    std::fill_n(items.begin(), ties, with_edges(term_range(0, 3), 1));
    items[ties - 1] = with_edges(term_range(0, 3), 2);
    check(items, 11, {with_edges(term_range(0, 3), 6)}, {2});
  }
}

TEST_F(Bounds, TiesThatALaterTileMakesWorthless) {
  Graphs items(4000, term_range(0, 2));
  for (unsigned i = 0; i < 10; ++i) items[3000 + 90 * i] = term_range(0, 3);
  items[0] = Graph();
  check(items, 4, {term_range(0, 4)}, {10, 11}, 1024);
}

TEST_F(Bounds, TiesOnTheTermsThatEveryItemHas) {
  // Two of the query's edges join such terms. Most items have both, with one type wrong.
  Graph usual = with_edges(term_range(0, 3), 2);
  usual.edges[1].type = 2;
  Graphs items(40000, usual);
  Graph query = with_edges(term_range(0, 3), 2);
  query.terms.push_back(3);
  query.edges.push_back({0, 3, 1});
  items[700] = items[39999] = with_edges(term_range(0, 3), 2);
  items[20000] = term_range(0, 4);
  Graph unbeatable = query;
  unbeatable.edges[1].type = 2;  // Now the first items have the best score that a tie can have.
  check(items, 4, {query, unbeatable, term_range(0, 3)}, {3, 128});
}

TEST_F(Bounds, TermsAroundEachWayOfStoringThem) {
  // Term t is in t items, and the last in all but one.
  Graphs items(2400, term_range(0, 1));
  Seeded seeded(7);
  for (TermId term = 1; term < 120; ++term) {
    const unsigned start = seeded.below(items.size());
    for (unsigned i = 0; i < term; ++i) items[(start + i * 7) % items.size()].terms.push_back(term);
  }
  for (std::size_t i = 1; i < items.size(); ++i) items[i].terms.push_back(120);
  check(items, 122, {term_range(0, 122), term_range(7, 11), term_range(48, 52)}, {128}, 512);
}

TEST_F(Bounds, QueriesAroundTheLimitsOfTheCounters) {
  for (const unsigned terms : {255, 256, 511, 1023, 1024, 4096}) {
    SCOPED_TRACE(terms);
    Seeded seeded(terms);
    // With 700 items, a term that a dozen have is kept as a list, which bytes count.
    Graphs items(700, term_range(4096, 4097));
    for (unsigned i = 0; i < 12; ++i)
      items[std::size_t{i} * 33] = seeded.linked(term_range(i / 2, terms), 50);
    check(items, 4097, {seeded.linked(term_range(0, terms), 90)}, {1, 5});
  }
}

TEST_F(Bounds, QueriesAroundTheLimitsOfTheParametersAndSharedMemory) {
  Seeded seeded(8);
  Graphs items(20);
  for (Graph& item : items) item = seeded.linked(term_range(seeded.below(2), 120), 3000);
  Graphs queries;
  for (const unsigned edges : {186, 187, 560, 561, 8192, 8193}) {
    queries.push_back(with_edges(term_range(0, 120), edges));
  }
  check(items, 120, queries, {4});
}

TEST_F(Bounds, RowsAndTypesAroundTheirNarrowForms) {
  for (const unsigned edges : {65535, 65536}) {
    const Graphs items = {with_edges(term_range(0, 257), edges - 1), term_range(0, 257),
                          with_edges(term_range(0, 257), edges)};
    check(items, 257, {with_edges(term_range(0, 257), 65792)}, {3});
  }
  for (const unsigned types : {16, 17, 65535}) {
    Seeded seeded(types);
    Graphs items(30);
    for (Graph& item : items) item = seeded.linked(term_range(0, 12), 200, types);
    check(items, 12, {items[3]}, {30});
  }
}

}  // namespace
}  // namespace graphcode::testing
