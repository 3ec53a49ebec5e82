// What the host and the top-k kernel tell each other. All of it but the tiles is in pinned host
// memory, which the kernel reads and writes itself, so that a search is one launch and no copy.
#pragma once

#include "graphcode/ranking.hpp"
#include "impl/cuda/layout/layout.hpp"
#include "impl/index/tile.hpp"

namespace graphcode {
namespace cuda {

constexpr std::uint32_t most_top = 128;

struct alignas(16) PackedQuery {
  std::uint32_t offset;  ///< Of its terms, which its edges follow, in 4-byte words.
  std::uint32_t terms;
  std::uint32_t edges;
  std::uint32_t output;  ///< Its number in the output arrays.
};

/// How one block did, on one query and one range of tiles.
struct alignas(8) RangeResult {
  std::uint32_t hits;
  /// Items with fewer shared terms than this may be missing, for want of room or time.
  std::uint32_t complete_from;
};

struct TopJob {
  const index::Tile* tiles;
  std::uint32_t tile_count;
  std::uint32_t ranges;  ///< Blocks a query.
  std::uint32_t top;
  std::uint32_t most_probes;  ///< Pairs of candidate and edge that one block may look up.
  PackedQuery first_query;    ///< queries[0], which saves a lone query a trip over PCIe.
  const PackedQuery* queries;
  const std::uint32_t* words;
  std::uint32_t* entries;  ///< By output, then range, then rank.
  Score* scores;
  RangeResult* results;  ///< By block.
};

/// One build of the kernel.
struct TopKernel {
  void (*function)(TopJob);
  unsigned threads;
  std::size_t shared_bytes;
  std::uint32_t most_terms;
};

/// Wide blocks finish one query soonest; narrow ones, several to a multiprocessor, finish the most.
TopKernel top_kernel(bool wide_blocks, bool long_queries);

}  // namespace cuda
}  // namespace graphcode
