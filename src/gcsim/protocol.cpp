#include "gcsim/protocol.hpp"

#include <algorithm>
#include <array>
#include <cstdio>

#include "core/printable.hpp"
#include "import/ascii.hpp"

namespace graphcode::gcsim {
namespace {

constexpr std::string_view query_prefix = "Query by Example: ";

/// JSON must be UTF-8, so other bytes are spelled as printable() spells them.
std::string json_string(std::string_view text) {
  constexpr std::string_view hex_digits = "0123456789abcdef";
  const auto is_control = [](unsigned char c) { return c < 0x20; };
  std::string json = "\"";
  while (!text.empty()) {
    const auto run =
        static_cast<std::size_t>(std::find_if(text.begin(), text.end(), is_control) - text.begin());
    for (const char c : printable(text.substr(0, run))) {
      if (c == '"' || c == '\\') json += '\\';
      json += c;
    }
    if (run == text.size()) break;
    const auto control = static_cast<unsigned char>(text[run]);
    json += {'\\', 'u', '0', '0', hex_digits[control / 16], hex_digits[control % 16]};
    text.remove_prefix(run + 1);
  }
  return json + '"';
}

}  // namespace

Request parse_request(std::string_view line) {
  if (line.size() > max_request_bytes) return {Request::Kind::too_long, {}};
  // telnet may end a line with CR and NUL.
  if (!line.empty() && line.back() == '\0') line.remove_suffix(1);
  line = text::trimmed(text::without_bom(line));
  if (line == "quit") return {Request::Kind::quit, {}};
  if (line.substr(0, query_prefix.size()) != query_prefix) return {};
  return {Request::Kind::query, std::string(line.substr(query_prefix.size()))};
}

std::optional<Request> RequestBuffer::take_line() {
  const std::size_t end = pending_.find('\n');
  if (end == std::string::npos) {
    if (pending_.size() > max_request_bytes) return take_rest();
    return std::nullopt;
  }
  Request request = parse_request(std::string_view(pending_).substr(0, end));
  pending_.erase(0, end + 1);
  return request;
}

Request RequestBuffer::take_rest() {
  Request request = parse_request(pending_);
  pending_.clear();
  return request;
}

std::string hit_as_json(std::string_view name, const Metrics& metrics) {
  std::array<char, 160> numbers{};
  std::snprintf(numbers.data(), numbers.size(),
                R"(,"inferencing":%.9g,"recommendation":%.9g,"similarity":%.9g})", metrics.m_rt,
                metrics.m_fr, metrics.m_f);
  return "{\"gc_filename\":" + json_string(name) + numbers.data();
}

std::string hit_as_csv(ItemIndex index, const Metrics& metrics) {
  const double key = 1e5 * metrics.m_f + 100 * metrics.m_fr + metrics.m_rt;
  std::array<char, 80> line{};
  std::snprintf(line.data(), line.size(), "%u,%.5f,%.5f,%.5f,%.5f\n", index, metrics.m_f,
                metrics.m_fr, metrics.m_rt, key);
  return line.data();
}

}  // namespace graphcode::gcsim
