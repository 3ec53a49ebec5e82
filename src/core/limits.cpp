#include "core/limits.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <cmath>
#include <fstream>

#include "core/cgroups.hpp"
#include "core/system_files.hpp"

namespace graphcode {
namespace {

constexpr double unlimited = 1e18;

/// The word `max`, like a missing file, sets no limit.
double limit_in(const std::string& text) { return leading_number(text).value_or(unlimited); }

double bytes_of_kib(const std::string& text, double if_missing) {
  const auto kib = leading_number(text);
  return kib ? *kib * 1024 : if_missing;
}

// A group has the files of one version of cgroups, so those of both are simply tried.
// Past memory.high the kernel stalls a process, which would falsify its times.
double memory_limit(const std::string& group) {
  return std::min({limit_in(read_line(group + "/memory.max")),
                   limit_in(read_line(group + "/memory.high")),
                   limit_in(read_line(group + "/memory.limit_in_bytes")),
                   limit_in(read_field(group + "/memory.stat", "hierarchical_memory_limit"))});
}

/// Without the file cache, which the kernel gives up on demand.
double memory_in_use(const std::string& group) {
  const auto version_2 = leading_number(read_line(group + "/memory.current"));
  double used = version_2 ? *version_2
                          : leading_number(read_line(group + "/memory.usage_in_bytes")).value_or(0);
  const std::string prefix = version_2 ? "" : "total_";
  for (const char* cache : {"active_file", "inactive_file"})
    used -= leading_number(read_field(group + "/memory.stat", prefix + cache)).value_or(0);
  return std::max(0.0, used);
}

}  // namespace

std::optional<unsigned> quota_cores(const std::string& root) {
  double cores = unlimited;
  for (const std::string& group : cgroup_folders("cpu", root)) {
    double quota = 0;
    double period = 0;
    if (!(std::ifstream(group + "/cpu.max") >> quota >> period)) {
      std::ifstream(group + "/cpu.cfs_quota_us") >> quota;
      std::ifstream(group + "/cpu.cfs_period_us") >> period;
    }
    if (quota > 0 && period > 0) cores = std::min(cores, std::ceil(quota / period));
  }
  if (cores == unlimited) return std::nullopt;
  return static_cast<unsigned>(cores);
}

std::uint64_t total_memory(const std::string& root) {
  double bytes = bytes_of_kib(read_field(root + "/proc/meminfo", "MemTotal"), unlimited);
  for (const std::string& group : cgroup_folders("memory", root))
    bytes = std::min(bytes, memory_limit(group));
  return static_cast<std::uint64_t>(bytes);
}

std::uint64_t available_memory(const std::string& root) {
  double bytes = bytes_of_kib(read_field(root + "/proc/meminfo", "MemAvailable"), unlimited);
  for (const std::string& group : cgroup_folders("memory", root)) {
    const double limit = memory_limit(group);
    if (limit < unlimited) bytes = std::min(bytes, limit - memory_in_use(group));
  }
  for (const auto& [resource, usage] : {std::pair(RLIMIT_AS, "VmSize"), {RLIMIT_DATA, "VmData"}}) {
    rlimit limit{};
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) continue;
    const double used = bytes_of_kib(read_field(root + "/proc/self/status", usage), 0);
    bytes = std::min(bytes, static_cast<double>(limit.rlim_cur) - used);
  }
  return static_cast<std::uint64_t>(std::max(0.0, bytes));
}

}  // namespace graphcode
