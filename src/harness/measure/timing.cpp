#include "harness/measure/timing.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "core/parallel.hpp"
#include "harness/environment.hpp"
#include "harness/measure/sampler.hpp"

namespace graphcode::harness {
namespace {

// All in seconds.
constexpr double shortest_sample = 0.005;
constexpr double quick_pass = 0.25;  // Below it, a second verification costs little.
constexpr double slow_pass = 1;      // Above it, phase timers cost nothing.
constexpr double phase_budget = 1;
constexpr double throttle_interval = 0.05;
constexpr std::size_t most_passes_in_a_sample = 10000;

constexpr std::array<double PhaseTimes::*, 4> every_phase = {
    &PhaseTimes::upload, &PhaseTimes::score, &PhaseTimes::order, &PhaseTimes::download};

PhaseTimes per_query(PhaseTimes times, std::size_t queries) {
  for (const auto phase : every_phase) times.*phase /= static_cast<double>(queries);
  return times;
}

template <typename Row, typename Get>
std::vector<double> column(const std::vector<Row>& rows, Get get) {
  std::vector<double> values;
  values.reserve(rows.size());
  for (const Row& row : rows) values.push_back(get(row));
  return values;
}

/// Notes which samples the machine disturbed.
class Disturbances {
 public:
  Disturbances(const Point& point, const Method& method) : point_(point), method_(method) {}

  void start() { usage_ = method_.instruments.cpu_usage(); }

  void note_sample() {
    const machine::CpuUsage before = std::exchange(usage_, method_.instruments.cpu_usage());
    const bool never_blocks = !point_.uses_gpu && point_.threads == 1 && point_.cache != "cold";
    const auto threads = static_cast<unsigned>(point_.threads);
    const bool contended =
        !is_oversubscribed() && machine::was_contended(before, usage_, threads, never_blocks);
    // Asking the driver takes long enough to let the GPU idle.
    if (point_.uses_gpu && (samples_ == 0 || method_.clock() - asked_at_ >= throttle_interval)) {
      is_throttled_ = method_.instruments.gpu_throttled(point_.gpu());
      asked_at_ = method_.clock();
    }
    contended_ += contended ? 1 : 0;
    throttled_ += is_throttled_ ? 1 : 0;
    if (contended || is_throttled_) flagged_.push_back(samples_);
    ++samples_;
  }

  /// A point is flagged once a fifth of its samples are: fewer hardly move its median.
  void write(Timing& timing) const {
    if (contended_ * 5 >= samples_) timing.flags.emplace_back(flag_contention);
    if (is_oversubscribed()) timing.flags.emplace_back(flag_oversubscribed);
    if (throttled_ * 5 >= samples_) timing.flags.emplace_back(flag_throttled);
    if (!debugging_variables(point_.uses_gpu).empty()) timing.flags.emplace_back(flag_debugging);
    timing.flagged_samples = flagged_;
  }

 private:
  bool is_oversubscribed() const { return point_.threads > usable_cores(); }

  const Point& point_;
  const Method& method_;
  machine::CpuUsage usage_;
  double asked_at_ = 0;
  bool is_throttled_ = false;
  std::uint64_t samples_ = 0;
  std::uint64_t contended_ = 0;
  std::uint64_t throttled_ = 0;
  std::vector<std::uint64_t> flagged_;
};

class PointTimer {
 public:
  PointTimer(const Point& point, Passes& passes, const Verifier& verifier, const Method& method)
      : point_(point),
        passes_(passes),
        verifier_(verifier),
        method_(method),
        deadline_(method.clock() + point.time_limit),
        allowance_(timeout_factor * point.time_limit) {}

  Timing run() {
    verify();
    const bool wants_energy = method_.energy_window > 0 && point_.cache != "cold";
    const auto sensor = wants_energy ? method_.instruments.energy_sensor(point_) : std::nullopt;
    const bool samples_fill_window = pass_wall_ >= method_.energy_window;
    if (sensor && samples_fill_window) {
      meter(*sensor, [&] { sample(); });
    } else {
      sample();
    }
    method_.watchdog(no_deadline);
    verifier_.check_last_batch(passes_.out());
    if (method_.phases) time_phases();
    if (sensor && !samples_fill_window) meter(*sensor, [&] { fill_energy_window(); });
    method_.watchdog(no_deadline);
    return timing_;
  }

 private:
  struct Sample {
    double seconds = 0;                 ///< Per query.
    PhaseTimes phases;                  ///< Per query.
    std::vector<double> query_seconds;  ///< With batches of one.
  };

  bool has_time_for(double seconds) const { return method_.clock() + seconds <= deadline_; }

