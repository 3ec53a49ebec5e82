// Output is written under a hidden name beside its target, and renamed once it is whole.
#pragma once

#include <sys/types.h>

#include <array>
#include <climits>
#include <string>

#include "io/signal_safe_list.hpp"

namespace graphcode {

/// A new hidden name. Whatever lies there is removed with this object, or by remove_all_staging().
class Staging {
 public:
  struct Record {
    pid_t owner;
    std::array<char, PATH_MAX> path;
  };

  explicit Staging(const std::string& folder);
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;
  ~Staging();

  /// Once remove_all_staging() has begun, neither of these returns, so that no thread adds more.
  const char* path() const;
  static void wait_if_process_is_ending();

 private:
  std::string path_;
  SignalSafeList<Record>::Entry entry_;
};

/// For a signal handler that goes on to end the process.
void remove_all_staging();

}  // namespace graphcode
