// The thesis's algorithm for one pair of dense Graph Codes, on a core or in a GPU thread.
#pragma once

#include <cstdint>

#include "graphcode/ranking.hpp"

namespace graphcode {

/// A dictionary and its row-major matrix, borrowed. The diagonal is never read.
template <typename Term>
struct DenseCode {
  const Term* terms;
  const Cell* matrix;
  std::uint32_t size;

  /// The term's place by linear search, or `size`.
  GRAPHCODE_HOST_DEVICE std::uint32_t find(const Term& term) const {
    std::uint32_t place = 0;
    while (place < size && !(terms[place] == term)) ++place;
    return place;
  }

  /// The type of the edge from→to, or 0.
  GRAPHCODE_HOST_DEVICE Cell cell(const Term& from, const Term& to) const {
    const std::uint32_t row = find(from);
    if (row == size) return 0;
    const std::uint32_t column = find(to);
    return column == size ? Cell{0} : matrix[row * size + column];
  }
};

template <typename Term>
GRAPHCODE_HOST_DEVICE Score dense_score(const DenseCode<Term>& query, const DenseCode<Term>& item) {
  std::uint32_t terms = 0;
  for (std::uint32_t i = 0; i < query.size; ++i) {
    for (std::uint32_t j = 0; j < item.size; ++j) terms += query.terms[i] == item.terms[j] ? 1 : 0;
  }
  Score score = terms * one_term;
  for (std::uint32_t i = 0; i < query.size; ++i) {
    for (std::uint32_t j = 0; j < query.size; ++j) {
      const Cell type = query.matrix[i * query.size + j];
      if (type != 0 && i != j) score += edge_score(type, item.cell(query.terms[i], query.terms[j]));
    }
  }
  return score;
}

}  // namespace graphcode
