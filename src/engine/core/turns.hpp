// Sharing a device among callers. Whoever finds it free searches for itself and for all who wait
// with the same parameters, in one batch. Only a crowd waits for company, so a lone caller loses
// nothing.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "core/spin.hpp"
#include "graphcode/variant.hpp"

namespace graphcode {

/// A base of an exception that is about the calling thread, such as Ctrl-C, and not about a query.
struct Interruption {};

/// The queue for one workspace that only one thread may use at a time.
class Turns {
 public:
  /// Without `joins`, each caller searches alone. That suits a CPU, where a batch saves nothing.
  explicit Turns(bool joins = true) : joins_(joins) {}

  /// As `shared.search()`, which may run on another caller's thread. If a joined batch fails, each
  /// of its callers searches again alone, and so gets only its own error.
  void search(Workspace& shared, Span<const Query> queries, const SearchParams& params,
              Rankings& out, PhaseTimes* phases);

  /// How many callers are being served or wait for it.
  std::size_t callers();

 private:
  struct Request;
  using Clock = std::chrono::steady_clock;
  using Lock = std::unique_lock<BriefMutex>;

  bool wait_for_turn(const Request& own, Lock& lock);
  void wait_for_company(Lock& lock);
  void take_turn(Workspace& shared, Request& own, Lock& lock);
  void search_joined(Workspace& shared);
  void end_turn(Request& own, bool is_answered, bool is_leaving);

  BriefMutex mutex_;
  const bool joins_;
  bool is_busy_ = false;
  std::vector<Request*> queue_;     ///< The oldest first. A request stays until it is answered.
  std::size_t missed_callers_ = 0;  ///< Those of the last turn who have not come back.
  std::condition_variable_any turn_ended_;

  // These are polled, so they lie apart from what every caller writes.
  alignas(thread_alignment) std::atomic<std::uint64_t> ended_turns_{0};
  std::atomic<bool> are_all_back_{true};

  // These belong to whoever has the turn.
  alignas(thread_alignment) Clock::time_point turn_start_;
  Clock::time_point missed_until_;
  std::vector<Request*> joined_;
  std::vector<Query> queries_;
  Rankings rankings_;
};

/// A workspace that searches in `shared` when `turns` lets it. Both outlive it.
std::unique_ptr<Workspace> taking_turns(Workspace& shared, Turns& turns);

}  // namespace graphcode
