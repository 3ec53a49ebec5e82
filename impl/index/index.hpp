// A collection's whole index, built or taken from the file that the `index` option names.
#pragma once

#include <vector>

#include "impl/index/builder.hpp"
#include "impl/index/groups.hpp"

namespace graphcode {
namespace index {

/// What an index holds besides the tiles' terms.
struct Parts {
  bool edges = true;
  bool groups = false;
};

struct Index {
  Parts parts;
  std::vector<BuiltTile> tiles;
  GroupIndex groups;
  bool mapped = false;  ///< Whether the tiles lie in a file.
};

/// The `index` option: the path of a saved index.
OptionSpec index_option();

/// An index with at least the `wanted` parts, by the options `tile` and `index`. A file that holds
/// one is mapped; otherwise the index is built, and saved there. A shard of a collection neither
/// reads nor writes the file, since shards would overwrite each other's. Throws InputError if the
/// file cannot be read or written, or is something else than an index.
Index open_or_build(CollectionView items, const Options& options, Parts wanted = {});

}  // namespace index
}  // namespace graphcode
