#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "machine/nvml.hpp"

namespace graphcode::machine {

struct EnergySensor {
  std::string source;  ///< What it covers: `gpu` or `board`.
  /// Runs the work and returns the joules used meanwhile, idle draw included.
  std::function<std::optional<double>(const std::function<void()>& work)> joules_during;
};

std::optional<EnergySensor> gpu_energy_sensor(const std::shared_ptr<const Nvml>& nvml);

/// A Jetson's INA3221 on its input rail. `root` stands for `/`.
std::optional<EnergySensor> board_energy_sensor(const std::string& root = "");

/// What to tell the user of a Jetson that has no board_energy_sensor(). Otherwise empty.
std::string board_energy_warning(const std::string& root = "");

}  // namespace graphcode::machine
