#pragma once

#include <cstdint>
#include <string>

#include "harness/group.hpp"

namespace graphcode::harness {

/// A table of the config's points, with estimates of the memory that each needs. The group loads
/// only a sample of a large dataset, and the estimates are scaled up from it.
std::string dry_run(const Config& config, Group& group, std::uint64_t available_memory);

}  // namespace graphcode::harness
