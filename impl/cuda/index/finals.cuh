// A block scores its candidates' edges, and ranks them.
//
// Finding an edge in a tile costs more than testing an item for it, so a thread finds one edge for
// a crew of up to eight candidates of one tile.
#pragma once

#include "core/arithmetic.hpp"
#include "impl/cuda/index/candidates.cuh"
#include "impl/cuda/index/top_job.hpp"

namespace graphcode {
namespace cuda {

/// Some of the query's edges, copied from host memory.
struct StagedEdges {
  static constexpr std::uint32_t capacity = 512;

  std::uint32_t words[capacity * sizeof(Edge) / sizeof(std::uint32_t)];

  __device__ Edge operator[](std::uint32_t i) const {
    return reinterpret_cast<const Edge*>(words)[i];
  }

  /// Every thread calls it, and a barrier must follow. `first` is a multiple of the capacity.
  __device__ void load(const std::uint32_t* source, std::uint32_t first, std::uint32_t count) {
    const std::uint32_t edges = min(count - first, std::uint32_t{capacity});
    // From the last thread down, since the first are loading the terms.
    for (std::uint32_t i = blockDim.x - 1 - threadIdx.x; i < divide_up(edges * 3, 2U);
         i += blockDim.x) {
      words[i] = source[first / 2 * 3 + i];
    }
  }
};

struct BlockQuery {
  const TermId* terms;              ///< In shared memory.
  StagedEdges& staged;              ///< Already has all the edges, if they fit.
  const std::uint32_t* edge_words;  ///< In host memory.
  std::uint32_t term_count;
  std::uint32_t edge_count;
  std::uint32_t first_tile;
  std::uint32_t last_tile;
};

struct Crew {
  static constexpr std::uint32_t capacity = 8;

  std::uint16_t first;  ///< In `Finals::by_tile`.
  std::uint16_t size;
};

struct Finals {
  static constexpr std::uint32_t edge_unit = 1U << 16U;

  std::uint32_t tallies[Candidates::capacity];  ///< Edges and types.
  std::uint32_t tiles[Candidates::capacity];
  std::uint16_t by_tile[Candidates::capacity];
  Crew crews[Candidates::capacity];
  std::uint32_t crew_count;
  Hit best[most_top];

