#include "harness/measure/references.hpp"

#include <algorithm>

#include "core/parallel.hpp"

namespace graphcode::harness {

std::vector<Hit> References::compute(ItemIndex query, std::size_t top) const {
  const Query wanted = make_query(query_source_[query]);
  return peers_ != nullptr ? peers_->reference_ranking(wanted, top)
                           : reference_ranking(items_, wanted, top);
}

void References::keep(const std::vector<ItemIndex>& queries, std::size_t top) {
  const std::size_t length = std::min(top, items_.size());
  std::vector<std::pair<ItemIndex, std::vector<Hit>*>> missing;
  for (const ItemIndex query : queries) {
    auto& by_length = by_query_and_length_[query];
    if (by_length.count(length) != 0 || length > room_) continue;
    room_ -= length;
    const auto longer = by_length.upper_bound(length);
    std::vector<Hit>& hits = by_length[length];
    if (longer == by_length.end()) {
      missing.emplace_back(query, &hits);
    } else {
      hits.assign(longer->second.data(), longer->second.data() + length);
    }
  }
  // The reference scores on all cores but sorts on one, so it takes many to fill the machine.
  const auto at_once = std::clamp<std::size_t>(room_ / items_.size(), 1, usable_cores());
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

std::string References::difference(const Ranking& found, ItemIndex query, std::size_t top) const {
  if (const auto by_length = by_query_and_length_.find(query);
      by_length != by_query_and_length_.end()) {
    const auto kept = by_length->second.find(std::min(top, items_.size()));
    if (kept != by_length->second.end()) return describe_difference(found, kept->second);
  }
  return describe_difference(found, compute(query, top));
}

}  // namespace graphcode::harness
