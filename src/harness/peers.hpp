#pragma once

#include <cstdint>
#include <vector>

#include "graphcode/collection.hpp"
#include "graphcode/ranking.hpp"

namespace graphcode::harness {

class Json;

/// Processes that hold the items between them, as MPI ranks do. The run's own collection is then
/// only a catalogue, and its variants search whatever select() chose last.
class Peers {
 public:
  Peers() = default;
  Peers(const Peers&) = delete;
  Peers& operator=(const Peers&) = delete;
  virtual ~Peers() = default;

  /// Every item's name, with the terms and edges of `queries` alone.
  virtual Collection catalogue(const std::vector<ItemIndex>& queries) = 0;
  /// Of the first `count` items.
  virtual std::vector<std::uint16_t> term_counts(std::size_t count) = 0;
  /// Chooses the first `count` items, as loaded unless `order` lists them.
  virtual void select(std::size_t count, const std::vector<ItemIndex>& order) = 0;
  /// Of the chosen items. Any thread may call it.
  virtual std::vector<Hit> reference_ranking(const Query& query, std::size_t top) = 0;
  /// Completes run.json with what the catalogue cannot tell.
  virtual void describe(Json& run) = 0;
};

}  // namespace graphcode::harness
