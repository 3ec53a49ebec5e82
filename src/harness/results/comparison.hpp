// Two runs, point by point.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/results/run_folder.hpp"

namespace graphcode::harness {

/// Of run B against run A.
enum class Verdict : std::uint8_t { faster, slower, inconclusive, untimed };

struct PointComparison {
  const Record* a;
  const Record* b;
  Verdict verdict;
  std::optional<double> ratio;  ///< B's median over A's.
  std::string note;
};

struct Comparison {
  std::vector<PointComparison> points;
  std::size_t only_in_a = 0;
  std::size_t only_in_b = 0;
  double cpu_noise = 0;  ///< The shares that were allowed for; see compare_points().
  double gpu_noise = 0;
};

/// A run's own interval misses what shifts between runs, such as clocks and where memory lies. So
/// a verdict needs the two intervals to be apart by a further share of `noise`.
PointComparison compare_points(const Record& a, const Record& b, double noise);

/// The result points into both runs. Throws InputError unless they share dataset, queries and a
/// point. Without a `noise`, it is estimated from the runs, for the CPU and the GPU apart.
Comparison compare_runs(const RunResults& a, const RunResults& b, std::optional<double> noise);

/// Whether B is slower by more than that share, or has failed where A had a time.
bool has_regressed(const PointComparison& point, double share);

std::string comparison_table(const Comparison& comparison);

}  // namespace graphcode::harness
