#include "io/csv.hpp"

#include <algorithm>

namespace graphcode {
namespace {

bool starts_formula(std::string_view text) {
  const std::size_t first = text.find_first_not_of(' ');
  return first != std::string_view::npos &&
         std::string_view("=+-@\t\r\n").find(text[first]) != std::string_view::npos;
}

/// Spreadsheets in many locales split at semicolons and tabs too.
bool needs_quotes(char c) {
  return c == ',' || c == '"' || c == '\r' || c == '\n' || c == ';' || c == '\t';
}

}  // namespace

std::string csv_field(std::string_view text) {
  std::string field = starts_formula(text) ? "'" : "";
  if (std::none_of(text.begin(), text.end(), needs_quotes)) return field.append(text);
  for (const char byte : text) field.append(byte == '"' ? 2 : 1, byte);
  return '"' + field + '"';
}

}  // namespace graphcode
