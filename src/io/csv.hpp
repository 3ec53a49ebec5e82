#pragma once

#include <string>
#include <string_view>

namespace graphcode {

/// One CSV field, quoted where needed. Text that a spreadsheet would run as a formula gets a
/// leading apostrophe, so format numbers without this.
std::string csv_field(std::string_view text);

}  // namespace graphcode