  /// It is also the warm-up, and gives the phases of a point too slow for passes of their own.
  void verify() {
    PhaseTimes phases;
    Verifier::Pass pass = verifier_.verify(passes_, method_.phases ? &phases : nullptr,
                                           method_.clock, method_.watchdog);
    verified_phases_ = per_query(phases, pass.queries);
    // Without phase timers a variant may take another path, and the first call has set things up.
    if (pass.wall_seconds < quick_pass && has_time_for(2 * pass.wall_seconds)) {
      pass = verifier_.verify(passes_, nullptr, method_.clock, method_.watchdog);
    } else if (method_.phases && point_.batch < point_.queries) {
      owed_check_ = [this](std::size_t first) { check_timed_batch(first); };
    }
    pass_wall_ =
        pass.wall_seconds * static_cast<double>(point_.queries) / static_cast<double>(pass.queries);
    // A point that has finished a whole pass in time is owed a sample.
    if (pass.queries == point_.queries) allowance_ = std::max(allowance_, 2 * pass_wall_);
    timing_.verified_queries = verifier_.checked_count();
    passes_.out().poison();
  }

  void check_timed_batch(std::size_t first) {
    method_.watchdog(no_deadline);
    verifier_.check_batch(first, passes_.out(), "in the first timed pass, ");
    method_.watchdog(allowance_ + shortest_sample);
  }

  /// One pass, or the mean of as many as it takes for the clock and one interrupt not to matter.
  Sample take_sample(bool with_phases) {
    Sample sample;
    if (point_.batch == 1 && !with_phases) sample.query_seconds.assign(point_.queries, 0);
    method_.watchdog(allowance_ + shortest_sample);
    const double start = method_.clock();
    std::size_t count = 0;
    while (count == 0 ||
           (method_.clock() - start < shortest_sample && count < most_passes_in_a_sample)) {
      sample.seconds += passes_.pass(with_phases ? &sample.phases : nullptr, sample.query_seconds,
                                     allowance_, std::exchange(owed_check_, nullptr));
      ++count;
    }
    pass_wall_ = (method_.clock() - start) / static_cast<double>(count);
    queries_searched_ += count * point_.queries;
    sample.seconds /= static_cast<double>(count * point_.queries);
    sample.phases = per_query(sample.phases, count * point_.queries);
    for (double& seconds : sample.query_seconds) seconds /= static_cast<double>(count);
    return sample;
  }

  double sample_wall() const { return std::max(pass_wall_, shortest_sample); }
  bool has_phase_passes() const { return method_.phases && pass_wall_ <= slow_pass; }

  void sample() {
    // Comparing rankings has let the caches, the threads and the GPU's clocks go.
    if (pass_wall_ < 2 * shortest_sample && has_time_for(2 * sample_wall())) take_sample(false);
    std::vector<Sample> samples;
    Disturbances disturbances(point_, method_);
    timing_.samples = take_samples(point_.repetitions, [&]() -> std::optional<double> {
      const double reserved = has_phase_passes() ? sample_wall() : 0;
      if (!samples.empty() && !has_time_for(sample_wall() + reserved)) return std::nullopt;
      if (samples.empty()) disturbances.start();
      samples.push_back(take_sample(false));
      disturbances.note_sample();
      return samples.back().seconds;
    });
    disturbances.write(timing_);
    for (std::size_t query = 0; query < samples.front().query_seconds.size(); ++query) {
      timing_.query_medians.push_back(
          median(column(samples, [&](const Sample& one) { return one.query_seconds[query]; })));
    }
  }

  void time_phases() {
    std::vector<PhaseTimes> samples;
    deadline_ = std::min(deadline_, method_.clock() + phase_budget);
    while (has_phase_passes() && samples.size() < point_.repetitions &&
           (samples.empty() || has_time_for(sample_wall())))
      samples.push_back(take_sample(true).phases);
    if (samples.empty()) samples.push_back(verified_phases_);
    PhaseTimes medians;
    double total = 0;
    for (const auto phase : every_phase) {
      medians.*phase = median(column(samples, [&](const PhaseTimes& one) { return one.*phase; }));
      total += medians.*phase;
    }
    if (total == 0) return;  // The variant reports none.
    timing_.phases = medians;
    timing_.score_samples = column(samples, [](const PhaseTimes& one) { return one.score; });
  }

  void fill_energy_window() {
    const double end = method_.clock() + method_.energy_window;
    while (method_.clock() < end) take_sample(false);
  }

  void meter(const machine::EnergySensor& sensor, const std::function<void()>& work) {
    queries_searched_ = 0;
    if (const std::optional<double> joules = sensor.joules_during(work))
      timing_.joules = *joules / static_cast<double>(queries_searched_);
    timing_.energy_source = sensor.source;
  }

  const Point& point_;
  Passes& passes_;
  const Verifier& verifier_;
  const Method& method_;
  double deadline_;
  double allowance_;      ///< Of one pass.
  double pass_wall_ = 0;  ///< The latest estimate of one pass, flushes included.
  std::uint64_t queries_searched_ = 0;
  PhaseTimes verified_phases_;
  Passes::Inspection owed_check_;  ///< Set while only passes with phase timers have been verified.
  Timing timing_;
};

}  // namespace

Timing time_point(const Point& point, Passes& passes, const Verifier& verifier,
                  const Method& method) {
  return PointTimer(point, passes, verifier, method).run();
}

}  // namespace graphcode::harness
