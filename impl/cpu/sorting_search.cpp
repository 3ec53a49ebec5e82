#include "impl/cpu/sorting_search.hpp"

#include <algorithm>

#include "core/arithmetic.hpp"

namespace graphcode::cpu {

void SortingSearch::prepare(CollectionView items, const Options& options) {
  team_ = make_team_(options.threads);
  items_ = items;
  scores_.resize(items.size());
  parts_.resize(team_->threads());
  build_layout();
}

void SortingSearch::search(Span<const Query> queries, std::size_t top, Rankings& out,
                           PhaseTimes* phases) {
  out.reset(queries.size(), std::min(top, items_.size()));
  PhaseClock clock(phases);
  for (std::size_t i = 0; i < queries.size(); ++i) {
    load_query(queries[i]);
    clock.lap(&PhaseTimes::upload);
    score_all();
    clock.lap(&PhaseTimes::score);
    sort_parts(top);
    merge_parts(top);
    out.assign(i, parts_.front());
    clock.lap(&PhaseTimes::order);
  }
}

void SortingSearch::score_all() {
  // Items differ in cost, so each thread takes many small tasks.
  const std::size_t count = items_.size();
  const std::size_t grain = count / (std::size_t{256} * team_->threads()) + 1;
  team_->run(divide_up(count, grain), [&](std::size_t task, unsigned) {
    const std::size_t last = std::min(count, (task + 1) * grain);
    for (std::size_t i = task * grain; i < last; ++i) scores_[i] = score(i);
  });
}

void SortingSearch::sort_parts(std::size_t top) {
  team_->run(parts_.size(), [&](std::size_t part, unsigned) {
    const std::size_t first = scores_.size() * part / parts_.size();
    std::vector<Hit>& hits = parts_[part];
    hits.resize(scores_.size() * (part + 1) / parts_.size() - first);
    for (std::size_t i = 0; i < hits.size(); ++i) {
      hits[i] = {static_cast<ItemIndex>(first + i), scores_[first + i]};
    }
    keep_best(hits, top);
  });
}

void SortingSearch::merge_parts(std::size_t top) {
  for (std::size_t gap = 1; gap < parts_.size(); gap *= 2) {
    team_->run(divide_up(parts_.size() - gap, 2 * gap), [&](std::size_t pair, unsigned) {
      std::vector<Hit>& hits = parts_[2 * gap * pair];
      const std::vector<Hit>& more = parts_[2 * gap * pair + gap];
      const auto middle = hits.insert(hits.end(), more.begin(), more.end());
      std::inplace_merge(hits.begin(), middle, hits.end(), RanksBefore());
      hits.resize(std::min(top, hits.size()));
    });
  }
}

}  // namespace graphcode::cpu
