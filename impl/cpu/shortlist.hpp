#pragma once

#include <vector>

#include "impl/cpu/tile_scorer.hpp"

namespace graphcode::cpu {

/// The items that may be in a query's top k, judged by shared terms alone, among the ranges that
/// one thread has counted. An item with fewer terms than k others cannot be.
class alignas(thread_alignment) Shortlist {
 public:
  struct Candidate {
    std::uint16_t item;  ///< In its tile.
    std::uint16_t terms;
  };
  /// What one range holds. A crowded one has too many candidates to be worth listing.
  struct Entry {
    TileRange range;
    std::uint32_t most_terms;
    bool crowded;
    std::size_t first;
    std::size_t count;
  };

  void start(const Query& query, std::size_t top);
  /// `scorer` must have counted the range's terms.
  void add(const TileRange& range, TileScorer& scorer);
  /// Raises least_terms() to what this list and another thread's give together.
  void pool(const Shortlist& other);

  /// The k-th best count so far.
  std::uint32_t least_terms() const { return least_terms_; }
  const std::vector<Entry>& entries() const { return entries_; }
  Span<const Candidate> candidates(const Entry& entry) const {
    return {candidates_.data() + entry.first, entry.count};
  }

 private:
  void raise_least_terms();

  std::vector<Entry> entries_;
  std::vector<Candidate> candidates_;
  std::vector<std::uint32_t> items_with_;  ///< By count of terms. Exact above least_terms_.
  std::size_t above_ = 0;                  ///< Items with more than least_terms_.
  std::uint32_t least_terms_ = 0;
  std::size_t top_ = 0;
  std::size_t seen_ = 0;
};

}  // namespace graphcode::cpu
