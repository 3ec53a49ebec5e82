#include "harness/measure/bench.hpp"

#include <malloc.h>

#include <algorithm>
#include <utility>

#include "graphcode/errors.hpp"
#include "search/verification.hpp"

namespace graphcode::harness {
namespace {

/// Preparing is outside `time_limit`, so only a hang should reach this.
constexpr double least_prepare_allowance = 600;

double prepare_allowance(const Point& point) {
  return std::max(least_prepare_allowance, timeout_factor * point.time_limit);
}

}  // namespace

Bench::Bench(const Registry& registry, Group& group, const Collection& catalogue,
             const std::vector<ItemIndex>& query_items, Method method)
    : registry_(registry),
      group_(group),
      catalogue_(catalogue),
      query_items_(query_items),
      method_(std::move(method)) {}

void Bench::select_items_for(const Point& point) {
  if (references_ && group_.selected().size() == point.items && order_ == point.order) return;
  references_.reset();
  group_.select(point.items, point.order == "by_size"
                                 ? search::by_term_count(group_.term_counts(point.items))
                                 : std::vector<ItemIndex>());
  order_ = point.order;
  references_ =
      std::make_unique<References>(group_, catalogue_, method_.instruments.available_memory() / 8);
}

void Bench::prepare(const Point& point) {
  const VariantInfo& info = *find_variant(registry_, point.variant);
  const Instruments& instruments = method_.instruments;
  has_reached_variant_ = false;
  method_.watchdog(prepare_allowance(point));
  if (const std::string skip_reason = info.skip_reason(); !skip_reason.empty())
    throw Unsupported(skip_reason);
  select_items_for(point);
  const Options options = point.variant_options();
  const Footprint needs = info.estimate(group_.selected(), options);
  const auto gpu = point.uses_gpu ? instruments.gpu_facts(point.gpu()) : std::nullopt;
  const bool shares_memory = gpu && gpu->integrated;
  if (point.uses_gpu) instruments.start_gpu(point.gpu());
  search::require_host_memory(needs.host + (shares_memory ? needs.device : 0),
                              instruments.available_memory(),
                              shares_memory ? "; this GPU uses the host's memory" : "");
  has_reached_variant_ = true;
  const double start = method_.clock();
  variant_ = info.prepared(group_.selected(), options);
  prepare_seconds_ = method_.clock() - start;
}

Timing Bench::time(const Point& point) {
  method_.watchdog(no_deadline);
  search::require_host_memory(point.rankings_bytes(), method_.instruments.available_memory(),
                              " for the rankings; lower 'batch' or 'top'");
  std::vector<ItemIndex> items;
  std::vector<Query> queries;
  for (const std::size_t place : search::spread_evenly(point.queries, query_items_.size())) {
    items.push_back(query_items_[place]);
    queries.push_back(make_query(catalogue_[items.back()]));
  }
  const Verifier verifier(point, catalogue_, std::move(items), *references_);
  Passes passes(*variant_, queries, point, method_.clock,
                point.cache == "cold" ? method_.instruments.cache_flush(point) : nullptr);
  return time_point(point, passes, verifier, method_);
}

Record Bench::measure_or_fail(const Point& point) {
  try {
    if (!variant_) prepare(point);
    Record record;
    record.point = point;
    record.timing = time(point);
    record.prepare_seconds = prepare_seconds_;
    record.bytes = variant_->footprint();
    return without_impossible_time(std::move(record));
  } catch (...) {
    Outcome failure = search::current_failure();
    failure.is_external = failure.is_external || !has_reached_variant_;
    has_lost_device_ = failure.lost_device;
    return failed_record(point, failure);
  }
}

Record Bench::measure(const Point& point, const Point* next) {
  Record record = failed_preparation_ ? *failed_preparation_ : measure_or_fail(point);
  record.point = point;
  if (!variant_) failed_preparation_ = record;
  const bool serves_next = next != nullptr && next->preparation() == point.preparation();
  if (!serves_next) failed_preparation_.reset();
  // A variant that has failed in a search may be in any state. One that was only slow is sound.
  const bool is_sound = record.is_ok() || record.status == Status::timeout;
  if (variant_ && !(serves_next && is_sound)) {
    method_.watchdog(prepare_allowance(point));
    variant_.reset();
    malloc_trim(0);  // Or the next variant would find the memory taken.
  }
  return record;
}

}  // namespace graphcode::harness
