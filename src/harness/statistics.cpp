#include "harness/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "core/arithmetic.hpp"

namespace graphcode::harness {

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

std::optional<Interval> median_interval(std::vector<double> values) {
  constexpr double tail_allowed = 0.025;
  const auto count = static_cast<double>(values.size());
  // The number of values below the median is binomial. Logarithms keep 2^-count from underflowing.
  double log_chance = -count * std::log(2.0);
  double tail = std::exp(log_chance);
  std::size_t rank = 0;
  while (tail <= tail_allowed) {
    const auto below = static_cast<double>(rank++);
    log_chance += std::log((count - below) / (below + 1));
    tail += std::exp(log_chance);
  }
  if (rank == 0) return std::nullopt;
  std::sort(values.begin(), values.end());
  return Interval{values[rank - 1], values[values.size() - rank]};
}

std::optional<double> percentile_99(std::vector<double> values) {
  if (values.size() < 100) return std::nullopt;
  std::sort(values.begin(), values.end());
  return values[divide_up<std::size_t>(values.size() * 99, 100) - 1];
}

}  // namespace graphcode::harness
