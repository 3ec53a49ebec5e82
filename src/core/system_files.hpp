// The small text files of /proc and /sys. One that is missing reads as empty.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace graphcode {

/// The first line, without the blanks, quotes and NULs around it.
std::string read_line(const std::string& path);

/// The rest of the first line that starts with `key` and one of `:`, `=` or a blank.
std::string read_field(const std::string& path, const std::string& key);

/// The number that `text` starts with.
std::optional<double> leading_number(const std::string& text);

/// The paths that match a shell pattern, in order.
std::vector<std::string> matching_paths(const std::string& pattern);

}  // namespace graphcode
