// What the orders and subsets need on the GPU besides the top index. Each part is built when a
// search first needs it, so the default order pays for none.
#pragma once

#include <array>
#include <list>
#include <memory>

#include "core/order.hpp"
#include "impl/cuda/index/batch_job.hpp"

namespace graphcode::cuda {

/// For all items in the default order, which needs nothing more.
Aim plain_aim(const TopView& view);

class Aims {
 public:
  /// False for an order that counts edges, where those are too many to number in 32 bits.
  static bool suit(CollectionView items, RankBy order);
  static Footprint estimate(CollectionView items, RankBy order);

  /// There is at least one item, and `view` is that of their top index on the current GPU.
  Aims(CollectionView items, const TopView& view) : items_(items), view_(view) {}

  /// For picking from scores, which needs no index.
  explicit Aims(CollectionView items);

  /// It is valid until the next call. The number of queries only tells what is worth building.
  Aim of(const OrderKeys& keys, const Filter& filter, std::size_t queries = 0);
  std::size_t device_bytes() const;

 private:
  struct Index {
    TermIndexBlock block;
    DeviceBuffer<Byte> memory;

    TermIndex get() const { return block.at(memory.data()); }
  };
  struct Weighted : Index {
    std::shared_ptr<const Impacts> source;
    DeviceBuffer<Impact> impacts;
  };
  struct Subset {
    Filter filter;
    std::uint32_t kept = 0;
    DeviceBuffer<std::uint32_t> bits;  ///< Those of the items, and then those of the groups.
    std::unique_ptr<Index> alone;      ///< In which each of its items is a group.
  };

  const Index& edge_index(EdgeBuckets buckets);
  const Weighted& weighted_index(const std::shared_ptr<const Impacts>& impacts);
  const std::uint16_t* lengths();
  Subset& subset_of(const Filter& filter);
  GroupIndex index_alone(Subset& subset) const;

  CollectionView items_;
  TopView view_{};
  std::array<std::unique_ptr<Index>, 2> edges_;  ///< Without their types, and with them.
  std::unique_ptr<Weighted> weighted_;
  std::unique_ptr<DeviceBuffer<std::uint16_t>> lengths_;
  std::list<Subset> subsets_;  ///< The latest first.
};

}  // namespace graphcode::cuda
