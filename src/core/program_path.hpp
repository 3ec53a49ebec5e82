// Where the `graphcode` program lies. Its configs, its plots and its MPI module are found from it.
#pragma once

#include <string>

namespace graphcode {

/// This process's own executable, unless another was set. Empty if the system does not tell.
std::string program_path();

/// For a process whose executable is not ours, such as Python. Call it before starting threads.
void set_program_path(const std::string& path);

}  // namespace graphcode
