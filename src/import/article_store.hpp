#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "import/graph_builder.hpp"
#include "io/file.hpp"

namespace graphcode::text {

/// Articles that wait until all are read, since only then is it known which words are common.
/// They wait in a nameless file under $TMPDIR, so memory does not grow with the input.
class ArticleStore {
 public:
  ArticleStore();

  void append(const Article& article);
  /// Call between the last append() and the first read().
  void flush();
  /// Safe from several threads.
  Article read(std::size_t index) const;

 private:
  std::string folder_;
  Descriptor file_;
  std::string unwritten_;
  std::vector<std::uint64_t> offsets_{0};
};

}  // namespace graphcode::text
