#pragma once

#include <iosfwd>

#include "gcsim/service.hpp"

namespace graphcode::gcsim {

/// Answers queries until `quit` or the end of `in`. Each replaces output.csv in the working folder.
/// A query that fails throws, so that no script takes the old file for its answer.
void run_console(Service& service, std::istream& in, std::ostream& out);

}  // namespace graphcode::gcsim
