// The saved index. docs/cpu-index.md specifies its format.
#pragma once

#include <optional>
#include <string>

#include "impl/index/index.hpp"
#include "io/atomic_file.hpp"

namespace graphcode::index {

/// Maps the file. Empty if there is none, or if it is damaged, of another version, or made for
/// other items or another size of tile. Throws InputError for a file that is no index at all.
std::optional<Index> read_index(const std::string& path, const Collection& collection,
                                std::uint32_t tile_items);

void write_index(AtomicFile& file, const Index& index, const Collection& collection,
                 std::uint32_t tile_items);

}  // namespace graphcode::index
