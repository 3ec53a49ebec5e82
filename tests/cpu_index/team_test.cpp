// A team works on exactly the threads that were asked for, or says why it cannot.
#include <gtest/gtest.h>
#include <sched.h>

#include <atomic>
#include <chrono>
#include <cstdlib>
#include <future>
#include <iostream>
#include <thread>

#include "graphcode/errors.hpp"
#include "impl/openmp/team.hpp"
#include "impl/tbb/team.hpp"

#if defined(HAS_TBB) && __has_include(<tbb/version.h>)
#define HAS_ONE_TBB
#include <tbb/global_control.h>
#endif

namespace graphcode::cpu {
namespace {

/// Each task waits for all the others, so they meet only if each has a thread of its own.
[[maybe_unused]] bool all_threads_meet(Team& team) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(30);
  const unsigned everyone = (1U << team.threads()) - 1;
  std::atomic<unsigned> present{0};
  team.run(team.threads(), [&](std::size_t, unsigned thread) {
    present |= 1U << thread;
    while (present != everyone && std::chrono::steady_clock::now() < deadline) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  });
  return present == everyone;
}

#ifdef _OPENMP
/// OpenMP reads its variables when the program loads, so the team is made in a new process.
void expect_in_new_process(const char* variable, const char* value, const char* outcome) {
  ::testing::FLAGS_gtest_death_test_style = "threadsafe";
  const auto report = [] {
    try {
      std::cerr << (all_threads_meet(*openmp_team(5)) ? "all met" : "some are missing");
    } catch (const Unsupported& refusal) {
      std::cerr << refusal.what();
    }
    std::_Exit(0);
  };
  setenv(variable, value, 1);
  EXPECT_EXIT(report(), ::testing::ExitedWithCode(0), outcome);
  unsetenv(variable);
}

TEST(OpenMpTeam, NamesTheThreadLimit) {
  expect_in_new_process("OMP_THREAD_LIMIT", "4", "5 threads: OMP_THREAD_LIMIT is 4");
}

TEST(OpenMpTeam, NamesTheLimitOnLevels) {
  expect_in_new_process("OMP_MAX_ACTIVE_LEVELS", "0", "OMP_MAX_ACTIVE_LEVELS is 0");
}

TEST(OpenMpTeam, IgnoresDynamicAndDefaultThreadCounts) {
  expect_in_new_process("OMP_DYNAMIC", "true", "all met");
  expect_in_new_process("OMP_NUM_THREADS", "1", "all met");
}

TEST(OpenMpTeam, NamesABindingToOneCore) {
  cpu_set_t mask{};
  sched_getaffinity(0, sizeof(mask), &mask);
  if (CPU_COUNT(&mask) < 2 && getenv("OMP_PROC_BIND") == nullptr) GTEST_SKIP() << "needs two cores";
  expect_in_new_process("OMP_PROC_BIND", "master", "OMP_PROC_BIND .* fewer cores");
}

TEST(OpenMpTeam, WorksFromAnotherThreadAndInsideARegion) {
  const auto team = openmp_team(3);
  EXPECT_TRUE(std::async(std::launch::async, [&] { return all_threads_meet(*team); }).get());
#pragma omp parallel num_threads(2)
#pragma omp critical(one_call)
  EXPECT_TRUE(all_threads_meet(*team));
}
#endif

#ifdef HAS_ONE_TBB
TEST(TbbTeam, HasItsThreadsWhateverOtherTeamsComeAndGo) {
  auto small = tbb_team(3);
  auto large = tbb_team(7);
  EXPECT_TRUE(all_threads_meet(*large));
  small = tbb_team(5);
  large.reset();
  EXPECT_TRUE(std::async(std::launch::async, [&] { return all_threads_meet(*small); }).get());
}

TEST(TbbTeam, RefusesUnderALowerLimitOfTheProcess) {
  const auto team = tbb_team(3);
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, 2);
  EXPECT_THROW(tbb_team(3), Unsupported);
  EXPECT_THROW(all_threads_meet(*team), Unsupported);
  EXPECT_TRUE(all_threads_meet(*tbb_team(2)));
}
#endif

}  // namespace
}  // namespace graphcode::cpu
