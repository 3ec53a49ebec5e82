// graphcode run: for each config, load, verify, time, record, print a table and draw.
#include <algorithm>
#include <cctype>
#include <iostream>
#include <set>

#include "cli/command.hpp"
#include "cli/plotting.hpp"
#include "cli/progress_line.hpp"
#include "cluster/launch.hpp"
#include "cluster/measuring.hpp"
#include "core/printable.hpp"
#include "core/quantities.hpp"
#include "harness/config/files.hpp"
#include "harness/results/tables.hpp"
#include "harness/runner.hpp"

namespace graphcode::cli {
namespace {

using harness::Config;
using harness::Ending;
using harness::Record;
using harness::Status;

constexpr int exit_failed_point = 1;
constexpr int exit_interrupted = 130;

void warn(const std::string& message) { std::cerr << "graphcode: " << printable(message) << '\n'; }

bool is_failure(const Record& record) {
  return record.status == Status::wrong || record.status == Status::error;
}

Dataset load_with_progress(const harness::DatasetSpec& spec, cluster::Cluster* ranks) {
  Dataset dataset = [&] {
    ProgressLine progress(spec.generated ? "generating" : "loading");
    if (ranks != nullptr) return ranks->load(spec, progress.callback());
    return harness::load_from_spec(spec, progress.callback());
  }();
  if (!dataset.skipped.empty()) {
    warn("invalid files left out: " + format_count(dataset.skipped.size()) + ", such as " +
         dataset.skipped.front());
  }
  return dataset;
}

void print_point(const Record& record, double wall_seconds) {
  std::cerr << record.point.label() << ": "
            << (record.is_ok()
                    ? format_seconds(record.median_seconds()) + " a query, samples " +
                          std::to_string(record.timing.samples.size())
                    : harness::status_name(record.status) + ", " + printable(record.reason))
            << " (took " << format_seconds(wall_seconds) << ")\n";
}

void draw(const std::string& folder) {
  const std::string advice = "the results are complete; draw them later with graphcode plot";
  try {
    if (draw_figures({folder}) != 0) warn("no figures were drawn, but " + advice);
  } catch (const InputError& error) {
    warn(error.what());
    warn(advice);
  }
}

class Run final : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.describe(
        "Verify and time the variants of each config, record the results and draw them.",
        "graphcode run demo --set 'sizes=[1k, 10k]' --out results/try");
    arguments.texts("CONFIG", arguments_,
                    "A YAML file, a folder of them, or a bundled config's name",
                    Arguments::Need::required);
    arguments.texts("--set", settings_,
                    "KEY=VALUE in place of the config's, as in dataset.items=1e5");
    arguments.text("--out", out_,
                   "A new folder for the results; with several configs, their parent");
    arguments.text("--resume", resume_, "Run only the points that this folder lacks");
    arguments.text("--machine", machine_, "This machine's name in the results, such as rtx-3060");
    arguments.flag("--dry-run", dry_run_, "List the points and their memory, and run nothing");
    arguments.flag("--no-plots", no_plots_, "Draw no figures");
    arguments.flag("--skip-invalid", skip_invalid_, "Leave out .gc files that cannot be read");
    arguments.flag("--in-process", in_process_,
                   "Measure in this process, for a profiler; a crash or a hang then ends the run");
    arguments.flag("-v,--verbose", verbose_, "Print a line for each finished point");
  }

  int run(const Registry& variants) override {
    return cluster::lead_or_serve(
        variants, [this](const Registry& usable, auto* ranks) { return lead(usable, ranks); });
  }

 private:
  int lead(const Registry& variants, cluster::Cluster* ranks) {
    check_flags();
    const std::vector<Config> configs = read_configs(variants);
    harness::RunnerSettings settings;
    settings.load = [ranks](const auto& spec) { return load_with_progress(spec, ranks); };
    settings.in_process = in_process_;
    settings.expects_gpu = std::any_of(configs.begin(), configs.end(), harness::uses_gpu);
    settings.machine_name = machine_;
    if (ranks != nullptr) cluster::measure_on_all_ranks(*ranks, settings);
    harness::Runner runner(variants, settings);
    if (dry_run_) {
      for (const Config& config : configs)
        std::cout << (&config == configs.data() ? "" : "\n") << runner.dry_run(config);
      return 0;
    }
    check_folders(configs);
    int status = 0;
    for (const Config& config : configs) {
      if (&config != configs.data()) std::cout << '\n';
      const harness::RunOutcome outcome = measure(runner, config);
      status = std::max(status, report(outcome));
      if (outcome.ending != Ending::complete) break;
    }
    return status;
  }

