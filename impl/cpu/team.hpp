// All that the OpenMP and TBB variants add to the sequential ones: who runs which task.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>

#include "core/parallel.hpp"

namespace graphcode::cpu {

/// A fixed number of threads. Any thread may call run(), one call at a time. A team that cannot
/// have all its threads throws Unsupported, from its constructor where it can tell by then.
class Team {
 public:
  explicit Team(unsigned threads) : threads_(threads) {}
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;
  virtual ~Team() = default;

  unsigned threads() const { return threads_; }

  /// Calls `work(task, thread)` for each task below `tasks`, in any order, and waits for them.
  /// A thread runs one task at a time. If tasks throw, the caller gets one of the exceptions.
  template <typename Work>
  void run(std::size_t tasks, const Work& work) {
    if (tasks == 1) return work(std::size_t{0}, 0U);
    if (tasks > 1) spread(tasks, std::cref(work));
  }

 protected:
  using Task = std::function<void(std::size_t task, unsigned thread)>;
  virtual void spread(std::size_t tasks, const Task& work) = 0;

 private:
  unsigned threads_;
};

/// The calling thread alone.
class Solo final : public Team {
 public:
  Solo() : Team(1) {}

 private:
  void spread(std::size_t tasks, const Task& work) override {
    for (std::size_t task = 0; task < tasks; ++task) work(task, 0);
  }
};

using MakeTeam = std::unique_ptr<Team> (*)(unsigned threads);

inline std::unique_ptr<Team> solo_team(unsigned /*threads*/) { return std::make_unique<Solo>(); }

}  // namespace graphcode::cpu
