#pragma once

#include <cstdint>
#include <vector>

#include "graphcode/collection.hpp"
#include "impl/cpu/dense_score.hpp"
#include "impl/pages.hpp"

namespace graphcode::cpu {

/// Every item's whole matrix, row by row, zeros and diagonal included.
class Matrices {
 public:
  Matrices() = default;
  explicit Matrices(CollectionView items);

  static std::uint64_t bytes_for(CollectionView items);
  const Cell* operator[](std::size_t item) const { return cells_.data() + starts_[item]; }

 private:
  std::vector<std::uint64_t> starts_;
  PageArray<Cell> cells_;
};

/// Makes `cells` the query's matrix, with zeros on the diagonal.
void fill_query_matrix(const Query& query, std::vector<Cell>& cells);

template <typename Term>
DenseCode<Term> dense_code(Span<const Term> terms, const Cell* matrix) {
  return {terms.data(), matrix, static_cast<std::uint32_t>(terms.size())};
}

}  // namespace graphcode::cpu
