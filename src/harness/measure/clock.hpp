#pragma once

#include <functional>

namespace graphcode::harness {

/// Wall time in seconds, from any fixed moment. Tests pass their own.
using Clock = std::function<double()>;

/// Told before each step how many seconds it may take until it counts as hung.
using Watchdog = std::function<void(double seconds)>;

/// The allowance of the harness's own work.
constexpr double no_deadline = 1e9;

/// A point times out when one pass takes this many times its `time_limit`.
constexpr double timeout_factor = 5;

Clock wall_clock();

}  // namespace graphcode::harness
