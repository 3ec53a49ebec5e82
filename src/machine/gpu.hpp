// The first GPU, through the CUDA runtime. A process that calls any of this cannot pass CUDA on
// to a child made by fork(). A failed call throws OutOfMemory or DeviceFault.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

namespace graphcode::machine {

struct GpuFacts {
  std::string name;
  std::string bus_id;  ///< NVML's way to name the same device.
  int count = 0;
  int major = 0;
  int minor = 0;
  int multiprocessors = 0;
  std::uint64_t memory_bytes = 0;
  std::uint64_t l2_bytes = 0;
  std::string driver_api;  ///< The newest CUDA that the driver supports.
  std::string runtime;
};

/// Empty without a usable GPU. It creates no context.
std::optional<GpuFacts> gpu_facts();

/// Creates the context, if there is a GPU.
void start_gpu();

/// The FP32 lanes of a multiprocessor, which NVIDIA counts as its cores.
constexpr int cores_per_multiprocessor(int major, int minor) {
  if (major == 3) return 192;
  return major == 7 || ((major == 6 || major == 8) && minor == 0) ? 64 : 128;
}

struct GpuBandwidth {
  double copy = 0;    ///< Bytes read plus written a second, within the device.
  double upload = 0;  ///< Bytes a second from pinned host memory.
};

GpuBandwidth measure_gpu_bandwidth();

/// Evicts what the GPU's L2 cache holds, by overwriting a larger buffer.
class GpuCacheFlusher {
 public:
  GpuCacheFlusher();
  void flush() const;

 private:
  [[maybe_unused]] std::size_t bytes_ = 0;
  std::shared_ptr<void> buffer_;
};

}  // namespace graphcode::machine