  void check_flags() const {
    if (!resume_.empty() && (dry_run_ || (!out_.empty() && out_ != resume_)))
      throw UsageError("--resume names the folder to go on in; leave out --out and --dry-run");
    const auto is_plain = [](unsigned char letter) {
      return std::isalnum(letter) != 0 || letter == '-' || letter == '_' || letter == '.';
    };
    if (!std::all_of(machine_.begin(), machine_.end(), is_plain) || machine_.rfind('.', 0) == 0)
      throw UsageError("--machine names a folder, so it takes letters, digits, '-', '_' and '.'");
  }

  std::vector<Config> read_configs(const Registry& variants) {
    if (skip_invalid_) settings_.emplace_back("skip_invalid=true");
    std::vector<Config> configs;
    for (const std::string& argument : arguments_) {
      for (const harness::ConfigFile& file : harness::find_configs(argument)) {
        configs.push_back(harness::load_config(file.path, variants, settings_));
        has_folder_each_ = file.is_from_folder || configs.size() > 1;
      }
    }
    return configs;
  }

  harness::RunRequest request_for(const Config& config) const {
    harness::RunRequest request;
    request.folder = resume_.empty() ? out_ : resume_;
    if (has_folder_each_ && !request.folder.empty()) request.folder += "/" + config.name;
    request.resumes = !resume_.empty() && (!has_folder_each_ || harness::holds_run(request.folder));
    return request;
  }

  void check_folders(const std::vector<Config>& configs) const {
    std::set<std::string> folders;
    bool resumes = false;
    for (const Config& config : configs) {
      const harness::RunRequest request = request_for(config);
      if (request.folder.empty()) continue;
      if (!folders.insert(request.folder).second)
        throw file_error(request.folder, "two configs of one name would share this folder");
      if (request.resumes) {
        harness::read_run(request.folder);
      } else {
        harness::require_unused(request.folder);
      }
      resumes = resumes || request.resumes;
    }
    if (!resume_.empty() && !resumes)
      throw file_error(resume_, "has no folder with a run of one of these configs");
  }

  harness::RunOutcome measure(harness::Runner& runner, const Config& config) const {
    harness::RunRequest request = request_for(config);
    std::optional<ProgressLine> progress;  // Made late, so that loading is not in its estimate.
    if (verbose_) {
      request.on_point = print_point;
    } else {
      request.progress = [&](std::uint64_t done, std::uint64_t total) {
        if (!progress) progress.emplace("measuring " + printable(config.name));
        progress->update(done, total);
      };
    }
    return runner.run(config, request);
  }

  int report(const harness::RunOutcome& outcome) const {
    const harness::RunResults& results = outcome.results;
    std::cout << harness::results_table(results) << "Results: " << printable(results.folder) << '\n'
              << std::flush;
    int status = 0;
    for (const Record& record : results.records) {
      if (!is_failure(record)) continue;
      warn(record.point.label() + ": " + harness::status_name(record.status) + ": " +
           record.reason);
      status = exit_failed_point;
    }
    if (outcome.ending != Ending::complete) {
      const bool has_parent = has_folder_each_ && !(out_ + resume_).empty();
      warn("stopped with " + format_count(results.records.size()) + " of " +
           format_count(results.run["points"].count()) + " points done; go on with --resume " +
           (has_parent ? (resume_.empty() ? out_ : resume_) : results.folder));
      return outcome.ending == Ending::interrupted ? exit_interrupted : exit_failed_point;
    }
    const auto& records = results.records;
    if (!no_plots_ && std::any_of(records.begin(), records.end(), std::mem_fn(&Record::is_ok)))
      draw(results.folder);
    return status;
  }

  std::vector<std::string> arguments_;
  std::vector<std::string> settings_;
  std::string out_;
  std::string resume_;
  std::string machine_;
  bool dry_run_ = false;
  bool no_plots_ = false;
  bool skip_invalid_ = false;
  bool in_process_ = false;
  bool verbose_ = false;
  bool has_folder_each_ = false;
};

}  // namespace

std::unique_ptr<Command> run_command() { return std::make_unique<Run>(); }

}  // namespace graphcode::cli
