#include "core/parallel.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <fstream>
#include <future>
#include <thread>
#include <vector>

#include "core/arithmetic.hpp"

namespace graphcode {
namespace {

/// Whole cores under the cgroup's quota, or 0 where there is none.
unsigned quota_cores() {
  long quota = 0;
  long period = 0;
  if (!(std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period)) {
    std::ifstream("/sys/fs/cgroup/cpu/cpu.cfs_quota_us") >> quota;
    std::ifstream("/sys/fs/cgroup/cpu/cpu.cfs_period_us") >> period;
  }
  return quota > 0 && period > 0 ? static_cast<unsigned>(divide_up(quota, period)) : 0;
}

unsigned count_usable_cores() {
  cpu_set_t mask;
  const unsigned cores = sched_getaffinity(0, sizeof(mask), &mask) == 0
                             ? static_cast<unsigned>(CPU_COUNT(&mask))
                             : std::thread::hardware_concurrency();
  const unsigned quota = quota_cores();
  return std::max(1U, quota == 0 ? cores : std::min(cores, quota));
}

unsigned& cores_in_use() {
  static unsigned cores = count_usable_cores();
  return cores;
}

}  // namespace

unsigned usable_cores() { return cores_in_use(); }

void limit_usable_cores(unsigned most) { cores_in_use() = std::clamp(most, 1U, cores_in_use()); }

void parallel_ranges(std::size_t count, std::size_t grain,
                     const std::function<void(std::size_t, std::size_t)>& work, unsigned threads) {
  const std::size_t ranges = divide_up(count, grain);
  std::atomic<std::size_t> next{0};
  const auto take_ranges = [&] {
    try {
      for (std::size_t range = next++; range < ranges; range = next++) {
        work(range * grain, std::min(count, (range + 1) * grain));
      }
    } catch (...) {
      next = ranges;
      throw;
    }
  };
  std::vector<std::future<void>> helpers;
  for (std::size_t i = 1; i < std::min<std::size_t>(threads, ranges); ++i) {
    helpers.push_back(std::async(std::launch::async, take_ranges));
  }
  take_ranges();
  for (auto& helper : helpers) helper.get();
}

}  // namespace graphcode
