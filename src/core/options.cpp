#include "graphcode/variant.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "core/quantities.hpp"
#include "graphcode/errors.hpp"

namespace graphcode {

std::string OptionSpec::normalise(const std::string& value) const {
  if (kind == Kind::text || kind == Kind::variant) return value;
  if (std::find(words.begin(), words.end(), value) != words.end()) return value;
  if (kind == Kind::word) {
    throw InputError(
        fmt::format("'{}' must be {}, not '{}'", name, fmt::join(words, " or "), value));
  }
  if (kind == Kind::bytes) return std::to_string(parse_bytes(value));
  const std::uint64_t number = parse_count(value);
  if (number < least || number > most || number % step != 0) {
    const std::string multiple = step > 1 ? fmt::format("a multiple of {} ", step) : "";
    throw InputError(
        fmt::format("'{}' must be {}from {} to {}, not {}", name, multiple, least, most, value));
  }
  return std::to_string(number);
}

OptionSpec count_option(std::string name, std::string help, std::string fallback,
                        std::uint64_t least, std::uint64_t most, std::uint64_t step) {
  return {std::move(name),
          std::move(help),
          OptionSpec::Kind::count,
          std::move(fallback),
          {},
          least,
          most,
          step};
}

OptionSpec word_option(std::string name, std::string help, std::string fallback,
                       std::vector<std::string> words) {
  return {std::move(name), std::move(help), OptionSpec::Kind::word, std::move(fallback),
          std::move(words)};
}

std::uint64_t Options::count(const std::string& name) const { return parse_count(text(name)); }

std::uint64_t Options::bytes(const std::string& name) const { return parse_bytes(text(name)); }

Options Options::with_defaults(const std::vector<OptionSpec>& specs) const {
  Options filled = *this;
  for (const OptionSpec& spec : specs) {
    if (!spec.fallback.empty()) filled.values.emplace(spec.name, spec.fallback);
  }
  return filled;
}

}  // namespace graphcode
