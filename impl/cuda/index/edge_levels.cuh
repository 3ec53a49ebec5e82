// The levels of the orders `recommendation` and `inferencing`.
#pragma once

#include "impl/cuda/index/levels.cuh"

namespace graphcode {
namespace cuda {

/// The buckets of a query's edges.
struct QueryEdges {
  const QueryView& query;
  const EdgeBuckets& buckets;

  __device__ std::uint32_t size() const { return query.edge_count; }
  __device__ TermId operator[](std::uint32_t place) const {
    return buckets.of(query.terms, query.edges[place]);
  }
};

/// The query's edges whose buckets have an item are an upper bound for its key. Thousands of items
/// tie on a few edges, so for those the level tells the shared terms too. Both counts leave out
/// what every item has.
struct EdgeLevels {
  using Tile = TileRange;
  static constexpr bool has_groups = false;
  static constexpr bool weighs = false;
  static constexpr std::uint32_t few_edges = 8;
  static constexpr std::uint32_t term_levels = 64;
  static constexpr std::uint32_t first_plain = few_edges * term_levels;
  /// A count stays right up to the value of its last plane.
  static constexpr unsigned edge_planes = 10;
  static constexpr unsigned term_planes = 9;
  static constexpr std::uint32_t most_edges = 1U << (edge_planes - 1);
  static constexpr std::uint32_t most_terms = 1U << (term_planes - 1);
  static_assert(first_plain + most_edges - few_edges <= Histogram::largest, "each level has a bin");

  const Aim& aim;
  BatchMemory& memory;
  OwnCounts<edge_planes> edges;
  OwnCounts<term_planes> terms;

  __device__ EdgeLevels(const Aim& wanted, BatchMemory& shared) : aim(wanted), memory(shared) {}

  __device__ static Constants constants(const Aim& aim, const BlockQuery& query) {
    Constants known = {};
    // Different warps look the two up, at the same time.
    const std::uint32_t own_edges = own_everywhere(aim.by_edge, QueryEdges{query, aim.buckets});
    const std::uint32_t own_terms =
        own_everywhere(aim.index, QueryTerms{query}, nullptr, own_thread());
    known.edges_everywhere = block_sum(own_edges).total;
    known.terms_everywhere = block_sum(own_terms).total;
    return known;
  }

  __device__ static std::uint32_t level_of(std::uint32_t edge_count, std::uint32_t term_count) {
    if (edge_count < few_edges) return edge_count * term_levels + min(term_count, term_levels - 1);
    return first_plain + min(edge_count, most_edges) - few_edges;
  }
  __device__ static std::uint32_t edges_at(std::uint32_t level) {
    return level < first_plain ? level / term_levels : level - first_plain + few_edges;
  }

  __device__ static bool is_exact() { return false; }
  __device__ static std::uint32_t least() { return 0; }
  __device__ std::uint32_t most() const {
    return level_of(memory.query.edge_count, memory.query.term_count);
  }

  __device__ void count(const TermIndex& index, const Tile& tile, TermPlace place,
                        std::uint32_t level) {
    const QueryEdges buckets = {memory.query, aim.buckets};
    const TermPlace edge_place = own_place(aim.by_edge, buckets, 0);
    const Storage storage = aim.by_edge.storage_of(edge_place);
    if (storage == Storage::list) prefetch(list_start(aim.by_edge, edge_place, tile.number), 1);
    if (storage == Storage::rare) prefetch(aim.by_edge.rare + edge_place.begin, edge_place.count);
    terms = count_terms<term_planes>(index, tile, QueryTerms{memory.query}, place, 0,
                                     memory.sources, memory.counters);
    __syncthreads();
    edges = count_terms<edge_planes>(aim.by_edge, tile, buckets, edge_place,
                                     memory.constants.edges_everywhere + edges_at(level),
                                     memory.sources, memory.counters);
  }
  __device__ bool is_void() const { return edges.is_void(); }
  __device__ std::uint32_t reaching(unsigned word, std::uint32_t mask, std::uint32_t level) const {
    const std::uint32_t least_edges = edges_at(level);
    mask &= least_edges > most_edges ? 0 : edges.at_least(word, edges.everywhere + least_edges);
    if (mask == 0) return 0;
    mask &= terms.at_least(word, min(memory.least_terms, terms.everywhere + most_terms));
    if (level >= first_plain) return mask;
    return mask & (edges.words[word].at_least(least_edges + 1) |
                   terms.words[word].at_least(level % term_levels));
  }
  __device__ std::uint32_t take(unsigned word, std::uint32_t& mask) const {
    const std::uint32_t edge_count = edges.words[word].keep_largest(mask);
    return level_of(edge_count, terms.words[word].keep_largest(mask));
  }

  /// Every item may have the bucket of an edge that none has.
  __device__ std::uint32_t level_of(const KeyedHit& hit) const {
    const Constants& known = memory.constants;
    if (hit.key < known.edges_everywhere) return 0;
    return level_of(hit.key - known.edges_everywhere, terms_of(hit.score) - known.terms_everywhere);
  }
  __device__ Ties ties(std::uint32_t level) const {
    if (level >= first_plain || level % term_levels == term_levels - 1) return {level};
    const Constants& known = memory.constants;
    const std::uint32_t term_count = known.terms_everywhere + level % term_levels;
    const std::uint32_t possible =
        edges_of(score_ceiling(aim.index, memory.query, term_count, known.terms_everywhere));
    const std::uint32_t key = min(known.edges_everywhere + edges_at(level), possible);
    return {level, make_score(term_count, aim.buckets.by_type ? possible : key, key), key};
  }
};

}  // namespace cuda
}  // namespace graphcode
