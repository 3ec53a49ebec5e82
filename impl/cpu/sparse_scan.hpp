#pragma once

#include <array>
#include <vector>

#include "impl/cpu/query_tables.hpp"
#include "impl/pages.hpp"

namespace graphcode::cpu {

/// The low byte of each end of every edge: a third of the edges' size, and enough to rule out
/// nearly all that cannot match.
struct EdgeEnds {
  EdgeEnds() = default;
  explicit EdgeEnds(CollectionView items);

  PageArray<std::uint8_t> from;
  PageArray<std::uint8_t> to;
};

/// One thread's scan. It takes a block of items through three steps, and each step prefetches what
/// the next will read.
class SparseScan {
 public:
  SparseScan(CollectionView items, const EdgeEnds& ends, const simd::Kernels& kernels)
      : items_(items), ends_(&ends), kernels_(&kernels) {}

  /// Scores the items from `first` on.
  void score(const QueryTables& query, std::size_t first, Span<Score> scores);

 private:
  static constexpr std::size_t block_items = 32;

  std::size_t first_edge(const Item& item) const {
    return static_cast<std::size_t>(item.edges.data() - items_[0].edges.data());
  }
  std::size_t match_terms(const QueryTables& query, CollectionView block, Score* scores);
  void filter_edges(CollectionView block, const Score* scores);
  void score_edges(const QueryTables& query, CollectionView block, CollectionView next,
                   Score* scores) const;

  CollectionView items_;
  const EdgeEnds* ends_;
  const simd::Kernels* kernels_;
  std::vector<std::uint32_t> places_;  ///< The block's terms that pass the query's filter.
  std::vector<Slot> slots_;            ///< For each of the block's terms. Zeros between blocks.
  std::array<simd::Marks, block_items> marks_{};
  std::vector<std::uint64_t> masks_;
};

}  // namespace graphcode::cpu
