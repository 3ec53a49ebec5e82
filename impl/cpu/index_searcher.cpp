#include "impl/cpu/index_searcher.hpp"

#include <algorithm>

#include "core/arithmetic.hpp"
#include "impl/cpu/prefetch.hpp"

namespace graphcode::cpu {
namespace {

/// Scoring one item from the collection costs about as much as scoring this many from the index.
constexpr std::size_t rescoring_cost = 128;
/// Looking an edge up in the index costs about as much as scanning this many.
constexpr std::size_t lookup_cost = 16;

}  // namespace

void IndexSearcher::search(const Group& group, Team& team, Rankings& out, PhaseClock& clock) {
  if (ranges_.empty()) cut_ranges(team.threads());
  // A long top leaves little to prune.
  if (out.length() > items_.size() / rescoring_cost + 10 || out.length() == items_.size()) {
    rank_all(group, team, out, clock);
  } else {
    rank_top(group, team, out, clock);
  }
}

// A thread alone takes whole tiles. A team needs a few ranges each to finish at the same time.
void IndexSearcher::cut_ranges(unsigned threads) {
  threads_.resize(threads);
  const auto pieces = static_cast<std::uint32_t>(
      threads == 1 ? 1 : divide_up(std::size_t{2} * threads, tiles_.size()));
  for (const index::BuiltTile& built : tiles_) {
    const index::Tile& tile = built.tile;
    const std::uint32_t size = round_up(divide_up(tile.items, pieces), index::item_padding);
    for (std::uint32_t first = 0; first < tile.items; first += size) {
      ranges_.push_back({&tile, first, std::min(first + size, tile.items)});
    }
  }
}

IndexSearcher::ThreadState& IndexSearcher::thread_state(unsigned thread) {
  if (!threads_[thread]) threads_[thread] = std::make_unique<ThreadState>(kernels_);
  return *threads_[thread];
}

void IndexSearcher::score_range(const TileRange& range, const Query& query, ThreadState& own,
                                Score* scores) const {
  const CollectionView items = items_.slice(range.first_item(), range.size());
  // With a few huge items, the index would be asked more often than they have edges.
  if (query.edges.size() * lookup_cost > items.term_count() + items.edge_count()) {
    for (std::size_t i = 0; i < items.size(); ++i) scores[i] = tables_.score_item(items[i]);
  } else {
    own.scorer.score(range, query, scores);
  }
}

void IndexSearcher::rank_all(const Group& group, Team& team, Rankings& out, PhaseClock& clock) {
  if (scores_.size() == 0) scores_ = PageArray<Score>(items_.size());
  for (std::size_t i = 0; i < group.size(); ++i) {
    tables_.load(group[i]);
    clock.lap(&PhaseTimes::upload);
    team.run(ranges_.size(), [&](std::size_t task, unsigned thread) {
      const TileRange& range = ranges_[task];
      score_range(range, group[i], thread_state(thread), &scores_[range.first_item()]);
    });
    clock.lap(&PhaseTimes::score);
    order_.rank(scores_, team, out, group.place(i));
    clock.lap(&PhaseTimes::order);
  }
}

void IndexSearcher::rank_top(const Group& group, Team& team, Rankings& out, PhaseClock& clock) {
  draw_up_shortlists(group, team, out.length());
  clock.lap(&PhaseTimes::score);
  for (std::size_t i = 0; i < group.size(); ++i) {
    tables_.load(group[i]);
    clock.lap(&PhaseTimes::upload);
    top_.start(out.length(), team.threads());
    rescore(group[i], {&shortlists_[i * team.threads()], team.threads()}, team);
    clock.lap(&PhaseTimes::score);
    top_.finish(out, group.place(i));
    clock.lap(&PhaseTimes::order);
  }
}

// TileRange by range, not query by query: the group's queries share a tile's frequent terms.
void IndexSearcher::draw_up_shortlists(const Group& group, Team& team, std::size_t top) {
  const std::size_t lists = group.size() * team.threads();
  if (shortlists_.size() < lists) shortlists_.resize(lists);
  for (std::size_t i = 0; i < lists; ++i) shortlists_[i].start(group[i / team.threads()], top);
  team.run(ranges_.size(), [&](std::size_t task, unsigned thread) {
    TileScorer& scorer = thread_state(thread).scorer;
    for (std::size_t i = 0; i < group.size(); ++i) {
      scorer.count_terms(ranges_[task], group[i]);
      shortlists_[i * team.threads() + thread].add(ranges_[task], scorer);
    }
  });
}

/// Scores in full the items that reach the k-th best count of terms.
void IndexSearcher::rescore(const Query& query, Span<Shortlist> lists, Team& team) {
  for (std::size_t i = 1; i < lists.size(); ++i) lists[0].pool(lists[i]);
  const std::uint32_t least_terms = lists[0].least_terms();
  tasks_.clear();
  for (const Shortlist& list : lists) {
    for (const Shortlist::Entry& entry : list.entries()) {
      if (entry.most_terms >= least_terms) tasks_.push_back({&list, &entry});
    }
  }
  team.run(tasks_.size(), [&](std::size_t task, unsigned thread) {
    rescore(query, tasks_[task], least_terms, thread);
  });
}

void IndexSearcher::rescore(const Query& query, Task task, std::uint32_t least_terms,
                            unsigned thread) {
  const Shortlist::Entry& entry = *task.entry;
  const TileRange& range = entry.range;
  BestHits& best = top_[thread];
  const auto edges = static_cast<std::uint32_t>(query.edges.size());
  if (!best.would_keep({range.first_item(), make_score(entry.most_terms, edges, edges)})) return;

  ThreadState& own = thread_state(thread);
  own.survivors.clear();
  for (const Shortlist::Candidate candidate : task.list->candidates(entry)) {
    if (candidate.terms < least_terms) continue;
    own.survivors.push_back(range.tile->first_item + candidate.item);
  }
  if (entry.crowded || own.survivors.size() > range.size() / rescoring_cost + 16) {
    own.scores.resize(range.size());
    score_range(range, query, own, own.scores.data());
    best.offer(range.first_item(), own.scores);
    return;
  }
  for (const ItemIndex i : own.survivors) {
    const Item item = items_[i];
    prefetch(item.terms.data(), item.terms.size());
    prefetch(item.edges.data(), item.edges.size());
  }
  for (const ItemIndex i : own.survivors) best.offer({i, tables_.score_item(items_[i])});
}

}  // namespace graphcode::cpu
