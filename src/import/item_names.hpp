#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/interner.hpp"

namespace graphcode::text {

/// Turns ids into file names that are safe, and distinct even where letter case is ignored.
class ItemNames {
 public:
  /// Empty if this id has had its name already.
  std::optional<std::string> claim(std::string_view id);

 private:
  Interner ids_;
  Interner stems_;                 ///< In lower case.
  std::vector<std::size_t> uses_;  ///< Of each stem.
};

}  // namespace graphcode::text
