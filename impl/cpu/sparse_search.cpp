// A vectorised scan of term ids and edge lists, which touches no zeros.
//
// A filter of the query's terms picks out the few that an item shares, and those pick out the few
// edges that can match; only these are looked up in the query's matrix. Every item is scored in
// full, whatever the top. Reads 4 bytes a term and 2 an edge, and the edges that pass.
#include <algorithm>

#include "core/arithmetic.hpp"
#include "impl/cost_model.hpp"
#include "impl/cpu/counting_order.hpp"
#include "impl/cpu/grouped_search.hpp"
#include "impl/cpu/sparse_scan.hpp"
#include "impl/cpu/top_hits.hpp"
#include "impl/cpu/variants.hpp"

namespace graphcode::cpu {
namespace {

constexpr std::size_t group_size = 8;

std::uint64_t scanned_bytes(CollectionView items) {
  return items.term_count() * sizeof(TermId) + items.edge_count() * 2 +
         items.size() * 2 * sizeof(std::uint64_t);
}

/// Items a task: few enough to stay in a core's cache while a group's queries pass over them.
std::size_t task_items(CollectionView items) {
  constexpr std::uint64_t task_bytes = 256 << 10U;
  return task_bytes * items.size() / (scanned_bytes(items) + 1) + 1;
}

class SparseSearcher final : public Searcher {
 public:
  SparseSearcher(CollectionView items, const EdgeEnds& ends, const simd::Kernels& kernels)
      : items_(items), task_items_(task_items(items)), idle_{{items, ends, kernels}, {}} {}

  void search(const Group& group, Team& team, Rankings& out, PhaseClock& clock) override {
    // Selecting is faster than sorting everything only while the top is a small share.
    const bool selects = out.length() <= items_.size() / 64;
    threads_.resize(team.threads(), idle_);
    for (std::size_t i = 0; i < group.size(); ++i) {
      Pending& query = pending_[i];
      query.tables.load(group[i]);
      query.top.start(out.length(), team.threads());
      if (!selects && query.scores.size() == 0) query.scores = PageArray<Score>(items_.size());
    }
    clock.lap(&PhaseTimes::upload);
    team.run(divide_up(items_.size(), task_items_), [&](std::size_t task, unsigned thread) {
      for (std::size_t i = 0; i < group.size(); ++i) scan(pending_[i], task, thread, selects);
    });
    clock.lap(&PhaseTimes::score);
    for (std::size_t i = 0; i < group.size(); ++i) {
      if (selects) {
        pending_[i].top.finish(out, group.place(i));
      } else {
        order_.rank(pending_[i].scores, team, out, group.place(i));
      }
    }
    clock.lap(&PhaseTimes::order);
  }

 private:
  struct Pending {
    QueryTables tables;
    TopHits top;
    PageArray<Score> scores;
  };
  struct alignas(thread_alignment) ThreadState {
    SparseScan scan;
    std::vector<Score> scores;
  };

  void scan(Pending& query, std::size_t task, unsigned thread, bool selects) {
    ThreadState& own = threads_[thread];
    const std::size_t first = task * task_items_;
    const std::size_t count = std::min(task_items_, items_.size() - first);
    if (selects) own.scores.resize(count);
    own.scan.score(query.tables, first,
                   {selects ? own.scores.data() : &query.scores[first], count});
    if (selects) query.top[thread].offer(first, own.scores);
  }

  CollectionView items_;
  std::size_t task_items_;
  ThreadState idle_;
  std::vector<ThreadState> threads_;
  std::array<Pending, group_size> pending_;
  CountingOrder order_;
};

class SparseSearch final : public GroupedSearch {
 public:
  using GroupedSearch::GroupedSearch;

  static Footprint estimate(CollectionView items) {
    Footprint footprint;
    footprint.host = items.edge_count() * 2;
    footprint.scanned = scanned_bytes(items);
    return footprint;
  }
  Footprint footprint() const override { return estimate(items()); }

 private:
  void build_layout(const Options& options) override {
    kernels_ = &simd::choose_kernels(options);
    ends_ = EdgeEnds(items());
  }
  std::unique_ptr<Searcher> make_searcher() const override {
    return std::make_unique<SparseSearcher>(items(), ends_, *kernels_);
  }
  std::size_t largest_group() const override { return group_size; }
  // Together, the threads read the collection once for a group, so they stay together as long as
  // there are tasks enough to share out evenly.
  bool threads_search_alone(std::size_t queries) const override {
    const std::size_t tasks = items().size() / task_items(items());
    return queries > tasks && tasks < std::size_t{32} * threads();
  }

  const simd::Kernels* kernels_ = nullptr;
  EdgeEnds ends_;
};

}  // namespace

VariantInfo sparse_variant(std::string name, std::string idea, MakeTeam make_team,
                           double start_seconds) {
  VariantInfo info =
      describe<SparseSearch>(std::move(name), std::move(idea), make_team, {simd::simd_option()});
  CostModel cost;
  cost.start = start_seconds;
  cost.prepare_per_entry = 0.6e-9;
  cost.per_query = 1e-6;
  cost.query_per_entry = 0.7e-9;
  cost.tied_query_per_entry = 1e-9;
  cost.per_ranked_item = 3e-9;
  info.cost = cost;
  return info;
}

}  // namespace graphcode::cpu
