#include "impl/tbb/team.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <thread>

#include "graphcode/errors.hpp"

// oneTBB, unlike the TBB before it, keeps its version in this header.
#if __has_include(<tbb/version.h>)
#define GRAPHCODE_ONE_TBB
#include <tbb/global_control.h>
#endif

namespace graphcode::cpu {
namespace {

#ifdef GRAPHCODE_ONE_TBB
/// By default TBB runs no more threads than the affinity mask has cores. This lifts that limit.
/// The lowest limit in a process holds, so every team asks for the same: what TBB can always give.
class ThreadLimit {
 public:
  void require(unsigned threads) const {
    const std::size_t allowed = tbb::global_control::active_value(parallelism);
    if (threads <= allowed) return;
    throw Unsupported(fmt::format(
        "TBB cannot run {} threads: {} allows {}", threads,
        allowed < most_ ? "a tbb::global_control of this process" : "its own limit", allowed));
  }

 private:
  static constexpr auto parallelism = tbb::global_control::max_allowed_parallelism;
  std::size_t most_ = std::max(256U, 2 * std::thread::hardware_concurrency());
  tbb::global_control control_{parallelism, most_};
};
#else
class ThreadLimit {
 public:
  void require(unsigned threads) const {
    if (threads <= cores_) return;
    throw Unsupported(fmt::format(
        "TBB cannot run {} threads: before oneTBB it keeps to the {} cores of the affinity mask",
        threads, cores_));
  }

 private:
  unsigned cores_ = static_cast<unsigned>(tbb::this_task_arena::max_concurrency());
};
#endif

class TbbTeam final : public Team {
 public:
  explicit TbbTeam(unsigned count) : Team(count), arena_(static_cast<int>(count)) {
    limit_.require(count);
  }

 private:
  void spread(std::size_t tasks, const Task& work) override {
    limit_.require(threads());  // The program around us may have set a limit since.
    arena_.execute([&] {
      tbb::parallel_for(
          std::size_t{0}, tasks,
          [&](std::size_t task) {
            work(task, static_cast<unsigned>(tbb::this_task_arena::current_thread_index()));
          },
          tbb::simple_partitioner());
    });
  }

  ThreadLimit limit_;
  tbb::task_arena arena_;
};

}  // namespace

std::unique_ptr<Team> tbb_team(unsigned threads) { return std::make_unique<TbbTeam>(threads); }

}  // namespace graphcode::cpu
