#include "harness/measure/instruments.hpp"

#include "machine/gpu.hpp"
#include "machine/host.hpp"
#include "machine/host_memory.hpp"

namespace graphcode::harness {
namespace {

const std::shared_ptr<const machine::Nvml>& gpu_sensors() {
  static const auto nvml = [] {
    const auto gpu = machine::gpu_facts();
    return gpu ? machine::Nvml::open(gpu->bus_id) : nullptr;
  }();
  return nvml;
}

/// Starting NVML can take a second, which must not fall between two samples.
void start_gpu_and_sensors() {
  machine::start_gpu();
  gpu_sensors();
}

std::function<void()> cache_flush(const Point& point) {
  std::shared_ptr<machine::CpuCacheFlusher> cpu;
  std::shared_ptr<machine::GpuCacheFlusher> gpu;
  if (!point.uses_gpu || point.uses_threads) cpu = std::make_shared<machine::CpuCacheFlusher>();
  if (point.uses_gpu) gpu = std::make_shared<machine::GpuCacheFlusher>();
  return [cpu, gpu] {
    if (cpu) cpu->flush();
    if (gpu) gpu->flush();
  };
}

std::optional<machine::EnergySensor> energy_sensor(const Point& point) {
  if (auto board = machine::board_energy_sensor()) return board;
  return point.uses_gpu ? machine::gpu_energy_sensor(gpu_sensors()) : std::nullopt;
}

}  // namespace

Instruments machine_instruments() {
  return {[] { return machine::available_memory(); },
          machine::cpu_usage,
          start_gpu_and_sensors,
          [] { return gpu_sensors() && gpu_sensors()->throttled(); },
          cache_flush,
          energy_sensor};
}

}  // namespace graphcode::harness
