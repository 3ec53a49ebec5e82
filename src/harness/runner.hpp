// Config → plan → verify → time → record, for any front end.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "graphcode/dataset.hpp"
#include "harness/measure/supervisor.hpp"
#include "harness/results/run_folder.hpp"

namespace graphcode::harness {

using DatasetLoader = std::function<Dataset(const DatasetSpec&)>;

/// Generates the dataset, or reads it from its path.
Dataset load_from_spec(const DatasetSpec& spec, const ProgressCallback& progress = {});

struct RunnerSettings {
  DatasetLoader load = [](const DatasetSpec& spec) { return load_from_spec(spec); };
  Clock clock = wall_clock();
  Instruments instruments = machine_instruments();
  /// Measure in this process and not in children. A process that has used CUDA, OpenMP, TBB or
  /// MPI must.
  bool in_process = false;
  /// Whether any config to come has a GPU variant, so that one probe of the machine serves all.
  bool expects_gpu = false;
  std::string machine_name;  ///< Empty for one made from the hardware's.
  Peers* peers = nullptr;    ///< Null if this process holds all items.
};

struct RunRequest {
  std::string folder;  ///< Empty for results/<machine>/<date>-<config>.
  bool resumes = false;
  ProgressCallback progress;
  std::function<void(const Record&, double wall_seconds)> on_point;
};

struct RunOutcome {
  RunResults results;
  Ending ending;
};

bool uses_gpu(const Config& config);

/// Runs configs in turn. It loads a dataset once for consecutive configs that share it.
class Runner {
 public:
  /// The configs must have been parsed with this registry.
  Runner(const Registry& registry, RunnerSettings settings)
      : registry_(registry), settings_(std::move(settings)) {}

  /// Bad input throws InputError before any folder is made.
  RunOutcome run(const Config& config, const RunRequest& request);

  /// A table of the points and the memory that each needs.
  std::string dry_run(const Config& config);

 private:
  void load(const DatasetSpec& spec);
  Json machine(bool measures_gpu);
  Json describe_run(const Config& config, const Plan& plan);
  Ending measure(const Config& config, const Plan& plan, const RunRequest& request,
                 RunWriter& writer);

  const Registry& registry_;
  RunnerSettings settings_;
  std::string dataset_key_;
  Dataset dataset_;
  double load_seconds_ = 0;
  Json dataset_facts_;
  Json machine_facts_;
  bool has_measured_gpu_ = false;
};

}  // namespace graphcode::harness
