#pragma once

#include "impl/cpu/team.hpp"

namespace graphcode::cpu {

constexpr double tbb_start_seconds = 1e-3;

/// Threads of one task arena steal tasks from each other, in a `parallel_for`.
std::unique_ptr<Team> tbb_team(unsigned threads);

}  // namespace graphcode::cpu
