// Waiting for what is microseconds away. To sleep and be woken takes longer than a GPU's search.
#pragma once

#include <atomic>
#include <chrono>
#include <thread>

#include "core/parallel.hpp"

namespace graphcode {

/// Polls until `is_done()` or for `patience`, and returns whether it is done.
template <typename Condition>
bool spin_until(Condition is_done, std::chrono::nanoseconds patience) {
  if (is_done()) return true;
  const auto end = std::chrono::steady_clock::now() + patience;
  do {
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
    if (is_done()) return true;
  } while (std::chrono::steady_clock::now() < end);
  return false;
}

/// It is held only briefly, by many threads that arrive together. Those who wait only read it, so
/// that they do not take its cache line from the one who must unlock it.
class alignas(thread_alignment) BriefMutex {
 public:
  void lock() {
    const auto is_free = [this] { return !is_held_.load(std::memory_order_relaxed); };
    while (is_held_.exchange(true, std::memory_order_acquire)) {
      if (!spin_until(is_free, std::chrono::microseconds(20))) std::this_thread::yield();
    }
  }
  void unlock() { is_held_.store(false, std::memory_order_release); }

 private:
  std::atomic<bool> is_held_{false};
};

}  // namespace graphcode
