#pragma once

#include "graphcode/variant.hpp"

namespace graphcode::cli {

/// The whole `graphcode` program over the given variants. Returns the exit status.
int run_program(int argc, const char* const* argv, const Registry& variants);

}  // namespace graphcode::cli
