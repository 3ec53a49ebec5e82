#include "python/bindings/interrupt.hpp"

#include <nanobind/nanobind.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <future>
#include <thread>

namespace graphcode::python {
namespace {

namespace nb = nanobind;

constexpr std::chrono::milliseconds signal_interval{50};

struct Cancelled : std::exception {};

bool ends_within(const std::future<void>& job, std::chrono::milliseconds time) {
  const nb::gil_scoped_release released;
  return job.wait_for(time) == std::future_status::ready;
}

/// Static destructors would pull the runtimes of CUDA and TBB from under a job that still runs.
void skip_destructors_while_running(std::future<void> job) {
  const auto at_exit = [](int status, void* pointer) {
    const std::unique_ptr<std::future<void>> left(static_cast<std::future<void>*>(pointer));
    if (left->wait_for(std::chrono::seconds(0)) == std::future_status::ready) return;
    std::fflush(nullptr);
    _exit(status);
  };
  on_exit(at_exit, new std::future<void>(std::move(job)));
}

}  // namespace

void run_in_background(Work work, std::chrono::milliseconds patience) {
  const auto cancelled = std::make_shared<std::atomic<bool>>(false);
  std::packaged_task<void()> task([work = std::move(work), cancelled]() mutable {
    // The future outlives an interrupted job, and should not keep its data.
    std::exchange(work, nullptr)([cancelled](std::uint64_t, std::uint64_t) {
      if (*cancelled) throw Cancelled();
    });
  });
  std::future<void> job = task.get_future();
  std::thread(std::move(task)).detach();
  while (!ends_within(job, signal_interval)) {
    if (PyErr_CheckSignals() == 0) continue;
    *cancelled = true;
    if (!ends_within(job, patience)) skip_destructors_while_running(std::move(job));
    throw nb::python_error();
  }
  job.get();
}

void run_here(const Work& work) {
  const nb::gil_scoped_release released;
  work([](std::uint64_t, std::uint64_t) {
    const nb::gil_scoped_acquire acquired;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
  });
}

}  // namespace graphcode::python
