#pragma once

#include <memory>
#include <optional>

#include "harness/measure/timing.hpp"
#include "harness/plan.hpp"

namespace graphcode::harness {

/// Measures points in turn, keeping what the next one can use: the items in their order, the
/// reference's rankings and the prepared variant.
class Bench {
 public:
  Bench(const Registry& registry, const Collection& collection,
        const std::vector<ItemIndex>& query_items, Method method);

  /// Every failure of the variant becomes a status. `next` is the point to follow, if any.
  Record measure(const Point& point, const Point* next);

  /// After a kernel fault, this process cannot measure on the GPU again.
  bool has_lost_device() const { return has_lost_device_; }

 private:
  void select_items_for(const Point& point);
  void prepare(const Point& point);
  Timing time(const Point& point);
  void require_memory(std::uint64_t bytes, const std::string& advice) const;
  Record measure_or_fail(const Point& point);

  const Registry& registry_;
  const Collection& collection_;
  const std::vector<ItemIndex>& query_items_;
  Method method_;
  bool has_lost_device_ = false;

  std::string order_;
  Collection reordered_;
  CollectionView items_;
  std::unique_ptr<References> references_;

  std::unique_ptr<Variant> variant_;
  std::optional<Record> failed_preparation_;
  std::optional<double> prepare_seconds_;
};

}  // namespace graphcode::harness
