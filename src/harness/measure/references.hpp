#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/reference.hpp"
#include "harness/peers.hpp"

namespace graphcode::harness {

/// The reference's rankings of one set of items, kept for all the points that search it.
/// A query is named by its item. Rankings past `budget_bytes` are computed again each time.
class References {
 public:
  References(const Collection& query_source, CollectionView items, std::uint64_t budget_bytes,
             Peers* peers = nullptr)
      : query_source_(query_source),
        items_(items),
        peers_(peers),
        room_(budget_bytes / sizeof(Hit)) {}

  /// Computes ahead what difference() will need, as far as the budget goes.
  void keep(const std::vector<ItemIndex>& queries, std::size_t top);

  /// Empty if `found` is right; otherwise the first difference, in words.
  std::string difference(const Ranking& found, ItemIndex query, std::size_t top) const;

 private:
  std::vector<Hit> compute(ItemIndex query, std::size_t top) const;

  const Collection& query_source_;
  CollectionView items_;
  Peers* peers_;
  std::size_t room_;  ///< In hits.
  std::map<ItemIndex, std::map<std::size_t, std::vector<Hit>>> by_query_and_length_;
};

}  // namespace graphcode::harness
