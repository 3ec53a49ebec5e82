#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "graphcode/collection.hpp"
#include "graphcode/ranking.hpp"
#include "impl/cpu/simd/kernels.hpp"

namespace graphcode::cpu {

/// A term's place in the query plus one, or 0 if the query lacks it.
using Slot = std::uint16_t;
static_assert(max_item_terms < 1U << 16U, "a slot takes 16 bits");

/// A query's terms as lookup tables, whose size does not depend on the vocabulary's.
class TermTables {
 public:
  void load(const Query& query);

  /// Has the bit of each of the query's terms; see simd::filter_bits.
  const std::uint32_t* filter() const { return filter_.data(); }

  Slot slot_of(TermId term) const {
    std::size_t place = home_of(term);
    while (entries_[place].term != term && entries_[place].slot != 0) ++place;
    return entries_[place].slot;
  }

 private:
  struct Entry {
    TermId term;
    Slot slot;
  };

  std::size_t home_of(TermId term) const { return (term * 0x9E3779B1U) >> shift_; }

  std::array<std::uint32_t, simd::filter_bits / 32> filter_{};
  std::vector<Entry> entries_;  ///< Open addressing, with room at the end so that it never wraps.
  unsigned shift_ = 0;
};

/// A query's terms and edges as lookup tables. The query must outlive their use.
class QueryTables {
 public:
  void load(const Query& query);

  const TermTables& terms() const { return terms_; }

  /// What an item's edge earns, given the slots of the item's terms.
  Score score_edge(const Edge& edge, const Slot* slots) const {
    return score_of(cells_[slots[edge.from] * side_ + slots[edge.to]], edge);
  }
  Score score_edges(Span<const Edge> edges, const Slot* slots) const;
  /// Reads only the rows of the item's edges in which something can match. `item.edges` may be any
  /// stretch of the item's edges.
  Score score_item(const Item& item, const simd::Kernels& kernels) const;

 private:
  static Score score_of(Cell wanted, const Edge& edge) {
    return static_cast<Score>(wanted != 0) * one_edge + static_cast<Score>(wanted == edge.type);
  }
  bool links_to_any(Slot from, const bool* shared) const;

  TermTables terms_;
  std::vector<Cell> cells_;  ///< By slots, so row and column 0 are zeros.
  std::size_t side_ = 0;
  const Edge* edges_ = nullptr;
  std::vector<std::uint32_t> row_ends_;  ///< By slot: where the term's edges end in edges_.
};

}  // namespace graphcode::cpu
