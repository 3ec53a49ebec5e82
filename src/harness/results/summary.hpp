// The files that derive from a run's points.
#pragma once

#include <string>

#include "harness/results/run_folder.hpp"

namespace graphcode::harness {

std::string summary_csv(const RunResults& results);

/// One row per sample, with the fields that Google Benchmark's compare.py reads.
std::string benchmark_json(const RunResults& results);

}  // namespace graphcode::harness
