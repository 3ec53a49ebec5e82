#pragma once

#include <string>
#include <string_view>

namespace graphcode {

/// A JSON string, with its quotes, that is one line and safe to show on a terminal. A parser gets
/// the text back, except that JSON cannot hold a byte that is not UTF-8, which is spelled `\xe9`.
std::string json_text(std::string_view text);

}  // namespace graphcode
