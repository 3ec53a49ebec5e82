#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>

#include "graphcode/variant.hpp"
#include "impl/cpu/index_file.hpp"
#include "impl/cpu/inverted_index.hpp"
#include "io/mapped_file.hpp"

namespace graphcode::cpu {

/// The `index` option: the path of a saved index.
OptionSpec index_option();

/// The index that all of a variant's threads search.
class IndexLayout {
 public:
  /// Holds all that the expected job needs. A file that has that is mapped; otherwise the index is
  /// built, and saved there. A shard of a collection neither reads nor writes the file, since
  /// shards would overwrite each other's. Throws InputError if the file cannot be read or written,
  /// or is something else than an index.
  IndexLayout(CollectionView items, const Options& options);

  const CollectionView& items() const { return items_; }
  const Tiling& tiling() const { return tiling_; }
  const InvertedTerms& terms() const { return parts_.terms; }
  const InvertedGroups& groups() const { return parts_.groups; }
  /// Null unless they have been built.
  const InvertedEdges* edges() const { return edges_.load(std::memory_order_acquire); }
  /// Builds them if need be.
  void require_edges();
  /// Builds them, unless the last call was for the same impacts.
  std::shared_ptr<const WeightedTerms> weighted_terms(
      const std::shared_ptr<const Impacts>& impacts);

  bool is_mapped() const { return file_.has_file(); }
  /// Throws InputError if the index is mapped from a file that has been overwritten since.
  void check_file() const { file_.check(); }
  std::uint64_t bytes() const;

 private:
  CollectionView items_;
  Tiling tiling_;
  IndexParts parts_;
  MappingWatch file_;
  mutable std::mutex building_;
  std::shared_ptr<const WeightedTerms> weighted_;
  std::atomic<const InvertedEdges*> edges_{nullptr};
};

}  // namespace graphcode::cpu
