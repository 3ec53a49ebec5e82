#pragma once

#include <string>
#include <vector>

#include "graphcode/collection.hpp"
#include "graphcode/ranking.hpp"
#include "io/atomic_file.hpp"

namespace graphcode::search {

/// The CSV of every item's best other items. It knows nothing of how they were found.
class NeighbourTable {
 public:
  /// `names` has every item of the collection. `neighbours` may be top_all.
  NeighbourTable(AtomicFile& file, const StringTable& names, std::size_t neighbours);

  /// The top to search for: an item usually finds itself too.
  static std::size_t top_for(std::size_t neighbours) {
    return neighbours == top_all ? top_all : neighbours + 1;
  }

  /// Writes the rows of the items from `first` on, formatting them on all usable cores.
  void add(std::size_t first, const Rankings& rankings);

 private:
  std::string_view field(std::size_t item) const {
    return {fields_.data() + field_starts_[item], field_starts_[item + 1] - field_starts_[item]};
  }
  void format(std::size_t item, const Ranking& ranking, std::string& text) const;

  AtomicFile& file_;
  std::size_t neighbours_;
  std::string fields_;  ///< Every name, quoted once, since each is written many times.
  std::vector<std::size_t> field_starts_{0};
  std::vector<std::string> texts_;
};

}  // namespace graphcode::search
