#pragma once

#include "core/arithmetic.hpp"
#include "impl/cuda/index/candidates.cuh"

namespace graphcode {
namespace cuda {

/// A hash table from a term to its place in the query, with linear probing.
struct alignas(16) TermTable {
  static constexpr unsigned bits = 13;
  static constexpr std::uint32_t size = 1U << bits;
  static constexpr std::uint32_t absent = ~0U;
  static_assert(size >= 2 * max_item_terms, "a probe must soon meet a free slot");

  std::uint16_t slots[size];  ///< A place plus one, or 0.

  __device__ static std::uint32_t home_of(TermId term) { return hash_term(term, bits); }

  __device__ void clear() {
    for (std::uint32_t i = threadIdx.x; i < sizeof(*this) / sizeof(uint4); i += blockDim.x) {
      reinterpret_cast<uint4*>(slots)[i] = uint4{};
    }
  }

  __device__ void insert(TermId term, std::uint32_t place) {
    for (std::uint32_t slot = home_of(term);; slot = (slot + 1) % size) {
      // Older GPUs have no 16-bit atomics.
      auto* const pair = reinterpret_cast<std::uint32_t*>(slots) + slot / 2;
      const unsigned shift = slot % 2 * 16;
      for (std::uint32_t old = 0; (old >> shift & 0xFFFFU) == 0;) {
        const std::uint32_t seen = atomicCAS(pair, old, old | (place + 1) << shift);
        if (seen == old) return;
        old = seen;
      }
    }
  }

  /// Every thread calls it.
  __device__ void fill(const QueryView& query) {
    clear();
    __syncthreads();
    for (std::uint32_t i = threadIdx.x; i < query.term_count; i += blockDim.x) {
      insert(query.terms[i], i);
    }
    __syncthreads();
  }

  /// True for every term of the query, and for a few others.
  __device__ bool may_have(TermId term) const { return slots[home_of(term)] != 0; }

  __device__ std::uint32_t find(TermId term, const QueryView& query) const {
    for (std::uint32_t slot = home_of(term);; slot = (slot + 1) % size) {
      const std::uint32_t place = slots[slot] - 1U;
      if (place == absent || query.terms[place] == term) return place;
    }
  }
};

}  // namespace cuda
}  // namespace graphcode
