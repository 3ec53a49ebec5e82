#include "io/json_number.hpp"

#include <algorithm>

namespace graphcode {
namespace {

/// The number that the digits among `text` spell, or `cap` if that is less.
std::int64_t capped_digits(std::string_view text, std::int64_t cap) {
  std::int64_t value = 0;
  for (const char byte : text) {
    if (byte >= '0' && byte <= '9') value = std::min(cap, 10 * value + (byte - '0'));
  }
  return value;
}

}  // namespace

JsonNumber read_json_number(std::string_view text) {
  const std::string_view mantissa = text.substr(0, text.find_first_of("eE"));
  const std::size_t last_digit = mantissa.find_last_not_of("-0.");
  if (last_digit == std::string_view::npos) return {};

  // The power of ten of the last digit that is not 0.
  const std::string_view exponent = text.substr(mantissa.size());
  const std::size_t point = std::min(mantissa.find('.'), mantissa.size());
  std::int64_t power = capped_digits(exponent, std::int64_t{1} << 40U);
  if (exponent.find('-') != std::string_view::npos) power = -power;
  power += static_cast<std::int64_t>(point) - static_cast<std::int64_t>(last_digit) -
           (last_digit < point ? 1 : 0);

  std::int64_t magnitude = capped_digits(mantissa.substr(0, last_digit + 1), JsonNumber::cap);
  for (std::int64_t i = 0; i < power && magnitude < JsonNumber::cap; ++i) magnitude *= 10;
  return {text.front() == '-', power >= 0,
          static_cast<std::uint32_t>(std::min<std::int64_t>(magnitude, JsonNumber::cap))};
}

}  // namespace graphcode
