#include "machine/nvml.hpp"

#include <dlfcn.h>

#include <array>

namespace graphcode::machine {

template <typename... Arguments>
bool Nvml::call(const char* function, Arguments... arguments) const {
  constexpr int success = 0;
  void* const address = dlsym(library_, function);
  return address != nullptr &&
         reinterpret_cast<int (*)(Arguments...)>(address)(arguments...) == success;
}

// The library stays loaded and initialised, since CUDA may share it.
std::shared_ptr<const Nvml> Nvml::open(const std::string& bus_id, const std::string& library) {
  auto nvml = std::make_shared<Nvml>();
  nvml->library_ = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (nvml->library_ == nullptr || !nvml->call("nvmlInit_v2")) return nullptr;
  if (nvml->call("nvmlDeviceGetHandleByPciBusId_v2", bus_id.c_str(), &nvml->device_)) return nvml;
  // A sandbox may hide the bus, but an only GPU needs no address.
  unsigned count = 0;
  const bool is_only = nvml->call("nvmlDeviceGetCount_v2", &count) && count == 1;
  if (is_only && nvml->call("nvmlDeviceGetHandleByIndex_v2", 0U, &nvml->device_)) return nvml;
  return nullptr;
}

std::string Nvml::driver_version() const {
  std::array<char, 96> text{};
  const auto room = static_cast<unsigned>(text.size() - 1);
  return call("nvmlSystemGetDriverVersion", text.data(), room) ? text.data() : "";
}

std::optional<double> Nvml::joules() const {
  unsigned long long millijoules = 0;
  if (!call("nvmlDeviceGetTotalEnergyConsumption", device_, &millijoules)) return std::nullopt;
  return static_cast<double>(millijoules) / 1000;
}

std::optional<double> Nvml::watts() const {
  unsigned milliwatts = 0;
  if (!call("nvmlDeviceGetPowerUsage", device_, &milliwatts)) return std::nullopt;
  return milliwatts / 1000.0;
}

bool Nvml::throttled() const {
  constexpr unsigned long long power_cap = 0x4;
  constexpr unsigned long long hardware_slowdown = 0x8;
  constexpr unsigned long long software_thermal = 0x20;
  constexpr unsigned long long hardware_thermal = 0x40;
  constexpr unsigned long long power_brake = 0x80;
  unsigned long long reasons = 0;
  // CUDA 12.2 renamed the function.
  const bool known = call("nvmlDeviceGetCurrentClocksEventReasons", device_, &reasons) ||
                     call("nvmlDeviceGetCurrentClocksThrottleReasons", device_, &reasons);
  return known && (reasons & (power_cap | hardware_slowdown | software_thermal | hardware_thermal |
                              power_brake)) != 0;
}

}  // namespace graphcode::machine
