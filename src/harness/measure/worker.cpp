#include "harness/measure/worker.hpp"

#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <new>
#include <utility>

#include "core/quantities.hpp"
#include "machine/host.hpp"

namespace graphcode::harness {
namespace {

constexpr int tick_ms = 200;
// The child reports a pass that ends late itself, which keeps what it has prepared and computed.
constexpr double grace_seconds = 0.5;

void require(bool succeeded, const std::string& action) {
  if (!succeeded) throw std::runtime_error(system_cause("cannot " + action));
}

int reap(pid_t child) {
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return status;
}

}  // namespace

/// In shared memory, so that the child's beats need no system call and wake nobody.
struct Worker::Pulse {
  std::atomic<std::uint64_t> beats{0};
  std::atomic<double> allowance{no_deadline};
};

Worker::Worker(const Job& job) : earlier_memory_kills_(machine::out_of_memory_kills()) {
  void* page =
      mmap(nullptr, sizeof(Pulse), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  require(page != MAP_FAILED, "share memory with the measuring process");
  pulse_.reset(new (page) Pulse, [](Pulse* pulse) { munmap(pulse, sizeof(Pulse)); });
  std::array<int, 2> ends{};
  require(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0,
          "make a socket pair");
  socket_ = Descriptor(ends[0]);
  Descriptor childs_end(ends[1]);
  std::fflush(nullptr);
  const pid_t parent = getpid();
  child_ = fork();
  require(child_ >= 0, "start the measuring process (try --in-process)");
  if (child_ == 0) {
    std::swap(socket_, childs_end);
    serve(job, parent);
  }
}

Worker::~Worker() {
  if (child_ < 0) return;
  kill(child_, SIGKILL);
  reap(child_);
}

void Worker::serve(const Job& job, pid_t parent) const {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);
  std::signal(SIGINT, SIG_DFL);
  std::signal(SIGTERM, SIG_DFL);
  const Watchdog watchdog = [this](double seconds) {
    ++pulse_->beats;
    pulse_->allowance = seconds;
    ++pulse_->beats;
  };
  const Send send = [&](const std::string& line) {
    watchdog(no_deadline);
    if (!socket_.write(line + "\n")) _exit(1);
    char answer = 0;
    while (read(socket_.get(), &answer, 1) < 0 && errno == EINTR) {
    }
  };
  // An exception must not unwind into the parent's copy of the stack.
  try {
    job(send, watchdog);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "graphcode: %s\n", error.what());
  } catch (...) {
    std::abort();
  }
  _exit(1);
}

Worker::Event Worker::wait() {
  if (std::exchange(owes_answer_, false)) send(socket_.get(), "\n", 1, MSG_NOSIGNAL);
  pollfd readable{socket_.get(), POLLIN, 0};
  const int ready = poll(&readable, 1, tick_ms);
  if (ready < 0) return {};
  return ready == 0 ? check_pulse() : receive();
}

Worker::Event Worker::receive() {
  std::array<char, 65536> buffer{};
  const ssize_t count = read(socket_.get(), buffer.data(), buffer.size());
  if (count < 0 && errno == EINTR) return {};
  if (count <= 0) return describe_end();
  received_.append(buffer.data(), static_cast<std::size_t>(count));
  if (received_.back() != '\n') return {};
  received_.pop_back();
  owes_answer_ = true;
  return {Event::Kind::line, std::exchange(received_, {})};
}

// It counts ticks rather than reading a clock, so that time spent suspended is no hang.
Worker::Event Worker::check_pulse() {
  const double allowance = pulse_->allowance;
  const std::uint64_t beats = pulse_->beats;
  silent_seconds_ =
      std::exchange(seen_beats_, beats) == beats ? silent_seconds_ + tick_ms / 1e3 : 0;
  if (silent_seconds_ <= allowance + grace_seconds) return {};
  return {Event::Kind::hung,
          "no answer for " + format_seconds(silent_seconds_) + ", so it was stopped"};
}

Worker::Event Worker::describe_end() {
  const int status = reap(std::exchange(child_, -1));
  if (!WIFSIGNALED(status)) {
    return {Event::Kind::crashed,
            "the process ended with exit status " + std::to_string(WEXITSTATUS(status))};
  }
  const int signal = WTERMSIG(status);
  if (signal == SIGKILL && machine::out_of_memory_kills() > earlier_memory_kills_)
    return {Event::Kind::out_of_memory, "the kernel killed the process for lack of host memory"};
  const bool was_sent = signal == SIGKILL || signal == SIGTERM || signal == SIGINT ||
                        signal == SIGHUP || signal == SIGQUIT;
  const std::string name = strsignal(signal);  // NOLINT(concurrency-mt-unsafe)
  return {was_sent ? Event::Kind::stopped : Event::Kind::crashed,
          "the process died of signal " + std::to_string(signal) + " (" + name + ")"};
}

}  // namespace graphcode::harness
