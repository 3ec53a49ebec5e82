#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "harness/group.hpp"

namespace graphcode::harness {

/// The reference's rankings of the group's selected items, kept for all points that search them.
/// A query is named by its item. Rankings past `budget_bytes` are computed again each time.
class References {
 public:
  using Hits = std::shared_ptr<const std::vector<Hit>>;

  References(Group& group, const Collection& catalogue, std::uint64_t budget_bytes)
      : group_(group),
        catalogue_(catalogue),
        items_(group.selected().size()),
        room_(budget_bytes / sizeof(Hit)) {}

  /// Computes ahead what ranking() will need, as far as the budget goes.
  void keep(const std::vector<ItemIndex>& queries, std::size_t top);

  Hits ranking(ItemIndex query, std::size_t top) const;

 private:
  Hits compute(ItemIndex query, std::size_t top) const;

  Group& group_;
  const Collection& catalogue_;
  std::size_t items_;
  std::size_t room_;  ///< In hits.
  std::map<ItemIndex, std::map<std::size_t, Hits>> by_query_and_length_;
};

}  // namespace graphcode::harness
