#pragma once

#include <iosfwd>

#include "gcsim/searcher.hpp"

namespace graphcode::gcsim {

/// Answers queries until `quit` or the end of `in`. Each replaces output.csv in the working folder.
void run_console(Searcher& searcher, std::istream& in, std::ostream& out);

}  // namespace graphcode::gcsim
