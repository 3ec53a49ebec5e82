// Watching host memory for what a kernel writes there, which is quicker than waiting for its
// stream.
#pragma once

#include <chrono>

#include "impl/cuda/support/check.hpp"

namespace graphcode::cuda {

/// A word that the GPU may be writing.
template <typename T>
T load_word(const T& word) {
  return __atomic_load_n(&word, __ATOMIC_ACQUIRE);
}

/// Waits until `has_come()`. False if the stream's work has ended without that.
template <typename HasCome>
bool poll(cudaStream_t stream, HasCome has_come) {
  // Asking the driver takes over a microsecond, so it is asked only when an answer is late.
  constexpr std::chrono::microseconds interval{100};
  constexpr unsigned polls_per_clock = 256;
  std::chrono::steady_clock::time_point asked;
  bool has_ended = false;
  for (unsigned polls = 1; !has_come(); ++polls) {
    if (has_ended) return false;
    if (polls % polls_per_clock != 0) continue;
    const auto now = std::chrono::steady_clock::now();
    if (polls == polls_per_clock) asked = now;
    if (now - asked < interval) continue;
    asked = now;
    const cudaError_t status = cudaStreamQuery(stream);
    has_ended = status != cudaErrorNotReady;
    if (has_ended) check(status, "waiting for the GPU");
  }
  return true;
}

}  // namespace graphcode::cuda
