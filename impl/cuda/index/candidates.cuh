// The threshold, and the items that reach it.
//
// Shared terms decide a ranking first. If k different items share at least t terms with the query,
// no item with fewer is in the top k, so t is a threshold. The items that reach it are candidates.
#pragma once

#include "core/arithmetic.hpp"
#include "impl/cuda/index/routing.hpp"
#include "impl/cuda/index/term_index.hpp"
#include "impl/cuda/support/threads.cuh"

namespace graphcode {
namespace cuda {

struct QueryView {
  const TermId* terms;
  const Edge* edges;
  std::uint32_t term_count;
  std::uint32_t edge_count;
};

/// A word of a job's packed queries, which are among its parameters unless they were uploaded.
template <typename Job>
__device__ std::uint32_t word_of(const Job& job, std::uint32_t i) {
#if GRAPHCODE_HAS_GRID_CONSTANT
  return (job.uploaded != nullptr ? job.uploaded : job.words)[i];
#else
  return job.uploaded != nullptr ? job.uploaded[i] : job.words[i];
#endif
}

/// A null subset has every item.
__device__ inline bool is_in(const std::uint32_t* subset, ItemIndex item) {
  return subset == nullptr || (__ldg(subset + item / 32) >> item % 32 & 1U) != 0;
}

/// How many different items are known to reach each count. Leaving an item out, or noting too low a
/// count, can only lower the threshold.
struct Histogram {
  static constexpr std::uint32_t largest = 1023;

  std::uint32_t items[largest + 1];

  __device__ static std::uint32_t bin_of(std::uint32_t count) {
    return count < largest ? count : largest;
  }
  __device__ void clear(std::uint32_t most) {
    for (std::uint32_t i = threadIdx.x; i <= bin_of(most); i += blockDim.x) items[i] = 0;
  }
  __device__ void note(std::uint32_t count, std::uint32_t times = 1) {
    atomicAdd(items + bin_of(count), times);
  }

  /// The largest count up to `most` that `top` items reach, or else `least`. For a whole warp.
  __device__ std::uint32_t threshold(std::uint32_t least, std::uint32_t most,
                                     std::uint32_t top) const {
    std::uint32_t above = 0;
    const int floor = static_cast<int>(least);
    for (int start = static_cast<int>(bin_of(most)); start > floor; start -= int{warp_size}) {
      const int count = start - static_cast<int>(lane());
      const std::uint32_t own = count > floor ? items[count] : 0;
      if (__ballot_sync(all_lanes, static_cast<int>(own != 0)) == 0) continue;
      const std::uint32_t running = above + warp_running_sum(own);
      const unsigned enough = __ballot_sync(all_lanes, static_cast<int>(running >= top));
      if (enough != 0) return start - (__ffs(static_cast<int>(enough)) - 1);
      above = __shfl_sync(all_lanes, running, warp_size - 1);
    }
    return least;
  }
};

struct Candidates {
  static constexpr std::uint32_t capacity = most_candidates;
  static constexpr unsigned bits = bits_for(capacity - 1);
  /// Where ties overflow the list, they are rescored in rounds, lowest index first. The first round
  /// is short, since it often proves that no later tie can win.
  static constexpr std::uint32_t first_round = 256;

  std::uint32_t entries[capacity];
  std::uint32_t offered;  ///< May pass the capacity.

