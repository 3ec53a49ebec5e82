// The CPU, its memory and the operating system. `root` stands for `/`, so that tests can fake it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "core/limits.hpp"

namespace graphcode::machine {

struct HostFacts {
  std::string cpu;
  std::string arch;
  std::string os;
  std::uint64_t memory_bytes = 0;             ///< Capped by a control group's limit.
  std::map<std::string, std::string> openmp;  ///< The OMP_* and GOMP_* variables.
};

struct JetsonFacts {
  std::string model;
  std::string power_mode;  ///< nvpmodel's name for it, or empty.
};

HostFacts host_facts(const std::string& root = "");
std::optional<JetsonFacts> jetson_facts(const std::string& root = "");

using graphcode::available_memory;

/// A number that grows whenever the kernel kills a process for lack of memory. Before Linux 4.13 it
/// comes from the kernel's log, and stays 0 if this user may not read that.
std::uint64_t out_of_memory_kills(const std::string& root = "");

/// The size of the first core's largest cache.
std::uint64_t last_level_cache_bytes();

/// A product's name as a folder's: `NVIDIA H100 80GB HBM3` gives `h100`.
std::string product_slug(const std::string& product);

}  // namespace graphcode::machine
