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
  Bench(const Registry& registry, Group& group, const Collection& catalogue,
        const std::vector<ItemIndex>& query_items, Method method);

  /// Every failure of the variant becomes a status. `next` is the point to follow, if any.
  Record measure(const Point& point, const Point* next);

  /// After a kernel fault, this process cannot measure on the GPU again.
  bool has_lost_device() const { return has_lost_device_; }

 private:
  void select_items_for(const Point& point);
  void prepare(const Point& point);
  Timing time(const Point& point);
  Record measure_or_fail(const Point& point);

  const Registry& registry_;
  Group& group_;
  const Collection& catalogue_;
  const std::vector<ItemIndex>& query_items_;
  Method method_;
  bool has_lost_device_ = false;

  std::string order_;
  std::unique_ptr<References> references_;

  bool has_reached_variant_ = false;  ///< Until then, a failure is not the variant's own.
  std::unique_ptr<Variant> variant_;
  std::optional<Record> failed_preparation_;
  std::optional<double> prepare_seconds_;
};

}  // namespace graphcode::harness