  __device__ Hit hit(const Candidates& candidates, std::uint32_t i) const {
    return {candidates.items[i],
            make_score(candidates.terms[i], tallies[i] / edge_unit, tallies[i] % edge_unit)};
  }
};

__device__ inline std::uint32_t tile_of(const TopJob& job, const BlockQuery& query,
                                        ItemIndex item) {
  std::uint32_t tile = query.first_tile;
  for (std::uint32_t span = query.last_tile - tile; span > 1; span -= span / 2) {
    if (job.tiles[tile + span / 2].first_item <= item) tile += span / 2;
  }
  return tile;
}

template <unsigned Threads>
__device__ void form_crews(const TopJob& job, const BlockQuery& query, const Candidates& candidates,
                           Finals& finals) {
  const std::uint32_t count = candidates.size();
  for (std::uint32_t i = threadIdx.x; i < count; i += Threads) {
    finals.tallies[i] = 0;
    finals.tiles[i] = tile_of(job, query, candidates.items[i]);
  }
  if (threadIdx.x == 0) finals.crew_count = 0;
  __syncthreads();
  const bool one_tile = query.first_tile + 1 == query.last_tile;
  for (std::uint32_t i = threadIdx.x; i < count; i += Threads) {
    std::uint32_t in_earlier_tiles = 0;
    std::uint32_t before = one_tile ? i : 0;
    std::uint32_t in_tile = one_tile ? count : 0;
    for (std::uint32_t other = 0; other < count && !one_tile; ++other) {
      const bool same = finals.tiles[other] == finals.tiles[i];
      in_earlier_tiles += finals.tiles[other] < finals.tiles[i] ? 1 : 0;
      in_tile += same ? 1 : 0;
      before += same && other < i ? 1 : 0;
    }
    const auto place = static_cast<std::uint16_t>(in_earlier_tiles + before);
    finals.by_tile[place] = static_cast<std::uint16_t>(i);
    if (before % Crew::capacity != 0) continue;
    finals.crews[atomicAdd(&finals.crew_count, 1)] = {
        place, static_cast<std::uint16_t>(min(in_tile - before, std::uint32_t{Crew::capacity}))};
  }
  __syncthreads();
}

__device__ inline void score_edge(const TopJob& job, const BlockQuery& query, Edge edge, Crew crew,
                                  const Candidates& candidates, Finals& finals) {
  const std::uint16_t* const members = finals.by_tile + crew.first;
  const index::Tile tile = job.tiles[finals.tiles[members[0]]];
  const TermId to = query.terms[edge.to];
  const index::EdgeMatches matches =
      tile.find_edge(tile.find_term(query.terms[edge.from]), to, 0, tile.items);
  const auto item = [&](unsigned i) { return candidates.items[members[i]] - tile.first_item; };
  const auto count = [&](unsigned i, Cell cell) {
    if (cell != 0)
      atomicAdd(finals.tallies + members[i], Finals::edge_unit + (cell == edge.type ? 1 : 0));
  };
  if (matches.column != nullptr) {
    Cell cells[Crew::capacity];
#pragma unroll
    for (unsigned i = 0; i < Crew::capacity; ++i)
      cells[i] = i < crew.size ? __ldg(matches.column + item(i)) : 0;
#pragma unroll
    for (unsigned i = 0; i < Crew::capacity; ++i) count(i, cells[i]);
  } else if (matches.first != matches.last) {
    for (unsigned i = 0; i < crew.size; ++i) {
      const index::EdgePosting* const found =
          index::first_not_below(matches.first, matches.last, index::edge_posting(to, item(i), 0));
      if (found != matches.last && index::item_of(*found) == item(i))
        count(i, index::type_of(*found));
    }
  }
}

template <unsigned Threads>
__device__ void score_edges(const TopJob& job, const BlockQuery& query,
                            const Candidates& candidates, Finals& finals) {
  for (std::uint32_t first = 0; first < query.edge_count; first += StagedEdges::capacity) {
    if (query.edge_count > StagedEdges::capacity) {
      query.staged.load(query.edge_words, first, query.edge_count);
      __syncthreads();
    }
    const std::uint32_t edges = min(query.edge_count - first, std::uint32_t{StagedEdges::capacity});
    const std::uint32_t crews = finals.crew_count;
    // Neighbours take one edge for different crews, so they read the same lines and branch alike.
    for (std::uint32_t pair = threadIdx.x; pair < crews * edges; pair += Threads) {
      score_edge(job, query, query.staged[pair / crews], finals.crews[pair % crews], candidates,
                 finals);
    }
    __syncthreads();
  }
}

/// Scores the candidates in full, and keeps the best `job.top`, in order, in `finals.best` and as
/// the only candidates. Every thread calls it.
template <unsigned Threads>
__device__ void settle(const TopJob& job, const BlockQuery& query, Candidates& candidates,
                       Finals& finals) {
  const std::uint32_t count = candidates.size();
  form_crews<Threads>(job, query, candidates, finals);
  score_edges<Threads>(job, query, candidates, finals);
  // A warp finds one candidate's rank by counting those before it.
  for (std::uint32_t i = warp_in_block(); i < count; i += Threads / warp_size) {
    const Hit hit = finals.hit(candidates, i);
    std::uint32_t rank = 0;
    for (std::uint32_t other = lane(); other - lane() < count && rank < job.top;
         other += warp_size) {
      const bool before = other < count && RanksBefore()(finals.hit(candidates, other), hit);
      rank += __popc(__ballot_sync(all_lanes, static_cast<int>(before)));
    }
    if (lane() == 0 && rank < job.top) finals.best[rank] = hit;
  }
  __syncthreads();
  const std::uint32_t kept = min(count, job.top);
  if (threadIdx.x < kept) {
    const Hit hit = finals.best[threadIdx.x];
    candidates.items[threadIdx.x] = hit.index;
    candidates.terms[threadIdx.x] = static_cast<std::uint16_t>(terms_of(hit.score));
  }
  if (threadIdx.x == 0) candidates.offered = kept;
  __syncthreads();
}

}  // namespace cuda
}  // namespace graphcode
