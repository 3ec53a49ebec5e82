#pragma once

#include <cstddef>

namespace graphcode::cluster {

/// Consecutive items in equal parts, as load_dataset() cuts them. A part may be empty.
struct Split {
  std::size_t items = 0;
  std::size_t ranks = 1;

  std::size_t first(std::size_t rank) const { return items * rank / ranks; }
  std::size_t count(std::size_t rank) const { return first(rank + 1) - first(rank); }
  std::size_t owner(std::size_t item) const { return ((item + 1) * ranks - 1) / items; }
};

}  // namespace graphcode::cluster
