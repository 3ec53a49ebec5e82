// The arguments with which search, knn and verify pick variants and set them up.
#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"
#include "search/choice.hpp"

namespace graphcode::cli {

/// A count from 1, or `all`, which gives top_all. Throws UsageError.
std::size_t parse_top(const std::string& text);

/// `--set` and `--threads`.
class SettingsArguments {
 public:
  void declare(Arguments& arguments);
  /// With the memory that is free just now. Throws UsageError.
  search::Settings settings() const;

 private:
  std::vector<std::string> assignments_;
  std::string threads_ = "all";
};

/// `--variant`, `--set` and `--threads`, for a command that needs one variant.
class VariantArguments {
 public:
  void declare(Arguments& arguments);
  /// The variants that the arguments leave to choose from. Throws UsageError, so ask before
  /// loading.
  std::vector<const VariantInfo*> candidates(const Registry& registry) const;
  /// Prepares the fastest candidate that can run. If there was a choice, a terminal is told.
  search::Chosen prepare(const Registry& registry, CollectionView items, Job job) const;

 private:
  std::string variant_ = "auto";
  SettingsArguments settings_;
};

}  // namespace graphcode::cli
