#pragma once

#include <sched.h>

namespace graphcode::machine {

/// Filled in by at_start.cpp. It stays empty in a process whose executable does not link us.
extern cpu_set_t starting_cores;

/// Gives this thread back the cores that the process started with. Call it first in a program.
///
/// With OMP_PROC_BIND or OMP_PLACES set, libgomp pins the main thread to one core while it is
/// loaded. Every thread that is not OpenMP's would inherit that, and one core would count as
/// usable.
void restore_starting_affinity();

}  // namespace graphcode::machine
