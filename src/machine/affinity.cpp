#include "machine/affinity.hpp"

#include <sched.h>

namespace graphcode::machine {
namespace {

cpu_set_t starting_cores;  // NOLINT(*-avoid-non-const-global-variables)

// No sanitizer is ready this early.
__attribute__((no_sanitize("address", "thread", "undefined"))) void note_starting_cores() {
  sched_getaffinity(0, sizeof(starting_cores), &starting_cores);
}

// Only this section runs before the constructors of shared libraries.
__attribute__((section(".preinit_array"), used)) void (*const at_start)() = note_starting_cores;

}  // namespace

void restore_starting_affinity() {
  if (CPU_COUNT(&starting_cores) > 0) sched_setaffinity(0, sizeof(starting_cores), &starting_cores);
}

}  // namespace graphcode::machine
