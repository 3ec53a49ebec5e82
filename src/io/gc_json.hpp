#pragma once

#include <string_view>

#include "io/gc_parser.hpp"

namespace graphcode {

/// Fills an empty `document` with what the JSON holds, checked against the format and its limits.
void read_gc_json(std::string_view bytes, GcParser::Document& document);

}  // namespace graphcode
