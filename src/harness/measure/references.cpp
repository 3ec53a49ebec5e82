#include "harness/measure/references.hpp"

#include <algorithm>
#include <utility>

#include "core/parallel.hpp"

namespace graphcode::harness {

References::Hits References::compute(ItemIndex query, std::size_t top) const {
  return std::make_shared<std::vector<Hit>>(
      group_.reference_ranking(make_query(catalogue_[query]), top));
}

void References::keep(const std::vector<ItemIndex>& queries, std::size_t top) {
  const std::size_t length = std::min(top, items_);
  std::vector<std::pair<ItemIndex, Hits*>> missing;
  for (const ItemIndex query : queries) {
    auto& by_length = by_query_and_length_[query];
    if (by_length.count(length) != 0 || length > room_) continue;
    room_ -= length;
    const auto longer = by_length.upper_bound(length);
    Hits& hits = by_length[length];
    if (longer == by_length.end()) {
      missing.emplace_back(query, &hits);
    } else {
      const Hit* const best = longer->second->data();
      hits = std::make_shared<std::vector<Hit>>(best, best + length);
    }
  }
  // The reference scores on all cores but sorts on one, so it takes many to fill the machine.
  const auto at_once = std::clamp<std::size_t>(room_ / items_, 1, usable_cores());
  try {
    parallel_ranges(
        missing.size(), 1,
        [&](std::size_t i, std::size_t /*last*/) {
          *missing[i].second = compute(missing[i].first, top);
        },
        static_cast<unsigned>(at_once));
  } catch (...) {
    for (const auto& entry : missing) by_query_and_length_[entry.first].erase(length);
    room_ += missing.size() * length;
    throw;
  }
}

References::Hits References::ranking(ItemIndex query, std::size_t top) const {
  if (const auto by_length = by_query_and_length_.find(query);
      by_length != by_query_and_length_.end()) {
    const auto kept = by_length->second.find(std::min(top, items_));
    if (kept != by_length->second.end()) return kept->second;
  }
  return compute(query, top);
}

}  // namespace graphcode::harness
