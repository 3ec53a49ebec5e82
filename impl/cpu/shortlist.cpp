#include "impl/cpu/shortlist.hpp"

#include <algorithm>

namespace graphcode::cpu {

void Shortlist::start(const Query& query, std::size_t top) {
  entries_.clear();
  candidates_.clear();
  items_with_.assign(query.terms.size() + 1, 0);
  above_ = 0;
  least_terms_ = 0;
  top_ = top;
  seen_ = 0;
}

void Shortlist::raise_least_terms() {
  while (above_ >= top_) above_ -= items_with_[++least_terms_];
}

void Shortlist::add(const TileRange& range, TileScorer& scorer) {
  Entry entry{range, 0, false, candidates_.size(), 0};
  const std::size_t room = entry.first + 4 * top_ + range.size() / 32 + 2 * simd::step;
  const auto drop_beaten = [&] {
    const auto first = candidates_.begin() + static_cast<std::ptrdiff_t>(entry.first);
    const auto beaten = [this](Candidate candidate) { return candidate.terms < least_terms_; };
    candidates_.erase(std::remove_if(first, candidates_.end(), beaten), candidates_.end());
  };
  // The bar starts at zero, so the first ranges are short, and each raises it for the next.
  for (std::uint32_t first = range.first, last = 0; first < range.last; first = last) {
    last = static_cast<std::uint32_t>(
        std::min<std::size_t>(range.padded_last(), first + std::max(simd::step, seen_)));
    seen_ += last - first;
    // Once the range is crowded, further ties tell nothing new.
    for (const auto item : scorer.find_at_least(first, last, least_terms_ + entry.crowded)) {
      const std::uint32_t terms = scorer.shared_terms(item);
      if (item >= range.last || terms < least_terms_) continue;
      entry.most_terms = std::max(entry.most_terms, terms);
      if (terms > least_terms_) {
        ++items_with_[terms];
        ++above_;
        raise_least_terms();
      }
      if (entry.crowded) continue;
      candidates_.push_back({static_cast<std::uint16_t>(item), static_cast<std::uint16_t>(terms)});
      if (candidates_.size() < 2 * room - entry.first) continue;
      drop_beaten();
      entry.crowded = candidates_.size() > room;
    }
  }
  if (entry.crowded) candidates_.resize(entry.first);
  drop_beaten();
  entry.count = candidates_.size() - entry.first;
  if (entry.crowded || entry.count != 0) entries_.push_back(entry);
}

void Shortlist::pool(const Shortlist& other) {
  // The other list may have passed over items at or below its own bar, but then it has k that
  // reach that bar.
  while (least_terms_ < other.least_terms_) above_ -= items_with_[++least_terms_];
  for (std::size_t terms = least_terms_ + 1; terms < items_with_.size(); ++terms) {
    items_with_[terms] += other.items_with_[terms];
    above_ += other.items_with_[terms];
  }
  raise_least_terms();
}

}  // namespace graphcode::cpu
