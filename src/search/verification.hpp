#pragma once

#include <string>
#include <vector>

#include "graphcode/progress.hpp"
#include "search/settings.hpp"

namespace graphcode::search {

struct Verdict {
  enum class Status : std::uint8_t { ok, wrong, skipped, out_of_memory, error };
  Status status;
  std::string reason;
};

const char* name_of(Verdict::Status status);

/// Holds variants to the reference's rankings for some of a collection's own items.
class Verification {
 public:
  /// The queries are spread evenly from the smallest item to the largest.
  Verification(CollectionView items, std::size_t queries, std::vector<std::size_t> tops);

  std::size_t query_count() const { return queries_.size(); }
  /// For each top, checks the queries as one batch and the middle one alone.
  Verdict check(const Registry& registry, const VariantInfo& info, const Settings& settings,
                const ProgressCallback& progress = {}) const;

 private:
  std::string difference(Variant& variant, std::size_t first, std::size_t count, std::size_t top,
                         Rankings& rankings) const;

  CollectionView items_;
  std::vector<std::size_t> tops_;
  std::vector<std::string> names_;
  std::vector<Query> queries_;
  std::vector<std::vector<Hit>> expected_;
};

}  // namespace graphcode::search
