#include "io/gc_parser.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <tuple>

#include "io/file.hpp"
#include "io/gc_file.hpp"
#include "io/gc_json.hpp"

namespace graphcode {

std::string file_too_large() {
  return "larger than the limit of " + std::to_string(max_gc_file_bytes >> 20U) + " MiB a file";
}

void GcParser::parse(std::string_view bytes) {
  if (bytes.size() > max_gc_file_bytes) throw InputError(file_too_large());
  read_gc_json(bytes, document_);
  terms_.clear();
  for (std::size_t i = 0; i < document_.words.size(); ++i) terms_.push_back(document_.words[i]);
  merge_cells();
}

void GcParser::merge_cells() {
  std::vector<Edge>& cells = document_.cells;
  node_types_.assign(terms_.size(), 0);
  std::size_t kept = 0;
  for (const Edge cell : cells) {
    const auto from = static_cast<std::uint16_t>(document_.word_of_row[cell.from]);
    const auto to = static_cast<std::uint16_t>(document_.word_of_row[cell.to]);
    if (from != to) cells[kept++] = {from, to, cell.type};
    if (cell.from == cell.to && node_types_[from] == 0) node_types_[from] = cell.type;
  }
  cells.resize(kept);
  if (terms_.size() == document_.word_of_row.size()) return;
  std::stable_sort(cells.begin(), cells.end(),
                   [](Edge a, Edge b) { return std::tie(a.from, a.to) < std::tie(b.from, b.to); });
  const auto same_cell = [](Edge a, Edge b) { return a.from == b.from && a.to == b.to; };
  cells.erase(std::unique(cells.begin(), cells.end(), same_cell), cells.end());
}

void GcParser::parse_file(int folder, const char* path) {
  // Without O_NONBLOCK, a named pipe in a folder would hold up the load for ever.
  const Descriptor file(openat(folder, path, O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  struct stat status {};
  if (!file || fstat(file.get(), &status) != 0) throw InputError(system_cause("cannot read"));
  if (!S_ISREG(status.st_mode)) throw InputError("not a regular file");
  const auto size = static_cast<std::size_t>(status.st_size);
  if (size > max_gc_file_bytes) throw InputError(file_too_large());
  if (size > file_.size()) file_.resize(size);
  std::size_t filled = 0;
  while (filled < size) {
    const ssize_t bytes = read(file.get(), &file_[filled], size - filled);
    if (bytes < 0) throw InputError(system_cause("cannot read"));
    if (bytes == 0) break;
    filled += static_cast<std::size_t>(bytes);
  }
  parse({file_.data(), filled});
}

}  // namespace graphcode
