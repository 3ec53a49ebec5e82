// The requests and replies of gcsim's console and TCP service. No socket is involved here.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "graphcode/ranking.hpp"

namespace graphcode::gcsim {

/// Room for the longest path that Linux allows, and the words before it.
constexpr std::size_t max_request_bytes = 8192;

constexpr std::string_view prompt = "Enter Query: ";
constexpr std::string_view invalid_query = "Query invalid";

struct Request {
  enum class Kind : std::uint8_t { query, quit, invalid, too_long };
  Kind kind = Kind::invalid;
  std::string item;
};

Request parse_request(std::string_view line);

/// Cuts a stream into requests, in whatever pieces it arrives.
class RequestBuffer {
 public:
  void append(std::string_view bytes) { pending_ += bytes; }
  bool empty() const { return pending_.empty(); }
  /// The next request that has ended in LF or has grown too long.
  std::optional<Request> take_line();
  /// What is left, as a request that silence or the end of the stream has ended.
  Request take_rest();

 private:
  std::string pending_;
};

/// An element of a reply's array is this, the item's name as a JSON string, and json_hit_end().
constexpr std::string_view json_hit_start = R"({"gc_filename":)";
std::string json_hit_end(const Metrics& metrics);

/// A line of output.csv is the item's index and this.
std::string csv_hit_end(const Metrics& metrics);

}  // namespace graphcode::gcsim
