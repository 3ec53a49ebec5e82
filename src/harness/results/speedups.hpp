#pragma once

#include <optional>
#include <vector>

#include "harness/results/run_folder.hpp"

namespace graphcode::harness {

/// Ratios of medians within one run, at equal items, top and queries.
struct Speedup {
  std::optional<double> over_baseline;
  std::optional<Interval> interval;
  std::optional<double> over_best_sequential;
};

/// One for each record.
std::vector<Speedup> speedups_of(const RunResults& results);

}  // namespace graphcode::harness
