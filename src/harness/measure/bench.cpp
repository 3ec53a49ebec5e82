#include "harness/measure/bench.hpp"

#include <malloc.h>

#include <algorithm>
#include <new>

#include "core/quantities.hpp"
#include "graphcode/errors.hpp"

namespace graphcode::harness {
namespace {

/// Preparing is outside `time_limit`, so only a hang should reach this.
constexpr double least_prepare_allowance = 600;

double prepare_allowance(const Point& point) {
  return std::max(least_prepare_allowance, timeout_factor * point.time_limit);
}

}  // namespace

Bench::Bench(const Registry& registry, const Collection& collection,
             const std::vector<ItemIndex>& query_items, Method method)
    : registry_(registry),
      collection_(collection),
      query_items_(query_items),
      method_(std::move(method)) {}

void Bench::require_memory(std::uint64_t bytes, const std::string& advice) const {
  const std::uint64_t available = method_.instruments.available_memory();
  if (bytes <= available) return;
  throw OutOfMemory("needs " + format_bytes(bytes) + " of host memory, and " +
                    format_bytes(available) + " is available" + advice);
}

void Bench::select_items_for(const Point& point) {
  if (references_ && items_.size() == point.items && order_ == point.order) return;
  references_.reset();
  reordered_ = Collection();
  items_ = CollectionView(collection_, 0, point.items);
  const bool by_size = point.order == "by_size";
  if (Peers* const peers = method_.peers) {
    peers->select(point.items, by_size ? by_term_count(collection_, point.items, peers)
                                       : std::vector<ItemIndex>());
  } else if (by_size) {
    require_memory(
        items_.term_count() * (sizeof(TermId) + sizeof(Cell)) + items_.edge_count() * sizeof(Edge),
        " for the sorted items");
    reordered_ = select_items(collection_, by_term_count(collection_, point.items));
    items_ = reordered_;
  }
  order_ = point.order;
  references_ = std::make_unique<References>(
      collection_, items_, method_.instruments.available_memory() / 8, method_.peers);
}

void Bench::prepare(const Point& point) {
  const VariantInfo& info = *find_variant(registry_, point.variant);
  method_.watchdog(prepare_allowance(point));
  if (const std::string skip_reason = info.skip_reason(); !skip_reason.empty())
    throw Unsupported(skip_reason);
  select_items_for(point);
  const Options options = point.variant_options();
  require_memory(info.estimate(items_, options).host, "");
  if (point.uses_gpu) method_.instruments.start_gpu();
  const double start = method_.clock();
  variant_ = info.prepared(items_, options);
  prepare_seconds_ = method_.clock() - start;
}

Timing Bench::time(const Point& point) {
  method_.watchdog(no_deadline);
  require_memory(point.rankings_bytes(), " for the rankings; lower 'batch' or 'top'");
  std::vector<ItemIndex> items;
  std::vector<Query> queries;
  for (const std::size_t place : spread_evenly(point.queries, query_items_.size())) {
    items.push_back(query_items_[place]);
    queries.push_back(make_query(collection_[items.back()]));
  }
  const Verifier verifier(point, collection_, std::move(items), *references_);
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
    return record;
  } catch (const WrongRanking& error) {
    return failed_record(point, Status::wrong, error.what());
  } catch (const PassTimedOut& error) {
    return failed_record(point, Status::timeout, error.what());
  } catch (const Unsupported& error) {
    return failed_record(point, Status::skipped, error.what());
  } catch (const OutOfMemory& error) {
    return failed_record(point, Status::out_of_memory, error.what());
  } catch (const std::bad_alloc&) {
    return failed_record(point, Status::out_of_memory, "an allocation of host memory failed");
  } catch (const DeviceFault& error) {
    has_lost_device_ = true;
    return failed_record(point, Status::error, error.what());
  } catch (const std::exception& error) {
    return failed_record(point, Status::error, error.what());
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
