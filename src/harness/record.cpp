#include "harness/record.hpp"

#include <array>

#include "graphcode/errors.hpp"
#include "harness/config/spelling.hpp"

namespace graphcode::harness {
namespace {

constexpr std::array<const char*, 6> status_names = {"ok",      "wrong", "skipped", "out_of_memory",
                                                     "timeout", "error"};

Status read_status(const std::string& name) {
  for (std::size_t i = 0; i < status_names.size(); ++i) {
    if (name == status_names[i]) return static_cast<Status>(i);
  }
  throw InputError("unknown status " + quoted(name));
}

std::vector<double> read_times(const Json& list) {
  std::vector<double> times;
  for (const Json& item : list.items()) {
    if (item.number() < 0) throw InputError("a negative time");
    times.push_back(item.number());
  }
  return times;
}

Point read_point(const Json& json) {
  Point point;
  point.variant = json.at("variant").text();
  const Json& options = json.at("options");
  for (const std::string& name : options.keys()) point.options[name] = options[name].text();
  point.uses_threads = json.at("uses_threads").flag();
  point.uses_gpu = json.at("uses_gpu").flag();
  point.items = json.at("items").count();
  point.threads = json.at("threads").count();
  point.top = json.at("top").line() == "\"all\"" ? all : json.at("top").count();
  point.batch = json.at("batch").count();
  point.queries = json.at("queries").count();
  point.order = json.at("order").text();
  point.cache = json.at("cache").text();
  return point;
}

Timing read_timing(const Json& json) {
  Timing timing;
  timing.verified_queries = json.at("verified_queries").count();
  timing.samples = read_times(json.at("samples_s"));
  if (timing.samples.empty()) throw InputError("a point is ok, yet has no samples");
  if (!json["query_medians_s"].is_null())
    timing.query_medians = read_times(json["query_medians_s"]);
  if (const Json& phases = json["phases_s"]; !phases.is_null()) {
    timing.phases = {phases.at("upload").number(), phases.at("score").number(),
                     phases.at("order").number(), phases.at("download").number()};
    timing.score_samples = read_times(json.at("score_samples_s"));
  }
  timing.joules = json["joules"].optional_number();
  if (json["energy_source"].is_text()) timing.energy_source = json["energy_source"].text();
  for (const Json& flag : json.at("flags").items()) timing.flags.push_back(flag.text());
  for (const Json& sample : json.at("flagged_samples").items())
    timing.flagged_samples.push_back(sample.count());
  return timing;
}

Json phases_json(const PhaseTimes& phases) {
  return Json::object({{"upload", phases.upload},
                       {"score", phases.score},
                       {"order", phases.order},
                       {"download", phases.download}});
}

Json footprint_json(const Footprint& bytes) {
  return Json::object({{"host", bytes.host},
                       {"device", bytes.device},
                       {"scanned", bytes.scanned},
                       {"streamed", bytes.streamed}});
}

}  // namespace

std::string status_name(Status status) { return status_names.at(static_cast<std::size_t>(status)); }

Record failed_record(const Point& point, Status status, const std::string& reason) {
  Record record;
  record.point = point;
  record.status = status;
  record.reason = reason.empty() ? "no reason was given" : reason;
  return record;
}

Json to_json(const Record& record) {
  const Point& point = record.point;
  const Timing& timing = record.timing;
  const std::optional<Interval> interval = record.interval();
  return Json::object({{"variant", point.variant},
                       {"options", Json::object_of(point.options)},
                       {"items", point.items},
                       {"threads", point.threads},
                       {"uses_threads", point.uses_threads},
                       {"uses_gpu", point.uses_gpu},
                       {"top", count_or_all(point.top)},
                       {"batch", point.batch},
                       {"queries", point.queries},
                       {"order", point.order},
                       {"cache", point.cache},
                       {"status", status_name(record.status)},
                       {"reason", record.reason},
                       {"verified_queries", timing.verified_queries},
                       {"samples_s", Json::array_of(timing.samples)},
                       {"median_s", record.is_ok() ? Json(record.median_seconds()) : Json()},
                       {"low_s", interval ? Json(interval->low) : Json()},
                       {"high_s", interval ? Json(interval->high) : Json()},
                       {"query_medians_s", Json::array_of(timing.query_medians)},
                       {"p99_s", percentile_99(timing.query_medians)},
                       {"prepare_s", record.prepare_seconds},
                       {"bytes", footprint_json(record.bytes)},
                       {"phases_s", timing.phases ? phases_json(*timing.phases) : Json()},
                       {"score_samples_s", Json::array_of(timing.score_samples)},
                       {"joules", timing.joules},
                       {"energy_source", timing.joules ? Json(timing.energy_source) : Json()},
                       {"flags", Json::array_of(timing.flags)},
                       {"flagged_samples", Json::array_of(timing.flagged_samples)}});
}

Record record_from_json(const Json& json) {
  Record record;
  record.point = read_point(json);
  record.status = read_status(json.at("status").text());
  record.reason = json.at("reason").text();
  if (record.is_ok()) record.timing = read_timing(json);
  record.prepare_seconds = json["prepare_s"].optional_number();
  const Json& bytes = json.at("bytes");
  record.bytes = {bytes.at("host").count(), bytes.at("device").count(), bytes.at("scanned").count(),
                  bytes.at("streamed").count()};
  return record;
}

}  // namespace graphcode::harness
