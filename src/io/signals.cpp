#include "io/signals.hpp"

#include <unistd.h>

#include <array>
#include <csignal>
#include <mutex>

#include "io/file.hpp"
#include "io/mapped_file.hpp"
#include "io/staging.hpp"

namespace graphcode {
namespace {

/// Batch systems warn of a job's end with SIGUSR1 or SIGUSR2.
constexpr std::array stop_signals{SIGINT,  SIGTERM, SIGHUP,  SIGQUIT, SIGPIPE,
                                  SIGXCPU, SIGUSR1, SIGUSR2, SIGALRM};
/// A file that was cut short gives a bus error, and other data under old offsets any of these.
constexpr std::array<int, 3> crash_signals{SIGBUS, SIGSEGV, SIGABRT};

// NOLINTNEXTLINE(*-avoid-non-const-global-variables): a signal handler can reach nothing else.
std::array<struct sigaction, NSIG> earlier_actions{};

/// A handler that waits for the cleanup of another must never interrupt it on the same thread.
sigset_t stop_signal_set() {
  sigset_t set{};
  sigemptyset(&set);
  for (const int number : stop_signals) sigaddset(&set, number);
  return set;
}

void on_stop(int number) {
  const sigset_t stops = stop_signal_set();
  pthread_sigmask(SIG_BLOCK, &stops, nullptr);
  remove_all_staging();
  std::signal(number, SIG_DFL);
  sigset_t own{};
  sigemptyset(&own);
  sigaddset(&own, number);
  pthread_sigmask(SIG_UNBLOCK, &own, nullptr);
  std::raise(number);
  _exit(128 + number);  // The first process of a container survives its own signals.
}

void on_crash(int number, siginfo_t* info, void* /*context*/) {
  if (const char* message = changed_mapping_message()) {
    remove_all_staging();
    const Descriptor errors(STDERR_FILENO);
    for (const char* text : {"graphcode: ", message, "\n"}) errors.write(text);
    _exit(1);
  }
  sigaction(number, &earlier_actions[number], nullptr);
  // A fault happens again on return, with its address, but a signal that was sent does not.
  if (info->si_code <= 0) std::raise(number);
}

void replace_default(int number, void (*handler)(int)) {
  struct sigaction action {};
  if (sigaction(number, nullptr, &action) == 0 && action.sa_handler == SIG_DFL)
    std::signal(number, handler);
}

}  // namespace

void clean_up_on_signals() {
  for (const int number : stop_signals) replace_default(number, on_stop);
  replace_default(SIGXFSZ, SIG_IGN);
}

void explain_crashes_on_changed_packs() {
  static std::once_flag installed;
  std::call_once(installed, [] {
    struct sigaction action {};
    action.sa_sigaction = on_crash;
    action.sa_mask = stop_signal_set();
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    for (const int number : crash_signals) sigaction(number, &action, &earlier_actions[number]);
  });
}

}  // namespace graphcode
