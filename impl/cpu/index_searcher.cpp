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
  if (slices_.empty()) cut_slices(team.workers());
  // A long top leaves little to prune.
  if (out.length() > items_.size() / rescoring_cost + 10 || out.length() == items_.size()) {
    rank_all(group, team, out, clock);
  } else {
    rank_top(group, team, out, clock);
  }
}

// A worker alone takes whole tiles. A team needs a few slices each to finish at the same time.
void IndexSearcher::cut_slices(unsigned workers) {
  workers_.resize(workers);
  const auto pieces = static_cast<std::uint32_t>(
      workers == 1 ? 1 : divide_up(std::size_t{2} * workers, tiles_.size()));
  for (const index::BuiltTile& built : tiles_) {
    const index::Tile& tile = built.tile;
    const std::uint32_t size = round_up(divide_up(tile.items, pieces), index::item_padding);
    for (std::uint32_t first = 0; first < tile.items; first += size) {
      slices_.push_back({&tile, first, std::min(first + size, tile.items)});
    }
  }
}

IndexSearcher::Worker& IndexSearcher::worker_state(unsigned worker) {
  if (!workers_[worker]) workers_[worker] = std::make_unique<Worker>(kernels_);
  return *workers_[worker];
}

void IndexSearcher::score_slice(const Slice& slice, const Query& query, Worker& own,
                                Score* scores) const {
  const CollectionView items = items_.slice(slice.first_item(), slice.size());
  // With a few huge items, the index would be asked more often than they have edges.
  if (query.edges.size() * lookup_cost > items.term_count() + items.edge_count()) {
    for (std::size_t i = 0; i < items.size(); ++i) scores[i] = tables_.score_item(items[i]);
  } else {
    own.scorer.score(slice, query, scores);
  }
}

void IndexSearcher::rank_all(const Group& group, Team& team, Rankings& out, PhaseClock& clock) {
  if (scores_.size() == 0) scores_ = PageArray<Score>(items_.size());
  for (std::size_t i = 0; i < group.size(); ++i) {
    tables_.load(group[i]);
    clock.lap(&PhaseTimes::upload);
    team.run(slices_.size(), [&](std::size_t task, unsigned worker) {
      const Slice& slice = slices_[task];
      score_slice(slice, group[i], worker_state(worker), &scores_[slice.first_item()]);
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
    top_.start(out.length(), team.workers());
    settle(group[i], {&shortlists_[i * team.workers()], team.workers()}, team);
    clock.lap(&PhaseTimes::score);
    top_.finish(out, group.place(i));
    clock.lap(&PhaseTimes::order);
  }
}

// Slice by slice, not query by query: the group's queries share a tile's frequent terms.
void IndexSearcher::draw_up_shortlists(const Group& group, Team& team, std::size_t top) {
  const std::size_t lists = group.size() * team.workers();
  if (shortlists_.size() < lists) shortlists_.resize(lists);
  for (std::size_t i = 0; i < lists; ++i) shortlists_[i].start(group[i / team.workers()], top);
  team.run(slices_.size(), [&](std::size_t task, unsigned worker) {
    SliceScorer& scorer = worker_state(worker).scorer;
    for (std::size_t i = 0; i < group.size(); ++i) {
      scorer.count_terms(slices_[task], group[i]);
      shortlists_[i * team.workers() + worker].add(slices_[task], scorer);
    }
  });
}

/// Scores in full the items that reach the k-th best count of terms.
void IndexSearcher::settle(const Query& query, Span<Shortlist> lists, Team& team) {
  for (std::size_t i = 1; i < lists.size(); ++i) lists[0].pool(lists[i]);
  const std::uint32_t least_terms = lists[0].least_terms();
  contests_.clear();
  for (const Shortlist& list : lists) {
    for (const Shortlist::Entry& entry : list.entries()) {
      if (entry.most_terms >= least_terms) contests_.push_back({&list, &entry});
    }
  }
  team.run(contests_.size(), [&](std::size_t task, unsigned worker) {
    settle(query, contests_[task], least_terms, worker);
  });
}

void IndexSearcher::settle(const Query& query, Contest contest, std::uint32_t least_terms,
                           unsigned worker) {
  const Shortlist::Entry& entry = *contest.entry;
  const Slice& slice = entry.slice;
  BestHits& best = top_[worker];
  const auto edges = static_cast<std::uint32_t>(query.edges.size());
  if (!best.would_keep({slice.first_item(), make_score(entry.most_terms, edges, edges)})) return;

  Worker& own = worker_state(worker);
  own.finalists.clear();
  for (const Shortlist::Candidate candidate : contest.list->candidates(entry)) {
    if (candidate.terms < least_terms) continue;
    own.finalists.push_back(slice.tile->first_item + candidate.item);
  }
  if (entry.crowded || own.finalists.size() > slice.size() / rescoring_cost + 16) {
    own.scores.resize(slice.size());
    score_slice(slice, query, own, own.scores.data());
    best.offer(slice.first_item(), own.scores);
    return;
  }
  for (const ItemIndex i : own.finalists) {
    const Item item = items_[i];
    prefetch(item.terms.data(), item.terms.size());
    prefetch(item.edges.data(), item.edges.size());
  }
  for (const ItemIndex i : own.finalists) best.offer({i, tables_.score_item(items_[i])});
}

}  // namespace graphcode::cpu
