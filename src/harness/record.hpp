// What became of a point: one line of points.jsonl.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "harness/point.hpp"
#include "harness/statistics.hpp"
#include "search/status.hpp"

namespace graphcode::harness {

using search::Outcome;
using search::Status;

constexpr const char* flag_contention = "cpu_contention";
constexpr const char* flag_oversubscribed = "oversubscribed";
constexpr const char* flag_throttled = "gpu_throttled";
constexpr const char* flag_debugging = "debug_environment";

/// Times are in seconds per query.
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
  bool retry = false;  ///< The failure was not the variant's own, so a resumed run tries again.
  Timing timing;       ///< Empty unless the status is `ok`.
  std::optional<double> prepare_seconds;
  Footprint bytes;

  bool is_ok() const { return status == Status::ok; }
  bool is_defect() const { return Outcome{status, {}}.is_defect(); }
  /// Only of a point that is ok.
  double median_seconds() const { return median(timing.samples); }
  std::optional<Interval> interval() const { return median_interval(timing.samples); }
};

Record failed_record(const Point& point, const Outcome& failure);

/// The record itself, or an error in its place if a sample is no time that a search can take.
Record without_impossible_time(Record record);

std::string record_line(const Record& record);
/// Throws InputError or Json::exception if the line is damaged.
Record parse_record(const std::string& line);

}  // namespace graphcode::harness
