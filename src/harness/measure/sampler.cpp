#include "harness/measure/sampler.hpp"

#include <benchmark/benchmark.h>

#include <exception>
#include <stdexcept>

namespace graphcode::harness {
namespace {

class SampleCollector final : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.run_type == Run::RT_Iteration) seconds_.push_back(run.real_accumulated_time);
    }
  }
  std::vector<double> take() { return std::move(seconds_); }

 private:
  std::vector<double> seconds_;
};

}  // namespace

// The library cannot stop between repetitions, and its SkipWithError is unsafe in only some of
// them. So those after the last sample do nothing, and are dropped.
std::vector<double> take_samples(std::size_t repetitions,
                                 const std::function<std::optional<double>()>& sample) {
  std::size_t taken = 0;
  bool stopped = false;
  std::exception_ptr failure;
  const auto repetition = [&](benchmark::State& state) {
    while (state.KeepRunning()) {
      std::optional<double> seconds;
      try {
        if (!stopped) seconds = sample();
      } catch (...) {
        failure = std::current_exception();
      }
      stopped = !seconds;
      taken += stopped ? 0 : 1;
      state.SetIterationTime(seconds.value_or(1));
    }
  };
  // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library owns what it registers.
  benchmark::RegisterBenchmark("point", repetition)
      ->UseManualTime()
      ->Iterations(1)
      ->Repetitions(static_cast<int>(repetitions))
      ->ReportAggregatesOnly(false);
  SampleCollector collector;
  benchmark::RunSpecifiedBenchmarks(&collector);
  benchmark::ClearRegisteredBenchmarks();
  if (failure) std::rethrow_exception(failure);
  std::vector<double> seconds = collector.take();
  if (seconds.size() != repetitions || taken == 0)
    throw std::runtime_error("Google Benchmark took no samples; unset the BENCHMARK_* variables");
  seconds.resize(taken);
  return seconds;
}

}  // namespace graphcode::harness
