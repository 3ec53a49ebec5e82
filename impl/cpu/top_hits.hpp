#pragma once

#include <vector>

#include "graphcode/ranking.hpp"
#include "impl/cpu/team.hpp"

namespace graphcode::cpu {

/// The best few of the hits that one thread finds, offered in any order.
class alignas(thread_alignment) BestHits {
 public:
  void start(std::size_t top);

  /// No hit with fewer shared terms is kept.
  std::uint32_t least_terms() const { return terms_of(cutoff_.score); }
  bool would_keep(const Hit& hit) const { return RanksBefore()(hit, cutoff_); }
  void offer(const Hit& hit) {
    if (would_keep(hit)) keep(hit);
  }
  /// Offers the items from `first` on.
  void offer(std::size_t first, Span<const Score> scores);

 private:
  friend class TopHits;
  void keep(const Hit& hit);

  std::vector<Hit> hits_;
  Hit cutoff_{};  ///< The last of `top_` hits that are kept already.
  std::size_t top_ = 0;
};

/// A query's top k, gathered by several threads.
class TopHits {
 public:
  void start(std::size_t top, unsigned threads);
  BestHits& operator[](unsigned thread) { return threads_[thread]; }
  void finish(Rankings& out, std::size_t query);

 private:
  std::vector<BestHits> threads_;
};

}  // namespace graphcode::cpu
