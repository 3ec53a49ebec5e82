#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

namespace graphcode::harness {

/// Has Google Benchmark run `repetitions` of `sample`, which returns its own real time in seconds,
/// or nothing to stop early. An exception ends the sampling and reaches the caller.
std::vector<double> take_samples(std::size_t repetitions,
                                 const std::function<std::optional<double>()>& sample);

}  // namespace graphcode::harness
