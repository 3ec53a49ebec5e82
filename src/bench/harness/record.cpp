#include "harness/record.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>
#include <utility>

#include "core/printable.hpp"
#include "harness/json.hpp"

namespace graphcode::harness {
namespace {

/// Over the longest start that both have timed. A batch has no time for a part of it, so there the
/// whole samples must do.
double ratio_on_common_start(const SampleQueries& a, const SampleQueries& b) {
  for (auto start = a.starts.rbegin(); start != a.starts.rend(); ++start) {
    if (b.starts.count(start->first) != 0) return start->second / b.starts.at(start->first);
  }
  return a.starts.at(a.count()) / b.starts.at(b.count());
}

/// The median of the parts for which `get` gives a value.
template <typename Get>
std::optional<double> median_over(const std::vector<Record>& parts, Get get) {
  std::vector<double> values;
  for (const Record& part : parts) {
    if (const std::optional<double> value = get(part)) values.push_back(*value);
  }
  return values.empty() ? std::nullopt : std::optional(median(values));
}

void append_samples(const Timing& part, Timing& whole) {
  const std::uint64_t first_round = whole.sample_rounds.empty() ? 0 : whole.round_count();
  for (const std::uint64_t sample : part.flagged_samples)
    whole.flagged_samples.push_back(whole.samples.size() + sample);
  for (std::size_t i = 0; i < part.samples.size(); ++i) {
    whole.samples.push_back(part.samples[i]);
    whole.sample_rounds.push_back(first_round + part.round_of(i));
  }
  whole.sample_queries.insert(whole.sample_queries.end(), part.sample_queries.begin(),
                              part.sample_queries.end());
  whole.score_samples.insert(whole.score_samples.end(), part.score_samples.begin(),
                             part.score_samples.end());
}

std::vector<std::string> pooled_flags(const std::vector<Record>& parts, const Timing& whole) {
  const bool is_disturbed = is_share_to_flag(whole.flagged_samples.size(), whole.samples.size());
  std::vector<std::string> flags;
  std::set<std::string> seen;
  for (const Record& part : parts) {
    for (const std::string& flag : part.timing.flags) {
      const bool is_of_samples = flag == flag_contention || flag == flag_throttled;
      if ((is_disturbed || !is_of_samples) && seen.insert(flag).second) flags.push_back(flag);
    }
  }
  return flags;
}

std::optional<PhaseTimes> pooled_phases(const std::vector<Record>& parts) {
  PhaseTimes phases;
  for (const auto phase : every_phase) {
    const std::optional<double> seconds = median_over(parts, [&](const Record& part) {
      const auto& own = part.timing.phases;
      return own ? std::optional((*own).*phase) : std::nullopt;
    });
    if (!seconds) return std::nullopt;
    phases.*phase = *seconds;
  }
  return phases;
}

std::vector<double> pooled_query_medians(const std::vector<Record>& parts) {
  std::vector<double> medians(parts.front().timing.query_medians.size());
  for (std::size_t query = 0; query < medians.size(); ++query) {
    medians[query] = median_over(parts, [&](const Record& part) {
                       const std::vector<double>& own = part.timing.query_medians;
                       return query < own.size() ? std::optional(own[query]) : std::nullopt;
                     }).value_or(0);
  }
  return medians;
}

}  // namespace

std::vector<double> Timing::round_medians() const {
  std::vector<std::vector<double>> by_round(round_count());
  for (std::size_t i = 0; i < samples.size(); ++i) by_round[round_of(i)].push_back(samples[i]);
  std::vector<double> medians;
  medians.reserve(by_round.size());
  for (const std::vector<double>& round : by_round) medians.push_back(median(round));
  return medians;
}

std::optional<Interval> Record::interval() const {
  const std::optional<Interval> over_rounds = median_interval(timing.round_medians());
  return over_rounds ? widened_to(*over_rounds, median_seconds()) : median_interval(timing.samples);
}

std::uint64_t Record::timed_queries() const {
  if (timing.sample_queries.empty()) return point.queries * timing.samples.size();
  std::uint64_t count = 0;
  for (const SampleQueries& sample : timing.sample_queries) count += sample.count();
  return count;
}

bool Record::has_few_queries() const {
  constexpr std::uint64_t few = 64;
  return !timing.sample_queries.empty() && timed_queries() < few * timing.samples.size();
}

std::optional<Record> ratios_on_same_queries(const Record& a, const Record& b) {
  std::multimap<std::uint64_t, std::size_t> unpaired;  // b's samples, by their set.
  for (std::size_t i = 0; i < b.timing.sample_queries.size(); ++i)
    unpaired.emplace(b.timing.sample_queries[i].set, i);
  Record ratios;
  Timing& timing = ratios.timing;
  bool shares_rounds = true;
  for (std::size_t i = 0; i < a.timing.sample_queries.size(); ++i) {
    const SampleQueries& own = a.timing.sample_queries[i];
    const auto other = unpaired.lower_bound(own.set);
    if (other == unpaired.end() || other->first != own.set) continue;
    shares_rounds = shares_rounds && i == timing.samples.size() &&
                    a.timing.round_of(i) == b.timing.round_of(other->second);
    timing.samples.push_back(ratio_on_common_start(own, b.timing.sample_queries[other->second]));
    timing.sample_rounds.push_back(a.timing.round_of(i));
    unpaired.erase(other);
  }
  if (timing.samples.empty()) return std::nullopt;
  if (!shares_rounds) timing.sample_rounds.clear();
  return ratios;
}

double time_ratio(const Record& a, const Record& b) {
  const std::optional<Record> ratios = ratios_on_same_queries(a, b);
  return ratios ? ratios->median_seconds() : a.median_seconds() / b.median_seconds();
}

std::optional<Interval> ratio_interval(const Record& a, const Record& b) {
  if (const std::optional<Record> same = ratios_on_same_queries(a, b)) return same->interval();
  std::vector<double> ratios = a.timing.round_medians();
  const std::vector<double> divisors = b.timing.round_medians();
  ratios.resize(std::min(ratios.size(), divisors.size()));
  for (std::size_t round = 0; round < ratios.size(); ++round) ratios[round] /= divisors[round];
  if (const std::optional<Interval> paired = median_interval(ratios))
    return widened_to(*paired, a.median_seconds() / b.median_seconds());
  const std::optional<Interval> above = a.interval();
  const std::optional<Interval> below = b.interval();
  if (!above || !below) return std::nullopt;
  return &a == &b ? Interval{1, 1} : ratio_interval(*above, *below);
}

Record failed_record(const Point& point, const Outcome& failure) {
  Record record;
  record.point = point;
  record.status = failure.status;
  record.reason = failure.reason.empty() ? "no reason was given" : printable(failure.reason);
  record.retry = failure.is_external;
  return record;
}

Record without_impossible_time(Record record) {
  std::vector<double> times = record.timing.samples;
  for (const SampleQueries& sample : record.timing.sample_queries) {
    for (const auto& start : sample.starts) times.push_back(start.second);
  }
  for (const double seconds : times) {
    if (seconds > 0 && std::isfinite(seconds)) continue;
    const std::string reason = "a sample of " + seven_digits(seconds) + " s is impossible";
    return failed_record(record.point, {Status::error, reason, false, true});
  }
  return record;
}

Record pooled(const std::vector<Record>& parts) {
  const Record& gravest = *std::max_element(parts.begin(), parts.end(),
                                            [](auto& a, auto& b) { return a.status < b.status; });
  if (!gravest.is_ok()) return gravest;
  // What only a point's last round measures is taken from there.
  Record whole = parts.back();
  Timing& timing = whole.timing;
  timing.samples.clear();
  timing.sample_rounds.clear();
  timing.sample_queries.clear();
  timing.verified_queries = 0;
  timing.flagged_samples.clear();
  timing.score_samples.clear();
  double overlap = 0;
  double queries = 0;
  for (const Record& part : parts) {
    append_samples(part.timing, timing);
    overlap += part.timing.overlap.value_or(0) * static_cast<double>(part.timed_queries());
    queries += static_cast<double>(part.timed_queries());
    timing.verified_queries += part.timing.verified_queries;
    if (part.timing.joules) timing.energy_source = part.timing.energy_source;
  }
  if (timing.overlap) timing.overlap = overlap / queries;
  timing.flags = pooled_flags(parts, timing);
  timing.query_medians = pooled_query_medians(parts);
  timing.p99 = timing.query_medians.empty()
                   ? median_over(parts, [](const Record& part) { return part.timing.p99; })
                   : percentile_99(timing.query_medians);
  timing.phases = pooled_phases(parts);
  timing.joules = median_over(parts, [](const Record& part) { return part.timing.joules; });
  whole.prepare_seconds =
      median_over(parts, [](const Record& part) { return part.prepare_seconds; });
  return whole;
}

}  // namespace graphcode::harness
