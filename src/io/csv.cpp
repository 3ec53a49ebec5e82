#include "io/csv.hpp"

namespace graphcode {
namespace {

bool starts_formula(std::string_view text) {
  const std::size_t first = text.find_first_not_of(' ');
  return first != std::string_view::npos &&
         std::string_view("=+-@\t\r\n").find(text[first]) != std::string_view::npos;
}

}  // namespace

std::string csv_field(std::string_view text) {
  std::string field = starts_formula(text) ? "'" : "";
  for (const char byte : text) field.append(byte == '"' ? 2 : 1, byte);
  // Spreadsheets in many locales split at semicolons and tabs too.
  return text.find_first_of(",\"\r\n;\t") == std::string_view::npos ? field : '"' + field + '"';
}

}  // namespace graphcode
