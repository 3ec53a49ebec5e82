#include "gcsim/protocol.hpp"

#include <fmt/format.h>

#include "core/ascii.hpp"

namespace graphcode::gcsim {
namespace {

constexpr std::string_view query_prefix = "Query by Example: ";

}  // namespace

Request parse_request(std::string_view line) {
  if (line.size() > max_request_bytes) return {Request::Kind::too_long, {}};
  // telnet may end a line with CR and NUL.
  if (!line.empty() && line.back() == '\0') line.remove_suffix(1);
  line = text::trimmed(text::without_bom(line));
  if (line == "quit") return {Request::Kind::quit, {}};
  // An empty name has lost the space before it, and is still a query that GMAF waits on.
  if (line == text::trimmed(query_prefix)) return {Request::Kind::query, {}};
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

std::string json_hit_end(const Metrics& metrics) {
  return fmt::format(R"(,"inferencing":{:.9g},"recommendation":{:.9g},"similarity":{:.9g}}})",
                     metrics.m_rt, metrics.m_fr, metrics.m_f);
}

std::string csv_hit_end(const Metrics& metrics) {
  const double key = 1e5 * metrics.m_f + 100 * metrics.m_fr + metrics.m_rt;
  return fmt::format(",{:.5f},{:.5f},{:.5f},{:.5f}\n", metrics.m_f, metrics.m_fr, metrics.m_rt,
                     key);
}

}  // namespace graphcode::gcsim