  __device__ std::uint32_t size() const { return offered < capacity ? offered : capacity; }
  __device__ void offer(std::uint32_t entry) {
    const std::uint32_t place = atomicAdd(&offered, 1);
    if (place < capacity) entries[place] = entry;
  }
};

/// The best score of an item that shares exactly `terms` terms. If those are just the terms that
/// every item has, it can share only the edges among them. Every thread calls it.
__device__ inline Score score_ceiling(const TermIndex& index, const QueryView& query,
                                      std::uint32_t terms, std::uint32_t everywhere) {
  if (terms > everywhere) return make_score(terms, query.edge_count, query.edge_count);
  const auto is_everywhere = [&](std::uint32_t place) {
    return index.storage_of(index.places[query.terms[place]]) == Storage::everywhere;
  };
  std::uint32_t own = 0;
  for (std::uint32_t i = threadIdx.x; i < query.edge_count; i += blockDim.x) {
    if (is_everywhere(query.edges[i].from) && is_everywhere(query.edges[i].to)) ++own;
  }
  const std::uint32_t edges = block_sum(own).total;
  return make_score(terms, edges, edges);
}

/// Starts to load an array into the L2 cache.
template <typename T>
__device__ void prefetch(const T* values, std::uint32_t count) {
  constexpr std::uint32_t per_line = 128 / sizeof(T);
#pragma unroll 1
  for (std::uint32_t i = 0; i < count; i += per_line) {
    asm volatile("prefetch.global.L2 [%0];" ::"l"(values + i));
  }
}

/// The last of `count` ascending values that is not above `wanted`. The first is not, and there are
/// at most 2 to the power of `Bits`.
template <unsigned Bits>
__device__ std::uint32_t last_not_above(const std::uint32_t* values, std::uint32_t count,
                                        std::uint32_t wanted) {
  constexpr unsigned usual_bits = 5;
  std::uint32_t found = 0;
  const auto narrow = [&](unsigned bit) {
    const std::uint32_t probed = min(found + (1U << bit), count - 1);
    found = values[probed] <= wanted ? probed : found;
  };
  if (count > 1U << usual_bits) {
#pragma unroll
    for (unsigned bit = Bits; bit-- > usual_bits;) narrow(bit);
  }
#pragma unroll
  for (unsigned bit = usual_bits; bit-- > 0;) narrow(bit);
  return found;
}

/// Calls `visit` with each posting of one pack, with 1 if it lies in [first, last) or else 0, and
/// with its place in the pack. Adding that to a counter takes half the instructions that a branch
/// would.
template <typename Visit>
__device__ void for_each_posting(uint4 loaded, std::uint32_t pack, std::uint32_t first,
                                 std::uint32_t last, Visit visit) {
  const std::uint32_t pairs[] = {loaded.x, loaded.y, loaded.z, loaded.w};
  const std::uint32_t start = pack * TermIndex::pack;
  const std::uint32_t wanted = (0xFFU << (max(first, start) - start)) &
                               ~(~0U << min(last - start, std::uint32_t{TermIndex::pack}));
  // As bytes, which take one instruction to pick.
  const std::uint32_t bytes[] = {(wanted & 0xFU) * 0x204081U & 0x01010101U,
                                 (wanted >> 4U) * 0x204081U & 0x01010101U};
#pragma unroll
  for (unsigned i = 0; i < TermIndex::pack; ++i) {
    visit(pairs[i / 2] >> (i % 2 * 16) & 0xFFFFU, __byte_perm(bytes[i / 4], 0, 0x4440 + i % 4), i);
  }
}

/// Calls `visit` with a rare term's entries in [first, first + count), counted from `first`, and
/// with their places in the index.
template <typename Visit>
__device__ void for_each_rare(const TermIndex& index, TermPlace place, std::uint32_t first,
                              std::uint32_t count, Visit visit) {
  constexpr unsigned loads_at_once = TermIndex::pack;
  const std::uint32_t end = place.begin + place.count;
#pragma unroll 1
  for (std::uint32_t slot = place.begin; slot < end; slot += loads_at_once) {
    const std::uint32_t* const entries = index.rare + slot;
    unsigned found = 0;
#pragma unroll
    for (unsigned j = 0; j < loads_at_once; ++j) {
      found |= (__ldg(entries + j) - first < count ? 1U : 0U) << j;
    }
    found &= ~(~0U << min(end - slot, loads_at_once));
    for (; found != 0; found &= found - 1) {
      const unsigned j = __ffs(static_cast<int>(found)) - 1;
      visit(__ldg(entries + j) - first, slot + j);
    }
  }
}

}  // namespace cuda
}  // namespace graphcode
