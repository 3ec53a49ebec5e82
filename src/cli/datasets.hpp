// Loading and saving a dataset as every command does: with progress, and with warnings.
#pragma once

#include <string>

#include "cli/command.hpp"
#include "graphcode/dataset.hpp"

namespace graphcode::cluster {
class Cluster;
}

namespace graphcode::cli {

/// The positional DATASET and its `--skip-invalid`.
class DatasetArgument {
 public:
  void declare(Arguments& arguments);
  const std::string& path() const { return path_; }
  /// Warns on standard error of the files that were left out. With `ranks`, it is
  /// Cluster::load().
  Dataset load(cluster::Cluster* ranks = nullptr) const;

 private:
  std::string path_;
  bool skip_invalid_ = false;
};

/// Says on standard error what it wrote.
void save_with_progress(const Dataset& dataset, const std::string& path);

}  // namespace graphcode::cli
