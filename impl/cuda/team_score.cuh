// A team of threads, a warp or a block, scores one dense item.
#pragma once

#include "core/arithmetic.hpp"
#include "impl/cuda/dense_kernel.hpp"
#include "impl/cuda/support/threads.cuh"

namespace graphcode {
namespace cuda {

struct WarpTeam {
  __device__ static unsigned member() { return lane(); }
  __device__ static unsigned size() { return warp_size; }
  __device__ static void wait() { __syncwarp(); }
};

struct BlockTeam {
  __device__ static unsigned member() { return threadIdx.x; }
  __device__ static unsigned size() { return blockDim.x; }
  __device__ static void wait() { __syncthreads(); }
};

/// The shared memory that a team needs: a place for each of the query's terms.
GRAPHCODE_HOST_DEVICE inline std::uint32_t team_places(const DeviceQuery& query) {
  return round_up(query.term_count, 8U);
}

/// This thread's share of the item's counts.
template <typename Team>
__device__ Counts team_counts(const DeviceQuery& query, const DenseCode<TermId>& item,
                              std::uint16_t* places) {
  constexpr std::uint16_t nowhere = 0xFFFF;
  Counts counts;
  Team::wait();
  for (std::uint32_t i = Team::member(); i < query.term_count; i += Team::size())
    places[i] = nowhere;
  Team::wait();
  for (std::uint32_t place = Team::member(); place < item.size; place += Team::size()) {
    const TermId term = item.terms[place];
    std::uint32_t match = query.term_count;
#pragma unroll 8
    for (std::uint32_t i = 0; i < query.term_count; ++i) match = query.terms[i] == term ? i : match;
    if (match == query.term_count) continue;
    places[match] = static_cast<std::uint16_t>(place);
    ++counts.terms;
  }
  Team::wait();
  for (std::uint32_t i = Team::member(); i < query.edge_count; i += Team::size()) {
    const Edge edge = query.edges[i];
    const std::uint32_t row = places[edge.from];
    const std::uint32_t column = places[edge.to];
    if (row == nowhere || column == nowhere) continue;
    counts.add_edge(edge.type, item.matrix[row * item.size + column]);
  }
  return counts;
}

/// Every lane calls it. The block's shared memory has team_places() for each warp.
__device__ inline void score_with_warp(const ScoreJob& job, std::size_t i,
                                       const DenseCode<TermId>& item) {
  std::uint16_t* const places =
      shared_memory<std::uint16_t>() + std::size_t{warp_in_block()} * team_places(job.query);
  const Score score = team_counts<WarpTeam>(job.query, item, places).over_warp();
  if (lane() == 0) job.scores[i] = score;
}

}  // namespace cuda
}  // namespace graphcode
