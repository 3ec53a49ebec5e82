#pragma once

#include <string>

#include "graphcode/collection.hpp"

namespace graphcode::fuzz {

/// Each target defines this. It may throw InputError, and any other failure is a finding.
void try_input(const std::string& input);

/// Aborts, which is how libFuzzer learns of a finding, unless `promise` was kept.
void require(bool kept, const char* promise);

/// Requires the invariants that variants rely on, and that each item survives as a .gc file.
void require_sound(const Collection& items);

}  // namespace graphcode::fuzz
