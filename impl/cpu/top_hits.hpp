#pragma once

#include <vector>

#include "graphcode/ranking.hpp"
#include "impl/cpu/team.hpp"

namespace graphcode::cpu {

/// The best few of the hits that one worker finds, offered in any order.
class alignas(worker_alignment) BestHits {
 public:
  void start(std::size_t top);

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

/// A query's top k, gathered by several workers.
class TopHits {
 public:
  void start(std::size_t top, unsigned workers);
  BestHits& operator[](unsigned worker) { return workers_[worker]; }
  void finish(Rankings& out, std::size_t query);

 private:
  std::vector<BestHits> workers_;
};

}  // namespace graphcode::cpu
