#include "import/item_names.hpp"

#include "core/ascii.hpp"
#include "core/printable.hpp"

namespace graphcode::text {
namespace {

/// A file name has 255 bytes, and the rest is room for the endings.
constexpr std::size_t longest_stem = 200;

bool continues_character(char c) { return (static_cast<unsigned char>(c) & 0xC0U) == 0x80; }

std::string safe_stem(std::string_view id) {
  std::size_t size = std::min(id.size(), longest_stem);
  while (size > 1 && size < id.size() && continues_character(id[size])) --size;
  std::string stem(id.substr(0, size));
  const auto keep_only = [&stem](bool accents) {
    for (char& c : stem) {
      const bool plain = is_letter_or_digit(c) || c == '-' || c == '.';
      const bool accent = accents && static_cast<unsigned char>(c) >= 0x80;
      if (!plain && !accent) c = '_';
    }
  };
  keep_only(true);
  if (printable(stem) != stem) keep_only(false);
  // A leading dot would hide the file, and a leading dash would read as a flag.
  if (stem[0] == '.' || stem[0] == '-') stem[0] = '_';
  return stem;
}

}  // namespace

std::optional<std::string> ItemNames::claim(std::string_view id) {
  const std::size_t known_ids = ids_.size();
  if (ids_.intern(id) < known_ids) return std::nullopt;
  const std::string stem = safe_stem(id);
  const TermId number = stems_.intern(lowered(stem));
  uses_.resize(stems_.size());
  const std::size_t use = ++uses_[number];
  // No stem holds '~', so a numbered name is no other id's.
  return stem + (use == 1 ? "" : "~" + std::to_string(use)) + ".gc";
}

}  // namespace graphcode::text
