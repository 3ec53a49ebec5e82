// Waiting for what is microseconds away. To sleep and be woken takes longer than a GPU's search.
#pragma once

#include <chrono>
#include <mutex>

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

/// For a mutex that is held only briefly, by many threads that arrive together.
inline std::unique_lock<std::mutex> lock_spinning(std::mutex& mutex) {
  std::unique_lock<std::mutex> lock(mutex, std::defer_lock);
  if (!spin_until([&] { return lock.try_lock(); }, std::chrono::microseconds(20))) lock.lock();
  return lock;
}

}  // namespace graphcode
