// What the host tells the kernels of batch_kernel.cu.
#pragma once

#include "graphcode/rank_by.hpp"
#include "impl/cuda/index/term_index.hpp"
#include "impl/cuda/support/launcher.hpp"

namespace graphcode {
namespace cuda {

/// Fills a query's output where it has fewer hits than the top.
constexpr ItemIndex no_hit = 0xFFFFFFFF;
/// A query's first hit if it must be searched again. That hit's score is then a packed Floor.
constexpr ItemIndex unfinished = 0xFFFFFFFE;

/// On one multiprocessor. More would leave too few registers for the bit planes.
constexpr unsigned most_batch_blocks_at_once = 2;

inline bool counts_edges(RankBy order) {
  return order == RankBy::recommendation || order == RankBy::inferencing;
}

/// The order and the subset of a search, with what they need on the GPU.
struct Aim {
  RankBy order;
  TermIndex index;                    ///< Of the terms, and for `weighted` with their impacts.
  std::uint32_t kept;                 ///< The items of the subset.
  const std::uint32_t* subset;        ///< A bit for each item, or null for all.
  GroupIndex by_group;                ///< Every item of the subset is in one of its groups.
  const std::uint32_t* group_subset;  ///< The groups that hold any of those items, or null for all.
  TermIndex by_edge;                  ///< Its tiles are those of `index`.
  EdgeBuckets buckets;
  std::uint32_t pivot;  ///< See OrderKeys.
  const std::uint16_t* lengths;
  const Impact* impacts;  ///< Beside ItemRows::terms.
};

/// What an earlier try has found out about a query's levels (see levels.cuh).
struct Floor {
  std::uint16_t level;  ///< No hit has a lower one.
  /// The levels promised too much, so they set no threshold, and all from `level` on are rescored.
  bool is_threshold;

  GRAPHCODE_HOST_DEVICE Score packed() const { return Score{level} * 2 + (is_threshold ? 1 : 0); }
  static Floor unpacked(Score score) {
    return {static_cast<std::uint16_t>(score / 2), score % 2 != 0};
  }
};

struct alignas(16) BatchQuery {
  std::uint32_t offset;  ///< Of its terms, which its edges and any weights follow, in 4-byte words.
  std::uint32_t words;
  std::uint32_t terms;
  std::uint32_t edges;
  std::uint32_t output;  ///< Its number in the output arrays.
  std::uint32_t least_terms;
  Floor floor;
};

/// A hit with the first key of its order.
struct alignas(16) KeyedHit {
  Score score;
  std::uint32_t key;
  ItemIndex index;
};

/// What the blocks of one query share, in GPU memory. It is zero before and after the query.
struct alignas(16) Meeting {
  static constexpr std::uint32_t levels = 1024;

  std::uint32_t items[levels];  ///< The sum of their histograms.
  std::uint32_t blocks;         ///< Those that have added theirs.
  std::uint32_t searched_from;  ///< The highest level at which any of them stopped.
};

/// How far a query's blocks are with their hits. It too is zero before and after the query.
struct Gathering {
  unsigned long long written;  ///< The blocks that have written theirs, and below them the hits.
  std::uint32_t reserved;
};

/// Where the hits of a launch go.
struct Delivery {
  std::uint32_t ranges;  ///< The blocks per query, each with a range of the items.
  std::uint32_t top;
  Gathering* gatherings;   ///< One for each query, if they have several blocks.
  KeyedHit* gathered;      ///< Then with room for `top` hits for each block.
  std::uint32_t* entries;  ///< In host memory, by output and then rank.
  Score* scores;
};

struct BatchJob {
  /// Uploading takes 3 microseconds more than passing parameters does.
  static constexpr std::uint32_t most_words = 864;

  ItemRows rows;
  Aim aim;
  std::uint32_t staged_words;  ///< The room for a query in shared memory, after that for the hits.
  bool use_groups;
  std::uint32_t most_ties;  ///< A block whose list overflows leaves its query if it expects more.
  bool all_run_at_once;     ///< A query's blocks. Otherwise it is useless to wait for the others.
  Part part;                ///< Of the blocks.
  Meeting* meetings;        ///< One for each query, if they have several blocks.
  Delivery delivery;
  const std::uint32_t* uploaded;  ///< The words, unless they fit here and every query is staged.
  alignas(16) std::uint32_t words[most_words];  ///< They start with a BatchQuery for each query.
};
static_assert(sizeof(BatchJob) <= 4096, "a kernel's parameters have 4 KB");

struct BatchKernel {
  void (*function)(BatchJob);
  unsigned threads;
  std::size_t shared_bytes;  ///< Without the hits and the query.
  std::uint32_t most_terms;
};

/// The kernel for long queries has wider counters, so fewer of its blocks run at once.
BatchKernel batch_kernel(RankBy order, bool long_queries);

}  // namespace cuda
}  // namespace graphcode
