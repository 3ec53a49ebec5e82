#include "harness/measure/supervisor.hpp"

#include <csignal>
#include <stdexcept>

#include "harness/measure/worker.hpp"
#include "harness/scoped_signal.hpp"

namespace graphcode::harness {
namespace {

using Kind = Worker::Event::Kind;

// A worker's line starts with one of these, and a record follows.
constexpr char goes_on = '+';
constexpr char ends = '.';

volatile std::sig_atomic_t is_interrupted = 0;  // NOLINT(*-avoid-non-const-global-variables)

void note_interrupt(int /*signal*/) { is_interrupted = 1; }

/// Measures from point `first` on, up to the end or a kernel fault. Returns the next point's place.
std::size_t measure_from(const Measurements& measurements, std::size_t first,
                         const Watchdog& watchdog,
                         const std::function<void(const Record&, bool is_last)>& deliver) {
  const std::vector<Point>& points = measurements.points;
  const std::unique_ptr<Bench> bench = measurements.make_bench(watchdog);
  std::size_t next = first;
  while (next < points.size() && !bench->has_lost_device()) {
    const Point& point = points[next++];
    const Record record = bench->measure(point, next < points.size() ? &points[next] : nullptr);
    deliver(record, next == points.size() || bench->has_lost_device());
  }
  return next;
}

}  // namespace

Ending measure_in_workers(const Measurements& measurements) {
  is_interrupted = 0;
  const ScopedSignal on_interrupt(SIGINT, note_interrupt);
  const ScopedSignal on_terminate(SIGTERM, note_interrupt);
  // A parent that ignores this signal hands that down, and a worker's end could not be told.
  const ScopedSignal on_child(SIGCHLD, SIG_DFL);
  std::size_t next = 0;
  const Worker::Job job = [&](const Worker::Send& send, const Watchdog& watchdog) {
    measure_from(measurements, next, watchdog, [&](const Record& record, bool is_last) {
      send((is_last ? ends : goes_on) + record_line(record));
    });
  };
  std::unique_ptr<Worker> worker;
  while (next < measurements.points.size()) {
    if (!worker) worker = std::make_unique<Worker>(job, measurements.memory_kills);
    const Worker::Event event = worker->wait();
    if (event.kind == Kind::line) {
      measurements.record(parse_record(event.line.substr(1)));
      ++next;
      if (event.line.front() == ends) worker.reset();
    } else if (is_interrupted != 0 || event.kind == Kind::stopped) {
      return Ending::interrupted;
    } else if (event.kind == Kind::failed) {
      worker.reset();
      measurements.record(failed_record(measurements.points[next++], event.failure));
    }
    if (is_interrupted != 0 && next < measurements.points.size()) return Ending::interrupted;
    measurements.tick();
  }
  return Ending::complete;
}

Ending measure_in_process(const Measurements& measurements) {
  const std::size_t next = measure_from(
      measurements, 0, [](double /*seconds*/) {},
      [&](const Record& record, bool /*is_last*/) {
        // Rounded as in the file, so that a resumed run shows the same figures.
        measurements.record(parse_record(record_line(record)));
        measurements.tick();
      });
  return next == measurements.points.size() ? Ending::complete : Ending::device_lost;
}

std::string ask_worker(const std::function<std::string()>& job) {
  constexpr double allowance = 120;
  const Worker::Job answer = [&](const Worker::Send& send, const Watchdog& watchdog) {
    watchdog(allowance);
    send(job());
  };
  Worker worker(answer, machine_instruments().memory_kills);
  Worker::Event event;
  while (event.kind == Kind::nothing) event = worker.wait();
  if (event.kind != Kind::line)
    throw std::runtime_error("cannot probe the machine: " + event.failure.reason);
  return event.line;
}

}  // namespace graphcode::harness
