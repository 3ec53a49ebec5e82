#include "impl/cpu/grouped_search.hpp"

#include <algorithm>

#include "core/arithmetic.hpp"
#include "core/workspace.hpp"
#include "impl/cpu/index_routes.hpp"

namespace graphcode::cpu {
namespace {

/// Filtered rankings are made for a few queries at a time, with room for about this many hits.
constexpr std::size_t most_filtered_hits = std::size_t{1} << 20U;

bool selects(std::size_t items, const SearchParams& params) {
  return !params.filter.is_empty() || !routes::is_long_top(items, params.top);
}

class Counted {
 public:
  explicit Counted(std::atomic<unsigned>& count) : count_(count) { ++count_; }
  Counted(const Counted&) = delete;
  Counted& operator=(const Counted&) = delete;
  ~Counted() { --count_; }

 private:
  std::atomic<unsigned>& count_;
};

}  // namespace

class GroupedSearch::Caller final : public PickingWorkspace {
 public:
  explicit Caller(GroupedSearch& shared)
      : PickingWorkspace(shared.items_.size(), shared.lengths_, shared.threads()),
        shared_(shared) {}

  void search(Span<const Query> queries, const SearchParams& params, Rankings& out,
              PhaseTimes* phases) override {
    if (!selects(shared_.items_.size(), params))
      return PickingWorkspace::search(queries, params, out, phases);
    const OrderKeys order = shared_.lengths_.keys(params.order);
    if (params.filter.is_empty()) return rank_by(order, {}, queries, params.top, out, phases);
    // `out` takes only the memory of the hits that there are.
    out.clear();
    const std::size_t step =
        most_filtered_hits / (std::min(params.top, shared_.items_.size()) + 1) + shared_.threads();
    for (std::size_t first = 0; first < queries.size(); first += step) {
      const Span<const Query> some = queries.subspan(first, std::min(step, queries.size() - first));
      rank_by(order, params.filter, some, params.top, filtered_, phases);
      for (std::size_t i = 0; i < some.size(); ++i) {
        const std::size_t query = out.append(found_[i]);
        std::copy_n(filtered_.entries(i), found_[i], out.entries(query));
        std::copy_n(filtered_.scores(i), found_[i], out.scores(query));
      }
    }
  }

 private:
  void rank(Span<const Query> queries, std::size_t top, Rankings& out,
            PhaseTimes* phases) override {
    rank_by(OrderKeys(), {}, queries, top, out, phases);
  }

  void rank_by(const OrderKeys& order, const Filter& filter, Span<const Query> queries,
               std::size_t top, Rankings& out, PhaseTimes* phases) {
    out.reset(queries.size(), std::min(top, shared_.items_.size()));
    found_.assign(queries.size(), out.length());
    if (out.length() == 0) return;
    const unsigned threads = shared_.threads();
    const bool each_alone = threads == 1 || shared_.threads_search_alone(queries.size());
    const std::size_t groups = divide_up(queries.size(), shared_.largest_group(each_alone));
    QueryGroup group{queries, 0, groups, order, filter, found_.data()};
    if (threads == 1) {
      for (; group.first < group.stride; ++group.first) rank_here(group, out, phases);
      return;
    }
    if (each_alone)
      group.stride = std::min(queries.size(), round_up<std::size_t>(group.stride, threads));
    const Counted counted(shared_.callers_);
    for (; group.first < group.stride; ++group.first) {
      std::unique_lock<std::mutex> turn(shared_.team_turn_, std::defer_lock);
      if (shared_.team_helps(each_alone) && turn.try_lock()) {
        return each_alone ? shared_.rank_alone(group, out, phases)
                          : shared_.rank_together(group, out, phases);
      }
      rank_here(group, out, phases);
    }
  }

  void rank_here(const QueryGroup& group, Rankings& out, PhaseTimes* phases) {
    if (!ranker_) ranker_ = shared_.make_ranker();
    Solo solo;
    PhaseClock clock(phases);
    ranker_->rank(group, solo, out, clock);
  }

  GroupedSearch& shared_;
  std::unique_ptr<Ranker> ranker_;
  Rankings filtered_;
  std::vector<std::size_t> found_;
};

std::size_t GroupedSearch::ranked_top(std::size_t items, const SearchParams& params) {
  return selects(items, params) ? params.top : default_ranked_top(items, params);
}

void GroupedSearch::prepare(CollectionView items, const Options& options) {
  team_ = make_team_(options.threads);
  items_ = items;
  build_layout(options, lengths_.keys(options.expected_order));
  together_ = make_ranker();
  alone_.resize(threads());
  own_ = make_workspace();
}

void GroupedSearch::search(Span<const Query> queries, std::size_t top, Rankings& out,
                           PhaseTimes* phases) {
  own_->search(queries, top, out, phases);
}

std::unique_ptr<Workspace> GroupedSearch::make_workspace() {
  return std::make_unique<Caller>(*this);
}

bool GroupedSearch::team_helps(bool each_alone) {
  const unsigned callers = callers_;
  // Once the callers fill half the cores, a team would only wait for its slowest thread.
  if (each_alone) return 2 * callers <= threads();
  // A team speeds one query up by about the root of its size, so that many callers do better
  // without it. Python's callers spend much of their time outside, so a crowd is remembered.
  constexpr std::chrono::milliseconds memory{5};
  const auto now = std::chrono::steady_clock::now();
  if (callers * callers >= threads()) crowded_until_ = now + memory;
  return now >= crowded_until_.load();
}

void GroupedSearch::rank_together(QueryGroup group, Rankings& out, PhaseTimes* phases) {
  PhaseClock clock(phases);
  for (; group.first < group.stride; ++group.first) together_->rank(group, *team_, out, clock);
}

void GroupedSearch::rank_alone(const QueryGroup& group, Rankings& out, PhaseTimes* phases) {
  struct alignas(thread_alignment) OwnTimes : PhaseTimes {};
  std::vector<OwnTimes> times(phases == nullptr ? 0 : threads());
  PhaseTimes wall;
  PhaseClock wall_clock(phases == nullptr ? nullptr : &wall);

  team_->run(group.stride - group.first, [&](std::size_t task, unsigned thread) {
    if (!alone_[thread]) alone_[thread] = make_ranker();
    Solo solo;
    PhaseClock clock(phases == nullptr ? nullptr : &times[thread]);
    QueryGroup own = group;
    own.first += task;
    alone_[thread]->rank(own, solo, out, clock);
  });
  wall_clock.lap(&PhaseTimes::score);

  // The threads' phases overlap, so each phase gets its share of the wall time.
  double busy = 0;
  for (const PhaseTimes& own : times) busy += own.upload + own.score + own.order;
  if (phases == nullptr || busy == 0) return;
  for (const PhaseTimes& own : times) {
    for (const auto phase : {&PhaseTimes::upload, &PhaseTimes::score, &PhaseTimes::order}) {
      phases->*phase += own.*phase * wall.score / busy;
    }
  }
}

}  // namespace graphcode::cpu
