#include "harness/measure/supervisor.hpp"

#include <csignal>

#include "harness/measure/worker.hpp"

namespace graphcode::harness {
namespace {

using Kind = Worker::Event::Kind;

// A worker's line is one of these and a record.
constexpr char goes_on = '+';
constexpr char retires = '.';

volatile std::sig_atomic_t is_interrupted = 0;  // NOLINT(*-avoid-non-const-global-variables)

/// Turns Ctrl-C and `kill` into a flag while it lives.
class InterruptTrap {
 public:
  InterruptTrap() {
    is_interrupted = 0;
    const auto note = [](int /*signal*/) { is_interrupted = 1; };
    on_interrupt_ = std::signal(SIGINT, note);
    on_terminate_ = std::signal(SIGTERM, note);
  }
  InterruptTrap(const InterruptTrap&) = delete;
  InterruptTrap& operator=(const InterruptTrap&) = delete;
  ~InterruptTrap() {
    std::signal(SIGINT, on_interrupt_);
    std::signal(SIGTERM, on_terminate_);
  }

 private:
  void (*on_interrupt_)(int);
  void (*on_terminate_)(int);
};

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

Status status_after(Kind ending) {
  if (ending == Kind::hung) return Status::timeout;
  return ending == Kind::out_of_memory ? Status::out_of_memory : Status::error;
}

}  // namespace

Ending measure_in_workers(const Measurements& measurements) {
  const InterruptTrap trap;
  std::size_t next = 0;
  const Worker::Job job = [&](const Worker::Send& send, const Watchdog& watchdog) {
    measure_from(measurements, next, watchdog, [&](const Record& record, bool is_last) {
      send((is_last ? retires : goes_on) + to_json(record).line());
    });
  };
  std::unique_ptr<Worker> worker;
  while (next < measurements.points.size()) {
    if (!worker) worker = std::make_unique<Worker>(job);
    const Worker::Event event = worker->wait();
    if (event.kind == Kind::line) {
      measurements.record(record_from_json(Json::parse(event.text.substr(1))));
      ++next;
      if (event.text.front() == retires) worker.reset();
    } else if (is_interrupted != 0 || event.kind == Kind::stopped) {
      return Ending::interrupted;
    } else if (event.kind != Kind::nothing) {
      worker.reset();
      measurements.record(
          failed_record(measurements.points[next++], status_after(event.kind), event.text));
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
        measurements.record(record_from_json(Json::parse(to_json(record).line())));
        measurements.tick();
      });
  return next == measurements.points.size() ? Ending::complete : Ending::device_lost;
}

std::string ask_worker(const std::function<std::string()>& job) {
  constexpr double allowance = 120;
  Worker worker([&](const Worker::Send& send, const Watchdog& watchdog) {
    watchdog(allowance);
    send(job());
  });
  Worker::Event event;
  while (event.kind == Kind::nothing) event = worker.wait();
  if (event.kind != Kind::line) throw std::runtime_error("cannot probe the machine: " + event.text);
  return event.text;
}

}  // namespace graphcode::harness
