#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "core/merge.hpp"
#include "graphcode/variant.hpp"
#include "impl/sharded/worker.hpp"

namespace graphcode::sharded {

/// A variant, with the options that bind it to one device.
struct Member {
  const VariantInfo* variant;
  Options options;
};

/// Each GPU has a host thread that spins while it waits, and would stall a CPU thread on its core.
void leave_a_thread_for_each_gpu(std::vector<Member>& members);

/// Variants that rank one part of a collection each, at the same time.
class Team {
 public:
  /// `clock` gives seconds, and is called on the thread of the member that it times.
  explicit Team(std::vector<Member> members, std::function<double()> clock = steady_seconds);

  /// Gives each member its share of the items, in order.
  void share_out(CollectionView items, const std::vector<double>& shares);
  /// Finds the shares at which the members finish together, by timing some of the items as queries.
  void balance(CollectionView items);

  void search(Span<const Query> queries, std::size_t top, Rankings& out, PhaseTimes* phases);
  Footprint footprint() const;
  std::size_t items_of(std::size_t member) const { return shards_[member].items.size(); }

 private:
  struct Shard {
    CollectionView items;
    std::unique_ptr<Variant> variant;
    Rankings rankings;
    PhaseTimes phases;
    double seconds = 0;
  };

  static double steady_seconds();
  void assign(const std::vector<CollectionView>& parts);
  void rank_parts(Span<const Query> queries, std::size_t top, bool with_phases);
  std::vector<double> time_members(Span<const Query> queries);

  std::vector<Member> members_;
  std::function<double()> clock_;
  std::vector<Shard> shards_;
  std::vector<RankedPart> ranked_;
  std::deque<Worker> workers_;  ///< For all members but the last, which the caller runs.
};

}  // namespace graphcode::sharded
