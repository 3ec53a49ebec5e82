#pragma once

#include <cstdint>

#include "core/arithmetic.hpp"
#include "graphcode/collection.hpp"
#include "impl/cpu/dense_score.hpp"
#include "impl/cuda/layout/layout.hpp"
#include "impl/cuda/support/memory.hpp"

namespace graphcode {
namespace cuda {

/// Which tables a kernel reads besides the query's terms and edges. Only those are built.
enum class Tables : std::uint8_t { none, matrix, slots };

/// A term's slot is its place in the query plus one; 0 stands for every term that the query lacks.
struct SlotTables {
  static constexpr unsigned bits = 12;
  static constexpr std::uint32_t buckets = 1U << bits;
  /// Set in a head whose bucket has more terms.
  static constexpr std::uint16_t crowded = 0x8000;
  static_assert(max_item_terms + 1 < crowded, "a slot and that flag share a head");

  const std::uint16_t* heads;  ///< For each bucket, its first slot or 0.
  const std::uint16_t* next;   ///< For each slot, the next in its bucket or 0.
  const Cell* matrix;          ///< By slots, so with a first row and column of zeros.

  GRAPHCODE_HOST_DEVICE static std::uint32_t bucket_of(TermId term) {
    return hash_term(term, bits);
  }
};

/// A query in GPU memory.
struct DeviceQuery {
  const TermId* terms;
  const Edge* edges;
  std::uint32_t term_count;
  std::uint32_t edge_count;
  const Cell* matrix;  ///< Row-major, with a diagonal of zeros.
  SlotTables slots;

  GRAPHCODE_HOST_DEVICE DenseCode<TermId> dense() const { return {terms, matrix, term_count}; }
};

/// Builds a query's tables in pinned memory, and uploads them in one copy.
class QueryTables {
 public:
  /// On each side. The matrix of a query of more than about 160 terms takes more.
  static constexpr std::size_t least_bytes = 64 << 10;

  /// The stream must have finished with the query before.
  DeviceQuery load(const Query& query, Tables tables, cudaStream_t stream);
  std::size_t device_bytes() const { return device_.bytes(); }
  std::size_t host_bytes() const { return host_.bytes(); }

 private:
  PinnedBuffer<Byte> host_;
  DeviceBuffer<Byte> device_;
};

}  // namespace cuda
}  // namespace graphcode
