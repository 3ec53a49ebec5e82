#pragma once

#include "core/arithmetic.hpp"
#include "impl/cuda/index/candidates.cuh"

namespace graphcode {
namespace cuda {

/// A hash table from a term to its place in the query, with linear probing. The query's edges may
/// follow the terms into the free slots.
struct alignas(16) TermTable {
  static constexpr unsigned bits = 13;
  static constexpr std::uint32_t size = 1U << bits;
  static constexpr std::uint32_t absent = ~0U;
  static_assert(size >= 2 * max_item_terms, "a probe must soon meet a free slot");

  static constexpr std::uint32_t edge_mark = 1U << 15U;

  std::uint16_t slots[size];  ///< 0, or a place plus one, or an edge's number plus `edge_mark`.

  __device__ static std::uint32_t home_of(TermId term) { return hash_term(term, bits); }
  __device__ static std::uint32_t home_of(std::uint32_t from, TermId to) {
    return home_of(to + (from + 1) * 0x01000193U);
  }
  __device__ static bool has_room_for_edges(const QueryView& query) {
    return query.term_count + query.edge_count <= size / 2;
  }

  __device__ void clear() {
    for (std::uint32_t i = threadIdx.x; i < sizeof(*this) / sizeof(uint4); i += blockDim.x) {
      reinterpret_cast<uint4*>(slots)[i] = uint4{};
    }
  }

  __device__ void insert(TermId term, std::uint32_t place) { put(home_of(term), place + 1); }

  __device__ void put(std::uint32_t home, std::uint32_t value) {
    for (std::uint32_t slot = home;; slot = (slot + 1) % size) {
      // Older GPUs have no 16-bit atomics.
      auto* const pair = reinterpret_cast<std::uint32_t*>(slots) + slot / 2;
      const unsigned shift = slot % 2 * 16;
      for (std::uint32_t old = 0; (old >> shift & 0xFFFFU) == 0;) {
        const std::uint32_t seen = atomicCAS(pair, old, old | value << shift);
        if (seen == old) return;
        old = seen;
      }
    }
  }

  /// With the edges, if it has room for them. Every thread calls it.
  __device__ void fill(const QueryView& query) {
    clear();
    __syncthreads();
    for (std::uint32_t i = threadIdx.x; i < query.term_count; i += blockDim.x) {
      insert(query.terms[i], i);
    }
    __syncthreads();
    if (!has_room_for_edges(query)) return;
    for (std::uint32_t i = threadIdx.x; i < query.edge_count; i += blockDim.x) {
      const Edge& edge = query.edges[i];
      put(home_of(edge.from, query.terms[edge.to]), edge_mark + i);
    }
    __syncthreads();
  }

  /// True for every term of the query, and for a few others.
  __device__ bool may_have(TermId term) const {
    return static_cast<std::int16_t>(slots[home_of(term)]) > 0;
  }

  __device__ std::uint32_t find(TermId term, const QueryView& query) const {
    for (std::uint32_t slot = home_of(term);; slot = (slot + 1) % size) {
      const std::uint32_t place = slots[slot] - 1U;
      if (place >= edge_mark - 1) return absent;
      if (query.terms[place] == term) return place;
    }
  }

  /// The query's cell from one of its places to any term. The table holds the edges.
  __device__ std::uint32_t find_cell(std::uint32_t from, TermId to, const QueryView& query) const {
    for (std::uint32_t slot = home_of(from, to);; slot = (slot + 1) % size) {
      const std::uint32_t value = slots[slot];
      if (value == 0) return 0;
      if (value < edge_mark) continue;
      const Edge edge = query.edges[value - edge_mark];
      if (edge.from == from && query.terms[edge.to] == to) return edge.type;
    }
  }
};

}  // namespace cuda
}  // namespace graphcode
