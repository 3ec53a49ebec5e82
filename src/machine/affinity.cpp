#include "machine/affinity.hpp"

namespace graphcode::machine {

cpu_set_t starting_cores;

void restore_starting_affinity() {
  if (CPU_COUNT(&starting_cores) > 0) sched_setaffinity(0, sizeof(starting_cores), &starting_cores);
}

}  // namespace graphcode::machine
