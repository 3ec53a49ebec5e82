#include "impl/cpu/top_hits.hpp"

#include <algorithm>

namespace graphcode::cpu {

void BestHits::start(std::size_t top) {
  hits_.clear();
  cutoff_ = {static_cast<ItemIndex>(max_items), 0};  // Behind every item.
  top_ = top;
}

void BestHits::offer(std::size_t first, Span<const Score> scores) {
  for (std::size_t i = 0; i < scores.size(); ++i) {
    if (scores[i] >= cutoff_.score) offer({static_cast<ItemIndex>(first + i), scores[i]});
  }
}

// Trimming only when there are twice too many costs constant time per hit, in any order of arrival.
void BestHits::keep(const Hit& hit) {
  hits_.push_back(hit);
  if (hits_.size() != top_ && hits_.size() < 2 * top_) return;
  const auto last = hits_.begin() + static_cast<std::ptrdiff_t>(top_ - 1);
  std::nth_element(hits_.begin(), last, hits_.end(), RanksBefore());
  cutoff_ = *last;
  hits_.resize(top_);
}

void TopHits::start(std::size_t top, unsigned threads) {
  threads_.resize(threads);
  for (BestHits& best : threads_) best.start(top);
}

void TopHits::finish(Rankings& out, std::size_t query) {
  BestHits& all = threads_.front();
  for (std::size_t thread = 1; thread < threads_.size(); ++thread) {
    for (const Hit& hit : threads_[thread].hits_) all.offer(hit);
  }
  std::sort(all.hits_.begin(), all.hits_.end(), RanksBefore());
  out.assign(query, all.hits_);
}

}  // namespace graphcode::cpu
