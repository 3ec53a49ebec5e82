#pragma once

#include <atomic>
#include <chrono>
#include <memory>
#include <mutex>
#include <vector>

#include "core/arithmetic.hpp"
#include "core/order.hpp"
#include "graphcode/variant.hpp"
#include "impl/cpu/team.hpp"

namespace graphcode::cpu {

/// Some queries of a batch that are searched together, so that what one reads is in cache for the
/// next. They are spaced evenly, which keeps groups alike in cost even if the batch is sorted.
struct QueryGroup {
  Span<const Query> batch;
  std::size_t first;
  std::size_t stride;
  const OrderKeys& order;
  const Filter& filter;
  /// How many hits each query of the batch has. A ranker lowers that where the filter leaves fewer.
  std::size_t* lengths;

  std::size_t size() const { return divide_up(batch.size() - first, stride); }
  std::size_t place(std::size_t i) const { return first + i * stride; }
  const Query& operator[](std::size_t i) const { return batch[place(i)]; }
};

/// Ranks one group of queries at a time, and holds the working memory for that.
class alignas(thread_alignment) Ranker {
 public:
  Ranker() = default;
  Ranker(const Ranker&) = delete;
  Ranker& operator=(const Ranker&) = delete;
  virtual ~Ranker() = default;

  /// Writes the group's rankings, whose length is at least 1, to their places in `out`.
  virtual void rank(const QueryGroup& group, Team& team, Rankings& out, PhaseClock& clock) = 0;
};

/// The fast variants' frame. Either the whole team works on one group after another, or each
/// thread takes whole groups and searches alone. Callers share the layout and the one team: a
/// caller that finds the team busy searches on its own thread, so none waits for another.
class GroupedSearch : public Variant {
 public:
  explicit GroupedSearch(MakeTeam make_team) : make_team_(make_team) {}

  /// VariantInfo::ranked_top: a top is selected directly, in every order and with any filter.
  static std::size_t ranked_top(std::size_t items, const SearchParams& params);

  void prepare(CollectionView items, const Options& options) final;
  void search(Span<const Query> queries, std::size_t top, Rankings& out, PhaseTimes* phases) final;
  std::unique_ptr<Workspace> make_workspace() final;

 protected:
  CollectionView items() const { return items_; }
  unsigned threads() const { return team_->threads(); }

  virtual void build_layout(const Options& options, const OrderKeys& expected) = 0;
  virtual std::unique_ptr<Ranker> make_ranker() const = 0;
  virtual std::size_t largest_group(bool alone) const = 0;
  virtual bool threads_search_alone(std::size_t queries) const = 0;

 private:
  class Caller;

  bool team_helps(bool each_alone);
  /// These two take the groups from `group` on, and their caller holds `team_turn_`.
  void rank_together(QueryGroup group, Rankings& out, PhaseTimes* phases);
  void rank_alone(const QueryGroup& group, Rankings& out, PhaseTimes* phases);

  MakeTeam make_team_;
  CollectionView items_;
  ItemLengths lengths_{&items_};
  std::unique_ptr<Workspace> own_;  ///< For search().
  std::atomic<unsigned> callers_{0};
  std::atomic<std::chrono::steady_clock::time_point> crowded_until_{{}};

  std::mutex team_turn_;  ///< Guards the rest.
  std::unique_ptr<Team> team_;
  std::unique_ptr<Ranker> together_;
  std::vector<std::unique_ptr<Ranker>> alone_;
};

}  // namespace graphcode::cpu
