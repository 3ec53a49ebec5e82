// Writes long tables of text, such as a full ranking, as fast as a file or socket takes them.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "io/collection_storage.hpp"

namespace graphcode {

/// Other threads format the next chunks of rows while the caller's thread writes one.
class RowWriter {
 public:
  /// Appends the rows [first, last). It is called from several threads at once.
  using Format = std::function<void(std::size_t first, std::size_t last, std::string& text)>;
  /// Takes the chunks in order, and returns whether to go on.
  using Write = std::function<bool(std::string_view text)>;

  /// Several hundred kB of typical rows: worth a thread's start, and still within its cache.
  static constexpr std::size_t typical_chunk_rows = 8192;

  explicit RowWriter(Write write) : write_(std::move(write)) {}

  /// False if writing was stopped.
  bool write(std::size_t rows, const Format& format, std::size_t chunk_rows = typical_chunk_rows);

 private:
  Write write_;
  std::vector<std::string> texts_;  ///< Kept between calls, to spare the page faults.
};

/// A copy of the strings as `escape` spells them, for names that are written many times.
StringStorage escape_all(const StringTable& strings, std::string (*escape)(std::string_view));

}  // namespace graphcode
