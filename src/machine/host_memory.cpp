#include "machine/host_memory.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstring>
#include <memory>
#include <new>

#include "core/arithmetic.hpp"
#include "core/limits.hpp"
#include "core/parallel.hpp"
#include "machine/host.hpp"

namespace graphcode::machine {
namespace {

constexpr std::uint64_t mib = std::uint64_t{1} << 20U;

/// Twice the cache, also where each few cores have a cache of their own.
std::size_t beyond_cache_bytes() {
  const std::uint64_t wanted =
      std::max({2 * last_level_cache_bytes(), 8 * mib * usable_cores(), 32 * mib});
  return std::max(mib, std::min(wanted, available_memory() / 8));
}

/// On huge pages, since faulting small ones in takes longer than the measurement.
std::shared_ptr<void> map_memory(std::size_t bytes) {
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  madvise(memory, bytes, MADV_HUGEPAGE);
  return {memory, [bytes](void* mapped) { munmap(mapped, bytes); }};
}

double best_copy_rate(char* to, const char* from, std::size_t bytes, unsigned threads, int tries) {
  double best = 0;
  for (int i = 0; i < tries; ++i) {
    const auto start = std::chrono::steady_clock::now();
    parallel_ranges(
        bytes, divide_up<std::size_t>(bytes, threads),
        [&](std::size_t first, std::size_t last) {
          std::memcpy(to + first, from + first, last - first);
        },
        threads);
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    best = std::max(best, 2 * static_cast<double>(bytes) / taken.count());
  }
  return best;
}

}  // namespace

CopyBandwidth measure_copy_bandwidth() {
  const std::size_t bytes = std::min<std::size_t>(beyond_cache_bytes(), 512 * mib);
  const std::shared_ptr<void> memory = map_memory(2 * bytes);
  char* const from = static_cast<char*>(memory.get());
  parallel_ranges(2 * bytes, 2 * mib, [&](std::size_t first, std::size_t last) {
    std::memset(from + first, 1, last - first);
  });
  return {best_copy_rate(from + bytes, from, bytes, usable_cores(), 5),
          best_copy_rate(from + bytes, from, bytes, 1, 2)};
}

// Filled with ones: untouched pages would all be the kernel's one page of zeros.
CpuCacheFlusher::CpuCacheFlusher() : buffer_(beyond_cache_bytes(), 1) {}

// Reading leaves no dirty lines, whose write-back the timed search would pay for.
void CpuCacheFlusher::flush() const {
  constexpr std::size_t line_bytes = 64;
  std::atomic<unsigned> sink{0};
  parallel_ranges(buffer_.size(), mib, [&](std::size_t first, std::size_t last) {
    unsigned sum = 0;
    for (std::size_t i = first; i < last; i += line_bytes) sum += buffer_[i];
    sink += sum;
  });
}

}  // namespace graphcode::machine
