#pragma once

#include <cstdint>
#include <vector>

#include "graphcode/collection.hpp"

namespace graphcode::cpu {

/// What the sparse scan reads of these items for every query.
std::uint64_t scanned_bytes(CollectionView items);

/// A scan, cut into tasks of about equal work, so that no item holds up the thread that meets it.
struct ScanTasks {
  /// Few enough to stay in a core's cache while several queries pass over them.
  static constexpr std::uint64_t task_bytes = 256 << 10U;

  /// Consecutive items.
  struct Run {
    std::size_t first;
    std::size_t count;
  };
  /// Some of the edges of an item that is too large for one task.
  struct Piece {
    ItemIndex item;
    std::uint32_t first_edge;
    std::uint32_t edges;
  };

  ScanTasks() = default;
  /// For one thread, no item is cut into pieces.
  ScanTasks(CollectionView items, unsigned threads);

  std::size_t size() const { return pieces.size() + runs.size(); }

  std::vector<Piece> pieces;  ///< Those of one item are neighbours.
  std::vector<Run> runs;
};

}  // namespace graphcode::cpu
