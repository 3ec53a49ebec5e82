// The whole `graphcode` command, for a program that adds variants of its own.
#pragma once

#include "graphcode/variant.hpp"

namespace graphcode::cli {

/// Call it from main(), and return the exit status that it gives.
int run_program(int argc, const char* const* argv,
                const Registry& variants = registered_variants());

}  // namespace graphcode::cli
