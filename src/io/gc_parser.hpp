#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "graphcode/collection.hpp"
#include "io/interner.hpp"

namespace graphcode {

/// Reads one .gc file after another into the same memory. Its errors are InputErrors that give
/// the place and the cause, and leave the file's name to the caller.
class GcParser {
 public:
  /// What a file says, before repeated terms are merged.
  struct Document {
    Interner words;
    std::vector<TermId> word_of_row;
    std::vector<Edge> cells;  ///< All that are not 0, in row-major order, the diagonal included.
    std::string generated;
  };

  void parse(std::string_view bytes);
  /// `path` is relative to the open `folder`.
  void parse_file(int folder, const char* path);

  // The last item, valid until the next is read.
  const std::vector<std::string_view>& terms() const { return terms_; }
  const std::vector<Cell>& node_types() const { return node_types_; }
  const std::vector<Edge>& edges() const { return document_.cells; }
  const std::string& generated() const { return document_.generated; }

 private:
  void merge_cells();

  std::string file_;
  Document document_;
  std::vector<std::string_view> terms_;
  std::vector<Cell> node_types_;
};

/// The cause that names max_gc_file_bytes.
std::string file_too_large();

}  // namespace graphcode
