// What a block of a batch keeps in shared memory.
#pragma once

#include "impl/cuda/index/best_hits.cuh"
#include "impl/cuda/index/rescore.cuh"

namespace graphcode {
namespace cuda {

/// Candidates with their levels, so that a rising threshold can drop them.
struct LevelledCandidates : Candidates {
  /// Ties leave room for the others, since a later tile may make them worthless.
  static constexpr std::uint32_t most_ties = capacity * 3 / 4;
  static constexpr unsigned own = divide_up(capacity, batch_threads);

  std::uint16_t levels[capacity];
  std::uint32_t ties;           ///< Those that were offered at the threshold.
  std::uint32_t complete_from;  ///< Entries of a lower level may be missing, for want of room.

  /// The entries of the mask all have this level.
  __device__ void offer_word(std::uint32_t mask, std::uint32_t first, std::uint32_t level,
                             bool are_ties) {
    const std::uint32_t count = __popc(mask);
    const bool has_room = !are_ties || atomicAdd(&ties, count) + count <= most_ties;
    std::uint32_t place = has_room ? atomicAdd(&offered, count) : capacity;
    for (; mask != 0 && place < capacity; mask &= mask - 1, ++place) {
      entries[place] = first + __ffs(static_cast<int>(mask)) - 1;
      levels[place] = static_cast<std::uint16_t>(level);
    }
    if (mask != 0) atomicMax(&complete_from, level + 1);
  }

  __device__ bool is_filling() const { return max(offered, ties) > capacity / 4; }

  /// Every thread calls it.
  __device__ void drop_below(std::uint32_t least) {
    std::uint32_t own_entries[own];
    std::uint32_t own_levels[own];
    const std::uint32_t held = size();
#pragma unroll
    for (unsigned i = 0; i < own; ++i) {
      const std::uint32_t place = min(i * batch_threads + own_thread(), capacity - 1);
      own_entries[i] = entries[place];
      own_levels[i] = levels[place];
    }
    empty();
#pragma unroll
    for (unsigned i = 0; i < own; ++i) {
      if (i * batch_threads + own_thread() >= held || own_levels[i] < least) continue;
      if (own_levels[i] == least) atomicAdd(&ties, 1);
      const std::uint32_t place = atomicAdd(&offered, 1);
      entries[place] = own_entries[i];
      levels[place] = static_cast<std::uint16_t>(own_levels[i]);
    }
    __syncthreads();
  }

  /// Every thread calls it.
  __device__ void empty() {
    __syncthreads();
    if (own_thread() == 0) offered = ties = 0;
    __syncthreads();
  }
};

/// What is the same for all tiles of a query, as far as its order needs it.
struct Constants {
  std::uint32_t terms_everywhere;  ///< Those that every item has.
  std::uint32_t edges_everywhere;
  std::uint32_t weight_everywhere;
  std::uint32_t weight;  ///< Of all terms.
  std::uint32_t shift;   ///< See Sums.
};

/// Counting and rescoring take turns in the same memory. The best hits follow, and then the query
/// if it fits.
struct BatchMemory {
  union {
    ByteCounters counters;
    struct {
      Rescoring work;
      SharedTerms waiting[batch_threads / warp_size];
    } rescoring;
    FreshHits fresh;  ///< In the place of the table, once the scores are there.
  };
  TermSources sources;
  union {
    Histogram histogram;
    std::uint32_t weighted_scores[Candidates::capacity];
  };
  LevelledCandidates candidates;
  BlockQuery query;  ///< Kept here, since counting needs every register.
  Constants constants;
  std::uint32_t least_terms;
  Floor floor;
  std::uint32_t output;
  TopHits best;
};
static_assert(sizeof(FreshHits) <= sizeof(TermTable) && Candidates::capacity <= FreshHits::capacity,
              "the candidates' hits must leave their scores alone");
static_assert(sizeof(BatchMemory) + routing::most_single_top * sizeof(KeyedHit) + 256 <= 48 << 10,
              "every GPU has 48 KB of shared memory");

}  // namespace cuda
}  // namespace graphcode
