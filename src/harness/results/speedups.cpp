#include "harness/results/speedups.hpp"

#include <algorithm>
#include <map>
#include <tuple>

namespace graphcode::harness {
namespace {

/// Timed points, by the job that they did.
class PointsByJob {
 public:
  void add(const Record& record) { by_job_[job_of(record.point)].push_back(&record); }

  /// Of those that did the point's job, in its order and cache if any did, the least by `key`.
  template <typename Key>
  const Record* closest(const Point& point, Key key) const {
    const auto peers = by_job_.find(job_of(point));
    if (peers == by_job_.end()) return nullptr;
    const auto rank = [&](const Record* peer) {
      const bool differs = peer->point.order != point.order || peer->point.cache != point.cache;
      return std::pair(differs, key(*peer));
    };
    return *std::min_element(peers->second.begin(), peers->second.end(),
                             [&](const Record* a, const Record* b) { return rank(a) < rank(b); });
  }

 private:
  using Job = std::tuple<std::uint64_t, std::uint64_t, std::uint64_t>;
  static Job job_of(const Point& point) { return {point.items, point.top, point.queries}; }

  std::map<Job, std::vector<const Record*>> by_job_;
};

Speedup speedup_of(const Record& record, const PointsByJob& baselines,
                   const PointsByJob& sequentials) {
  const Point& point = record.point;
  const Record* baseline = baselines.closest(point, [&](const Record& peer) {
    return std::tuple(peer.point.batch != point.batch, peer.point.batch, peer.point.threads);
  });
  const Record* sequential =
      sequentials.closest(point, [](const Record& peer) { return peer.median_seconds(); });
  Speedup speedup;
  if (sequential != nullptr)
    speedup.over_best_sequential = sequential->median_seconds() / record.median_seconds();
  if (baseline == nullptr) return speedup;
  speedup.over_baseline = baseline->median_seconds() / record.median_seconds();
  const auto theirs = baseline->interval();
  const auto ours = record.interval();
  if (theirs && ours)
    speedup.interval = baseline == &record ? Interval{1, 1} : ratio_interval(*theirs, *ours);
  return speedup;
}

bool has_time(const Record& record) { return record.is_ok() && record.median_seconds() > 0; }

}  // namespace

std::vector<Speedup> speedups_of(const RunResults& results) {
  const Json& baseline = results.run.at("baseline");
  PointsByJob baselines;
  PointsByJob sequentials;
  for (const Record& record : results.records) {
    if (!has_time(record)) continue;
    if (record.point.variant == baseline.at("variant").text() &&
        options_text(record.point.options) == baseline.at("options").text())
      baselines.add(record);
    if (record.point.variant.rfind("sequential/", 0) == 0) sequentials.add(record);
  }
  std::vector<Speedup> speedups;
  speedups.reserve(results.records.size());
  for (const Record& record : results.records)
    speedups.push_back(has_time(record) ? speedup_of(record, baselines, sequentials) : Speedup());
  return speedups;
}

}  // namespace graphcode::harness
