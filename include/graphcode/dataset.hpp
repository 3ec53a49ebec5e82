// The one way in: any path that a user may give as a dataset.
#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "graphcode/collection.hpp"
#include "graphcode/progress.hpp"

namespace graphcode {

/// Where the items came from. A .gcpack remembers it, so generated data never passes for real.
struct Origin {
  bool generated = false;
  std::string description;  ///< Such as `wapo, seed 1`, or the folder's name.
};

struct Dataset {
  Collection collection;
  Origin origin;
  std::vector<std::string> skipped;  ///< One `file: cause` for each file left out.
  std::size_t first = 0;             ///< Of a part: its first item's index in the whole.
  std::size_t total = 0;             ///< The items of all parts together.
};

struct LoadOptions {
  bool skip_invalid = false;
  std::size_t limit = std::numeric_limits<std::size_t>::max();  ///< Load only the first so many.
  ProgressCallback progress;
  /// Of the n items within `limit`, load [n * part / parts, n * (part + 1) / parts).
  std::size_t part = 0;
  std::size_t parts = 1;
};

/// Loads a folder of .gc files, an archive of them, or a .gcpack. Throws InputError.
Dataset load_dataset(const std::string& path, const LoadOptions& options = {});

/// Writes a .gcpack if `path` ends so, replacing any old one, and else a new folder of .gc files.
/// The output appears whole or not at all. Throws InputError.
void save_dataset(const Dataset& dataset, const std::string& path,
                  const ProgressCallback& progress = {});

/// Throws what save_dataset() would for this path, so that a long job can fail before it starts.
void check_dataset_target(const std::string& path);

/// 16 hex digits that stand for the items' names, terms and matrices, in order, on any machine.
std::string content_hash(CollectionView items);

/// The share of the content hash of items that start at index `first` of the whole. The shares
/// of all parts add up, modulo 2^64, to the number that format_hash() spells.
std::uint64_t content_hash_share(CollectionView items, std::size_t first);
std::string format_hash(std::uint64_t hash);

}  // namespace graphcode
