#pragma once

#include <cstdint>
#include <vector>

#include "impl/index/term_builder.hpp"

namespace graphcode {
namespace index {

/// The edge half of one tile. Constructing it counts, which gives the sizes of its arrays.
class EdgeBuilder {
 public:
  EdgeBuilder(CollectionView items, const TermBuilder& terms);

  std::uint32_t bucket_count() const { return bucket_count_; }
  std::uint32_t posting_count() const { return posting_count_; }
  std::size_t column_cells() const { return columns_.size() * padded_items_; }

  /// `columns` must be zeroed.
  void write(std::uint32_t* bucket_starts, EdgePosting* postings, Cell* columns) const;

 private:
  /// One of an item's terms.
  struct End {
    TermId term;
    std::uint32_t row;
    std::uint32_t frequent;  ///< Its place in frequent_rows_, or all ones.
  };

  template <typename Visit>
  void each_edge(Visit visit) const;
  template <typename OnPosting, typename OnCell>
  void each_entry(OnPosting on_posting, OnCell on_cell) const;

  CollectionView items_;
  const TermBuilder& terms_;
  std::size_t padded_items_;
  // Only an edge between two frequent terms can earn a column, so only such pairs are counted.
  std::vector<std::uint32_t> frequent_rows_;
  std::vector<std::uint32_t> frequent_of_row_;
  KeyCounter<std::uint32_t> pairs_;
  std::vector<std::uint32_t> column_of_pair_;
  std::vector<std::uint32_t> columns_;  ///< Each column's pair.
  TermId largest_term_ = 0;
  std::uint32_t posting_count_ = 0;
  std::uint32_t bucket_count_ = 0;
};

}  // namespace index
}  // namespace graphcode
