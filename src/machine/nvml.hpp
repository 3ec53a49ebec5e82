#pragma once

#include <memory>
#include <optional>
#include <string>

namespace graphcode::machine {

/// One GPU's sensors. NVML comes with the driver, so it is loaded at run time. Only reads.
class Nvml {
 public:
  /// Null if the library or the device is missing.
  static std::shared_ptr<const Nvml> open(const std::string& bus_id,
                                          const std::string& library = "libnvidia-ml.so.1");

  std::string driver_version() const;
  /// Since the driver was loaded. GPUs before Volta have no such counter.
  std::optional<double> joules() const;
  std::optional<double> watts() const;
  /// Whether power or heat holds the clocks down just now.
  bool throttled() const;

 private:
  template <typename... Arguments>
  bool call(const char* function, Arguments... arguments) const;

  void* library_ = nullptr;
  void* device_ = nullptr;
};

}  // namespace graphcode::machine
