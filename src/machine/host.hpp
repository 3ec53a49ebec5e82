// The CPU, its memory and the operating system. `root` stands for `/`, so that tests can fake it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

namespace graphcode::machine {

struct HostFacts {
  std::string cpu;
  std::string arch;
  std::string os;
  std::uint64_t memory_bytes = 0;             ///< Capped by a container's limit.
  std::map<std::string, std::string> openmp;  ///< The OMP_* and GOMP_* variables.
};

struct JetsonFacts {
  std::string model;
  std::string power_mode;  ///< nvpmodel's name for it, or empty.
};

HostFacts host_facts(const std::string& root = "");
std::optional<JetsonFacts> jetson_facts(const std::string& root = "");

/// What can still be allocated without swapping or passing a container's limit.
std::uint64_t available_memory(const std::string& root = "");

/// How many processes the kernel has killed for lack of memory, since it started.
std::uint64_t out_of_memory_kills();

/// The size of the first core's largest cache.
std::uint64_t last_level_cache_bytes();

/// A product's name as a folder's: `NVIDIA H100 80GB HBM3` gives `h100`.
std::string product_slug(const std::string& product);

}  // namespace graphcode::machine
