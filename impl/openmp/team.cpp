#include "impl/openmp/team.hpp"

#include <fmt/format.h>
#include <omp.h>
#include <sched.h>

#include <algorithm>
#include <exception>
#include <future>

#include "graphcode/errors.hpp"

namespace graphcode::cpu {
namespace {

[[noreturn]] void refuse_openmp(unsigned threads, const std::string& cause) {
  throw Unsupported(fmt::format("OpenMP cannot run {} threads: {}", threads, cause));
}

/// Runs `body` once on each of exactly `threads` threads. It must not throw.
template <typename Body>
void parallel_region(unsigned threads, const Body& body) {
  // A region inside the caller's own would get one thread, but a new thread is inside none.
  if (omp_in_parallel() != 0) {
    return std::async(std::launch::async, [&] { parallel_region(threads, body); }).get();
  }
  const int dynamic = omp_get_dynamic();
  omp_set_dynamic(0);  // OMP_DYNAMIC would let the runtime choose fewer.
  unsigned granted = 0;
#pragma omp parallel num_threads(threads)
  {
    const auto size = static_cast<unsigned>(omp_get_num_threads());
    if (omp_get_thread_num() == 0) granted = size;
    if (size == threads) body();
  }
  omp_set_dynamic(dynamic);
  if (granted != threads) refuse_openmp(threads, fmt::format("its runtime gave {}", granted));
}

/// Whether the threads are bound to fewer cores than they could use. The caller may have been given
/// all cores back, which would hide that, so the other threads are also judged without it.
bool is_bound_to_few_cores(unsigned threads) {
  cpu_set_t all{};
  cpu_set_t others{};
  parallel_region(threads, [&] {
    cpu_set_t own{};
    sched_getaffinity(0, sizeof(own), &own);
#pragma omp critical
    {
      CPU_OR(&all, &all, &own);
      if (omp_get_thread_num() != 0) CPU_OR(&others, &others, &own);
    }
  });
  const int wanted = static_cast<int>(threads);
  const int cores = omp_get_num_procs();
  return CPU_COUNT(&all) < std::min(wanted, cores) ||
         CPU_COUNT(&others) < std::min(wanted - 1, cores);
}

class OpenMpTeam final : public Team {
 public:
  explicit OpenMpTeam(unsigned count) : Team(count) {
    const int wanted = static_cast<int>(count);
    if (wanted > omp_get_thread_limit()) {
      refuse_openmp(count, fmt::format("OMP_THREAD_LIMIT is {}; unset it", omp_get_thread_limit()));
    }
    if (wanted > 1 && omp_get_max_active_levels() == 0) {
      refuse_openmp(count, "OMP_MAX_ACTIVE_LEVELS is 0; unset it");
    }
    if (omp_get_proc_bind() != omp_proc_bind_false && is_bound_to_few_cores(count)) {
      refuse_openmp(count,
                    "OMP_PLACES, OMP_PROC_BIND or GOMP_CPU_AFFINITY binds them to fewer cores "
                    "than they could use; unset it");
    }
  }

 private:
  void spread(std::size_t tasks, const Task& work) override {
    std::exception_ptr failure;  // An exception must not leave a parallel region.
    parallel_region(threads(), [&] {
#pragma omp for schedule(dynamic) nowait
      for (std::size_t task = 0; task < tasks; ++task) {
        try {
          work(task, static_cast<unsigned>(omp_get_thread_num()));
        } catch (...) {
#pragma omp critical
          failure = std::current_exception();
        }
      }
    });
    if (failure) std::rethrow_exception(failure);
  }
};

}  // namespace

std::unique_ptr<Team> openmp_team(unsigned threads) {
  return std::make_unique<OpenMpTeam>(threads);
}

}  // namespace graphcode::cpu
