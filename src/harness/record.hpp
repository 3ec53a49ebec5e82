// What became of a point: one line of points.jsonl.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/point.hpp"
#include "harness/statistics.hpp"

namespace graphcode::harness {

enum class Status : std::uint8_t { ok, wrong, skipped, out_of_memory, timeout, error };

std::string status_name(Status status);

constexpr const char* flag_contention = "cpu_contention";
constexpr const char* flag_oversubscribed = "oversubscribed";
constexpr const char* flag_throttled = "gpu_throttled";

/// Times are in seconds a query.
struct Timing {
  std::uint64_t verified_queries = 0;
  std::vector<double> samples;
  std::vector<double> query_medians;
  std::optional<PhaseTimes> phases;
  std::vector<double> score_samples;
  std::optional<double> joules;
  std::string energy_source;
  std::vector<std::string> flags;
  std::vector<std::uint64_t> flagged_samples;
};

struct Record {
  Point point;
  Status status = Status::ok;
  std::string reason;
  Timing timing;  ///< Empty unless the status is `ok`.
  std::optional<double> prepare_seconds;
  Footprint bytes;

  bool is_ok() const { return status == Status::ok; }
  /// Only of a point that is ok.
  double median_seconds() const { return median(timing.samples); }
  std::optional<Interval> interval() const { return median_interval(timing.samples); }
};

Record failed_record(const Point& point, Status status, const std::string& reason);

Json to_json(const Record& record);
/// Throws InputError if it is damaged.
Record record_from_json(const Json& json);

}  // namespace graphcode::harness
