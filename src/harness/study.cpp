#include "harness/study.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "core/ascii.hpp"
#include "graphcode/errors.hpp"
#include "harness/config/files.hpp"
#include "harness/environment.hpp"

namespace graphcode {
namespace harness {
namespace {

void check_options(const RunOptions& options) {
  if (!options.resume.empty() && !options.out.empty() && options.out != options.resume)
    throw UsageError("--resume names the folder to go on in, so leave out --out");
  const auto is_plain = [](char c) {
    return text::is_letter_or_digit(c) || c == '-' || c == '_' || c == '.';
  };
  const std::string& name = options.machine;
  if (!std::all_of(name.begin(), name.end(), is_plain) || name.rfind('.', 0) == 0)
    throw UsageError("--machine names a folder, so it takes letters, digits, '-', '_' and '.'");
}

RunResult public_result(const RunOutcome& outcome) {
  RunResult result{outcome.results.folder, outcome.ending == Ending::complete, {}};
  for (const Record& record : outcome.results.records) {
    result.points.push_back(
        {record.point.variant, record.point.label(), status_name(record.status), record.reason});
    if (record.is_ok()) result.points.back().median_seconds = record.median_seconds();
  }
  return result;
}

}  // namespace

Study::Study(const std::vector<std::string>& arguments, RunOptions options,
             const Registry& variants)
    : options_(std::move(options)), variants_(variants) {
  check_options(options_);
  for (const std::string& argument : arguments) {
    for (const ConfigFile& file : find_configs(argument)) {
      configs_.push_back(load_config(file.path, variants, options_.overrides));
      has_folder_each_ = file.is_from_folder || configs_.size() > 1;
    }
  }
}

RunRequest Study::request_for(const Config& config) const {
  RunRequest request;
  request.folder = named_folder();
  if (has_folder_each_ && !request.folder.empty()) request.folder += "/" + config.name;
  request.resumes = !options_.resume.empty() && (!has_folder_each_ || holds_run(request.folder));
  request.progress = options_.progress;
  return request;
}

void Study::check_folders() const {
  std::set<std::string> folders;
  bool resumes = false;
  for (const Config& config : configs_) {
    const RunRequest request = request_for(config);
    if (request.folder.empty()) continue;
    if (!folders.insert(request.folder).second)
      throw file_error(request.folder, "two configs of one name would share this folder");
    if (request.resumes) {
      read_run(request.folder);
    } else {
      require_unused(request.folder);
    }
    resumes = resumes || request.resumes;
  }
  if (!options_.resume.empty() && !resumes)
    throw file_error(options_.resume, "has no folder with a run of one of these configs");
}

void Study::run(Group& group, RunnerSettings settings, const Watch& watch,
                const std::function<void(const RunOutcome&)>& report) const {
  check_folders();
  settings.in_process = settings.in_process || options_.in_process;
  if (!options_.machine.empty()) settings.machine_name = options_.machine;
  Runner runner(variants_, group, std::move(settings));
  for (const Config& config : configs_) {
    RunRequest request = request_for(config);
    if (watch) watch(config, request);
    const RunOutcome outcome = runner.run(config, request);
    report(outcome);
    if (outcome.ending != Ending::complete) return;
  }
}

std::string Study::folder_to_resume(const RunOutcome& outcome) const {
  return named_folder().empty() ? outcome.results.folder : named_folder();
}

}  // namespace harness

std::vector<RunResult> run(const std::string& config, const RunOptions& options,
                           const Registry& variants) {
  harness::RunnerSettings settings;
  settings.in_process = !harness::is_safe_to_fork();
  harness::LocalGroup group;
  std::vector<RunResult> results;
  harness::Study({config}, options, variants).run(group, settings, {}, [&](const auto& outcome) {
    results.push_back(harness::public_result(outcome));
  });
  return results;
}

}  // namespace graphcode
