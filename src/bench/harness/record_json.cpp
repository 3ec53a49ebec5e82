// Writing and reading a record's line.
#include <algorithm>
#include <optional>
#include <utility>

#include "core/order_text.hpp"
#include "core/printable.hpp"
#include "graphcode/errors.hpp"
#include "harness/json.hpp"
#include "harness/record.hpp"

namespace graphcode::harness {
namespace {

std::vector<double> read_times(const Json& list) {
  auto times = list.get<std::vector<double>>();
  if (std::any_of(times.begin(), times.end(), [](double seconds) { return seconds < 0; }))
    throw InputError("a negative time");
  return times;
}

std::optional<double> optional_number(const Json& value) {
  return value.is_null() ? std::nullopt : std::optional(value.get<double>());
}

Order rank_by_named(const std::string& name) {
  try {
    return parse_order(name);
  } catch (const UsageError& error) {
    throw InputError(error.what());
  }
}

Point read_point(const Json& json) {
  Point point;
  json.at("variant").get_to(point.variant);
  json.at("options").get_to(point.options);
  json.at("uses_threads").get_to(point.uses_threads);
  json.at("uses_gpu").get_to(point.uses_gpu);
  point.items = count_of(json.at("items"));
  point.threads = count_of(json.at("threads"));
  point.top = json.at("top") == "all" ? all : count_of(json.at("top"));
  point.batch = count_of(json.at("batch"));
  point.queries = count_of(json.at("queries"));
  point.is_fresh = member(json, "fresh") == true;
  json.at("order").get_to(point.item_order);
  json.at("cache").get_to(point.cache);
  if (const Json& terms = member(json, "query_terms"); !terms.is_null() && terms != "all")
    point.query_terms = count_of(terms);
  if (const Json& name = member(json, "rank_by"); !name.is_null())
    point.rank_by = rank_by_named(name.get<std::string>());
  if (const Json& filter = member(json, "filter"); !filter.is_null()) filter.get_to(point.filter);
  return point;
}

std::vector<std::uint64_t> read_rounds(const Json& list, std::size_t samples) {
  std::vector<std::uint64_t> rounds;
  for (const Json& round : list) {
    const std::uint64_t next = rounds.empty() ? 0 : rounds.back() + 1;
    rounds.push_back(count_of(round));
    if (rounds.back() > next || rounds.back() + 1 < next)
      throw InputError("'sample_rounds' must count up from 0");
  }
  if (!rounds.empty() && rounds.size() != samples)
    throw InputError("'sample_rounds' must have one entry for each sample");
  return rounds;
}

std::vector<SampleQueries> read_sample_queries(const Json& list, std::size_t samples) {
  std::vector<SampleQueries> found;
  for (const Json& json : list) {
    SampleQueries& sample = found.emplace_back();
    sample.set = count_of(json.at("set"));
    const std::vector<double> seconds = read_times(json.at("seconds"));
    const Json& counts = json.at("first");
    if (seconds.empty() || seconds.size() != counts.size())
      throw InputError("'sample_queries' must have a time for each number of queries");
    for (std::size_t i = 0; i < seconds.size(); ++i)
      sample.starts[count_of(counts.at(i))] = seconds[i];
  }
  if (!found.empty() && found.size() != samples)
    throw InputError("'sample_queries' must have one entry for each sample");
  return found;
}

Json sample_queries_json(const std::vector<SampleQueries>& samples) {
  Json list = Json::array();
  for (const SampleQueries& sample : samples) {
    Json json = {{"set", sample.set}};
    for (const auto& [count, seconds] : sample.starts) {
      json["first"].push_back(count);
      json["seconds"].push_back(seconds);
    }
    list.push_back(std::move(json));
  }
  return list;
}

Timing read_timing(const Json& json) {
  Timing timing;
  timing.verified_queries = count_of(json.at("verified_queries"));
  timing.overlap = optional_number(member(json, "overlap"));
  timing.samples = read_times(json.at("samples_s"));
  if (timing.samples.empty()) throw InputError("a point is ok, yet has no samples");
  timing.sample_rounds = read_rounds(member(json, "sample_rounds"), timing.samples.size());
  timing.sample_queries =
      read_sample_queries(member(json, "sample_queries"), timing.samples.size());
  timing.p99 = optional_number(member(json, "p99_s"));
  if (const Json& medians = member(json, "query_medians_s"); !medians.is_null())
    timing.query_medians = read_times(medians);
  if (const Json& phases = member(json, "phases_s"); !phases.is_null()) {
    timing.phases = {phases.at("upload").get<double>(), phases.at("score").get<double>(),
                     phases.at("order").get<double>(), phases.at("download").get<double>()};
    timing.score_samples = read_times(json.at("score_samples_s"));
  }
  timing.joules = optional_number(member(json, "joules"));
  if (const Json& source = member(json, "energy_source"); source.is_string())
    source.get_to(timing.energy_source);
  json.at("flags").get_to(timing.flags);
  for (const Json& sample : json.at("flagged_samples"))
    timing.flagged_samples.push_back(count_of(sample));
  return timing;
}

Json phases_json(const PhaseTimes& phases) {
  return {{"upload", phases.upload},
          {"score", phases.score},
          {"order", phases.order},
          {"download", phases.download}};
}

Json footprint_json(const Footprint& bytes) {
  return {{"host", bytes.host},
          {"device", bytes.device},
          {"scanned", bytes.scanned},
          {"streamed", bytes.streamed}};
}

}  // namespace

Json record_json(const Record& record) {
  const Point& point = record.point;
  const Timing& timing = record.timing;
  const std::optional<Interval> interval = record.interval();
  return {{"variant", point.variant},
          {"options", point.options},
          {"items", point.items},
          {"threads", point.threads},
          {"uses_threads", point.uses_threads},
          {"uses_gpu", point.uses_gpu},
          {"top", count_or_all(point.top)},
          {"batch", point.batch},
          {"queries", point.queries},
          {"fresh", point.is_fresh},
          {"order", point.item_order},
          {"cache", point.cache},
          {"query_terms", count_or_all(point.query_terms)},
          {"rank_by", order_text(point.rank_by)},
          {"filter", point.filter.empty() ? Json() : Json(point.filter)},
          {"status", status_name(record.status)},
          {"reason", record.reason},
          {"verified_queries", timing.verified_queries},
          {"samples_s", timing.samples},
          {"median_s", record.is_ok() ? Json(record.median_seconds()) : Json()},
          {"low_s", interval ? Json(interval->low) : Json()},
          {"high_s", interval ? Json(interval->high) : Json()},
          {"query_medians_s", timing.query_medians},
          {"p99_s", or_null(timing.p99)},
          {"prepare_s", or_null(record.prepare_seconds)},
          {"bytes", footprint_json(record.bytes)},
          {"phases_s", timing.phases ? phases_json(*timing.phases) : Json()},
          {"score_samples_s", timing.score_samples},
          {"joules", or_null(timing.joules)},
          {"energy_source", timing.joules ? Json(timing.energy_source) : Json()},
          {"flags", timing.flags},
          {"flagged_samples", timing.flagged_samples},
          {"retry", record.retry},
          {"sample_rounds", timing.sample_rounds},
          {"sample_queries", sample_queries_json(timing.sample_queries)},
          {"overlap", or_null(timing.overlap)},
          {"place", record.place},
          {"counters", record.counters.empty() ? Json() : parse_json(record.counters)}};
}

Record read_record(const Json& json) {
  Record record;
  record.point = read_point(json);
  record.status = search::status_named(json.at("status").get<std::string>());
  record.reason = printable(json.at("reason").get<std::string>());
  record.retry = member(json, "retry") == true;
  if (const Json& place = member(json, "place"); !place.is_null()) record.place = count_of(place);
  if (record.is_ok()) record.timing = read_timing(json);
  if (const Json& counters = member(json, "counters"); record.is_ok() && counters.is_object())
    record.counters = json_text(counters);
  record.prepare_seconds = optional_number(member(json, "prepare_s"));
  const Json& bytes = json.at("bytes");
  record.bytes = {count_of(bytes.at("host")), count_of(bytes.at("device")),
                  count_of(bytes.at("scanned")), count_of(bytes.at("streamed"))};
  return without_impossible_time(std::move(record));
}

}  // namespace graphcode::harness
