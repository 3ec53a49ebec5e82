#pragma once

#include <cstdint>
#include <vector>

namespace graphcode::machine {

/// Bytes read plus bytes written per second, by memcpy between buffers larger than the cache.
struct CopyBandwidth {
  double all_cores = 0;
  double one_core = 0;
};

CopyBandwidth measure_copy_bandwidth();

/// Evicts what the CPU's caches hold, by reading a larger buffer on all usable cores.
class CpuCacheFlusher {
 public:
  CpuCacheFlusher();
  void flush() const;

 private:
  std::vector<std::uint8_t> buffer_;
};

}  // namespace graphcode::machine
