#pragma once

#include <functional>
#include <optional>

#include "harness/point.hpp"
#include "machine/contention.hpp"
#include "machine/energy.hpp"

namespace graphcode::harness {

/// What a measurement asks of the machine besides the time. Tests pass their own.
struct Instruments {
  std::function<std::uint64_t()> available_memory;
  std::function<machine::CpuUsage()> cpu_usage;
  /// Creates the CUDA context, which the first variant's `prepare` would otherwise pay for.
  std::function<void()> start_gpu;
  std::function<bool()> gpu_throttled;
  /// Returns what evicts the caches that the point's variant uses.
  std::function<std::function<void()>(const Point&)> cache_flush;
  std::function<std::optional<machine::EnergySensor>(const Point&)> energy_sensor;
};

/// They touch the GPU only once a point that uses it asks.
Instruments machine_instruments();

}  // namespace graphcode::harness
