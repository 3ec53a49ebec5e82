#pragma once

#include <cstdint>
#include <string_view>

namespace graphcode {

/// What a cell needs to know of a JSON number.
struct JsonNumber {
  static constexpr std::uint32_t cap = 1000000;

  bool is_negative = false;
  bool is_whole = true;
  std::uint32_t magnitude = 0;  ///< Of a whole number, and at most `cap`.
};

/// Reads a well-formed JSON number exactly. A double would round `1e-400` to a whole number, and
/// RapidJSON 1.1's conversion to one crashes on exponents near -2^31.
JsonNumber read_json_number(std::string_view text);

}  // namespace graphcode
