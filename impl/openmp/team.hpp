#pragma once

#include "impl/cpu/team.hpp"

namespace graphcode::cpu {

/// More than TBB's, because OpenMP's waiting threads spin, which is slow on a machine in use.
constexpr double openmp_start_seconds = 2e-3;

/// Threads take tasks from one counter, in a `parallel for` with a dynamic schedule.
std::unique_ptr<Team> openmp_team(unsigned threads);

}  // namespace graphcode::cpu
