#pragma once

#include <string>
#include <string_view>

namespace graphcode::text {

/// The text of an HTML fragment, as far as finding its words needs: tags, comments, scripts and
/// styles go, a paragraph or other block ends in a blank line, and an entity becomes its character
/// or the nearest in ASCII.
std::string strip_markup(std::string_view html);

}  // namespace graphcode::text
