#include "cli/datasets.hpp"

#include <algorithm>
#include <iostream>

#include "cli/progress_line.hpp"
#include "cluster/cluster.hpp"
#include "core/printable.hpp"
#include "core/quantities.hpp"
#include "io/file.hpp"

namespace graphcode::cli {
namespace {

constexpr std::size_t warnings_listed = 10;

void warn_of_skipped(const std::vector<std::string>& skipped) {
  for (std::size_t i = 0; i < std::min(skipped.size(), warnings_listed); ++i) {
    std::cerr << "graphcode: warning: skipped " << skipped[i] << '\n';
  }
  if (skipped.size() > warnings_listed) {
    std::cerr << "graphcode: warning: skipped " << format_count(skipped.size() - warnings_listed)
              << " more files\n";
  }
}

bool is_in_name_order(const StringTable& names) {
  for (std::size_t i = 1; i < names.size(); ++i) {
    if (names[i] < names[i - 1]) return false;
  }
  return true;
}

}  // namespace

void DatasetArgument::declare(Arguments& arguments) {
  arguments.text("dataset", path_, "A folder of .gc files, a .zip or .tar.gz of them, or a .gcpack",
                 Arguments::Need::required);
  arguments.flag("--skip-invalid", skip_invalid_, "Leave out bad .gc files, with a warning");
}

Dataset DatasetArgument::load(cluster::Cluster* ranks) const {
  return load_with_progress(path_, skip_invalid_, ranks);
}

Dataset load_with_progress(const std::string& path, bool skip_invalid, cluster::Cluster* ranks) {
  Dataset dataset;
  {
    ProgressLine line("loading");
    LoadOptions options;
    options.skip_invalid = skip_invalid;
    options.progress = line.callback();
    dataset = ranks != nullptr ? ranks->load({{}, path, path, skip_invalid}, options.progress)
                               : load_dataset(path, options);
  }
  warn_of_skipped(dataset.skipped);
  return dataset;
}

void save_with_progress(const Dataset& dataset, const std::string& path) {
  save_dataset(dataset, path, ProgressLine("writing").callback());
  if (!has_extension(path, ".gcpack") && !is_in_name_order(dataset.collection.names())) {
    std::cerr << "graphcode: warning: a folder orders its items by name, so their indices change\n";
  }
  const std::size_t items = dataset.collection.size();
  std::cerr << "wrote " << format_count(items) << (items == 1 ? " item to " : " items to ")
            << printable(path) << '\n';
}

}  // namespace graphcode::cli
