#pragma once

#include <vector>

#include "impl/cpu/query_tables.hpp"
#include "impl/cpu/shortlist.hpp"
#include "impl/cpu/tile_scorer.hpp"
#include "impl/index/term_builder.hpp"

namespace graphcode::cpu {

/// One thread's first step toward a top k: it counts shared terms, and fills a shortlist.
class CandidateFinder {
 public:
  CandidateFinder(CollectionView items, const simd::Kernels& kernels, TileScorer& scorer)
      : items_(items), kernels_(&kernels), scorer_(&scorer) {}

  /// From a tile of items.
  void add_items(const TileRange& range, const Query& query, Shortlist& list);
  /// From a tile of `groups`. The items of a group that reaches the threshold are counted from
  /// their own records.
  void add_groups(const TileRange& range, Span<const index::ItemGroup> groups, const Query& query,
                  Shortlist& list);
  /// How many of a tile's items or groups share `least` terms.
  std::size_t count_reaching(const TileRange& range, const Query& query, std::uint32_t least);

 private:
  struct Bound {
    index::ItemGroup group;
    std::uint32_t terms;
  };

  template <typename Visit>
  void each_wanted(const TileRange& range, const Query& query, const Shortlist& list, Visit visit);
  void add_members(index::ItemGroup group, Shortlist& list);

  CollectionView items_;
  const simd::Kernels* kernels_;
  TileScorer* scorer_;
  TermTables tables_;
  std::vector<Bound> bounds_;
  std::vector<std::uint32_t> places_;
};

}  // namespace graphcode::cpu
