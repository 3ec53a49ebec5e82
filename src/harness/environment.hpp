// The variables and limits of this process that can change a measurement.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "harness/json.hpp"

namespace graphcode::harness {

/// Those that are set of the variables that CUDA, the allocator, TBB, MPI and the libraries of
/// Python variants obey. OpenMP's are among the host's facts.
std::map<std::string, std::string> environment_variables();

/// The niceness, and each `ulimit` on memory, CPU time and threads that is set.
Json process_limits();

/// The debugging variables that are set and that slow a search on the CPU, or one on the GPU.
std::vector<std::string> debugging_variables(bool uses_gpu);

/// Whether a child made by fork() can use CUDA, OpenMP and TBB.
bool is_safe_to_fork();

}  // namespace graphcode::harness
