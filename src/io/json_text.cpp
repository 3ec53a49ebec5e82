#include "io/json_text.hpp"

#include <rapidjson/encodings.h>
#include <rapidjson/memorystream.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/printable.hpp"

namespace graphcode {
namespace {

std::string as_utf8(std::string_view text) {
  std::string valid;
  while (!text.empty()) {
    rapidjson::MemoryStream stream(text.data(), text.size());
    unsigned point = 0;
    const bool is_valid = rapidjson::UTF8<>::Decode(stream, &point);
    const std::string_view piece = text.substr(0, is_valid ? stream.Tell() : 1);
    valid += is_valid ? std::string(piece) : printable(piece);
    text.remove_prefix(piece.size());
  }
  return valid;
}

}  // namespace

std::string json_text(std::string_view text) {
  // Nearly all names need no escape, and a full ranking has a million of them.
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  if (std::all_of(text.begin(), text.end(), is_plain))
    return std::string(1, '"').append(text).append(1, '"');
  const std::string valid = as_utf8(text);
  const bool has_control = printable(valid) != valid;
  return nlohmann::json(valid).dump(-1, ' ', /*ensure_ascii=*/has_control);
}

}  // namespace graphcode
