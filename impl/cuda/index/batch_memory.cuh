// What a block of a batch keeps in shared memory.
#pragma once

#include "impl/cuda/index/rescore.cuh"
#include "impl/cuda/index/term_counts.cuh"

namespace graphcode {
namespace cuda {

constexpr unsigned own_candidates = Candidates::capacity / batch_threads;
static_assert(own_candidates * batch_threads == Candidates::capacity, "no candidate is left out");

/// Candidates with their counts, so that a rising threshold can drop them.
struct CountedCandidates : Candidates {
  std::uint16_t counts[capacity];
  std::uint32_t complete_from;  ///< Entries with a lower count may be missing, for want of room.

  template <unsigned Planes>
  __device__ void offer_word(std::uint32_t mask, std::uint32_t first, const OwnCounts<Planes>& own,
                             unsigned word) {
    if (mask == 0) return;
    std::uint32_t place = atomicAdd(&offered, __popc(mask));
    for (; mask != 0 && place < capacity; mask &= mask - 1, ++place) {
      entries[place] = first + __ffs(static_cast<int>(mask)) - 1;
      counts[place] = static_cast<std::uint16_t>(own.largest(word, mask & (0U - mask)));
    }
    if (mask != 0) atomicMax(&complete_from, own.largest(word, mask) + 1);
  }

  /// Every thread calls it.
  __device__ void drop_below(std::uint32_t least) {
    std::uint32_t own_entries[own_candidates];
    std::uint32_t own_counts[own_candidates];
    const std::uint32_t held = size();
#pragma unroll
    for (unsigned i = 0; i < own_candidates; ++i) {
      own_entries[i] = entries[i * batch_threads + threadIdx.x];
      own_counts[i] = counts[i * batch_threads + threadIdx.x];
    }
    empty();
#pragma unroll
    for (unsigned i = 0; i < own_candidates; ++i) {
      if (i * batch_threads + threadIdx.x >= held || own_counts[i] < least) continue;
      const std::uint32_t place = atomicAdd(&offered, 1);
      entries[place] = own_entries[i];
      counts[place] = static_cast<std::uint16_t>(own_counts[i]);
    }
    __syncthreads();
  }

  /// Every thread calls it.
  __device__ void empty() {
    __syncthreads();
    if (threadIdx.x == 0) offered = 0;
    __syncthreads();
  }
};

/// Counting and rescoring take turns in the same memory.
struct BatchMemory {
  union {
    ByteCounters counters;
    struct {
      Rescoring work;
      SharedTerms waiting[batch_threads / warp_size];
    } rescoring;
  };
  TermSources sources;
  union {
    Histogram histogram;
    std::uint32_t query_words[1024];  ///< The terms and edges of a query that fits.
  };
  CountedCandidates candidates;
  BestHits best;
  QueryView query;  ///< Kept here, since counting needs every register.
};
static_assert(sizeof(BatchMemory) + 256 <= 48 << 10, "every GPU has 48 KB of shared memory");

}  // namespace cuda
}  // namespace graphcode
