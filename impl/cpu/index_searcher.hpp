#pragma once

#include <memory>
#include <vector>

#include "impl/cpu/counting_order.hpp"
#include "impl/cpu/grouped_search.hpp"
#include "impl/cpu/query_tables.hpp"
#include "impl/cpu/shortlist.hpp"
#include "impl/cpu/top_hits.hpp"
#include "impl/index/builder.hpp"
#include "impl/pages.hpp"

namespace graphcode::cpu {

class IndexSearcher final : public Searcher {
 public:
  IndexSearcher(CollectionView items, Span<const index::BuiltTile> tiles,
                const simd::Kernels& kernels)
      : items_(items), tiles_(tiles), kernels_(kernels) {}

  /// A searcher serves one size of team.
  void search(const Group& group, Team& team, Rankings& out, PhaseClock& clock) override;

 private:
  struct ThreadState {
    explicit ThreadState(const simd::Kernels& kernels) : scorer(kernels) {}
    TileScorer scorer;
    std::vector<Score> scores;
    std::vector<ItemIndex> survivors;
  };
  struct Task {
    const Shortlist* list;
    const Shortlist::Entry* entry;
  };

  void cut_ranges(unsigned threads);
  ThreadState& thread_state(unsigned thread);
  void score_range(const TileRange& range, const Query& query, ThreadState& own,
                   Score* scores) const;
  void rank_all(const Group& group, Team& team, Rankings& out, PhaseClock& clock);
  void rank_top(const Group& group, Team& team, Rankings& out, PhaseClock& clock);
  void draw_up_shortlists(const Group& group, Team& team, std::size_t top);
  void rescore(const Query& query, Span<Shortlist> lists, Team& team);
  void rescore(const Query& query, Task task, std::uint32_t least_terms, unsigned thread);

  CollectionView items_;
  Span<const index::BuiltTile> tiles_;
  const simd::Kernels& kernels_;
  std::vector<TileRange> ranges_;
  std::vector<std::unique_ptr<ThreadState>> threads_;
  QueryTables tables_;
  std::vector<Shortlist> shortlists_;  ///< For each query of the group, one for each thread.
  std::vector<Task> tasks_;
  TopHits top_;
  PageArray<Score> scores_;
  CountingOrder order_;
};

}  // namespace graphcode::cpu
