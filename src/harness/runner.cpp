#include "harness/runner.hpp"

#include <algorithm>
#include <set>

#include "core/parallel.hpp"
#include "core/printable.hpp"
#include "core/quantities.hpp"
#include "harness/results/facts.hpp"
#include "harness/results/tables.hpp"

namespace graphcode::harness {
namespace {

std::vector<Point> points_left(const Plan& plan, const std::vector<Record>& records) {
  std::set<std::string> done;
  for (const Record& record : records) done.insert(record.point.identity());
  std::vector<Point> points;
  for (const Point& point : plan.points) {
    if (done.count(point.identity()) == 0) points.push_back(point);
  }
  return points;
}

/// A guess at the points' shares of the time: each size repeats the variants of the one before,
/// and even the smallest point takes a while.
std::vector<std::uint64_t> work_before(const std::vector<Point>& points) {
  std::vector<std::uint64_t> sums = {0};
  for (const Point& point : points)
    sums.push_back(sums.back() + point.items + points.back().items / 10);
  return sums;
}

std::string default_folder(const Json& run) {
  const std::string date = run["started"].text().substr(0, std::string("2026-01-31").size());
  return unused_name("results/" + run["machine"]["name"].text() + "/" + date + "-" +
                     run["name"].text());
}

std::string bytes_cell(std::uint64_t bytes) { return bytes == 0 ? "" : format_bytes(bytes); }

}  // namespace

Dataset load_from_spec(const DatasetSpec& spec, const ProgressCallback& progress) {
  if (spec.generated) return generate_dataset(*spec.generated, progress);
  LoadOptions options;
  options.skip_invalid = spec.skip_invalid;
  options.progress = progress;
  return load_dataset(spec.path, options);
}

bool uses_gpu(const Config& config) {
  return std::any_of(config.entries.begin(), config.entries.end(),
                     [](const Entry& entry) { return entry.variant->uses_gpu; });
}

void Runner::load(const DatasetSpec& spec) {
  const std::string key = resolved_dataset(spec).line() + spec.path;
  if (key == dataset_key_) return;
  dataset_key_.clear();
  dataset_ = Dataset();
  dataset_facts_ = Json();
  const double start = settings_.clock();
  dataset_ = settings_.load(spec);
  load_seconds_ = settings_.clock() - start;
  dataset_key_ = key;
}

Json Runner::machine(bool measures_gpu) {
  if (machine_facts_.is_null() || (measures_gpu && !has_measured_gpu_)) {
    const auto probe = [&] { return machine_facts(measures_gpu).line(); };
    machine_facts_ = Json::parse(settings_.in_process ? probe() : ask_worker(probe));
    if (!settings_.machine_name.empty()) machine_facts_.set("name", settings_.machine_name);
    has_measured_gpu_ = measures_gpu;
  }
  return machine_facts_;
}

Json Runner::describe_run(const Config& config, const Plan& plan) {
  if (dataset_facts_.is_null())
    dataset_facts_ = dataset_facts(dataset_, config.dataset, load_seconds_);
  const Entry& baseline = config.entries[config.baseline];
  Json run = Json::object({{"schema", result_schema}, {"name", config.name}});
  if (!config.title.empty()) run.set("title", config.title);
  run.set("started", utc_now());
  run.set("complete", false);
  run.set("points", plan.points.size());
  run.set("config", resolved_config(config));
  run.set("baseline", Json::object({{"variant", baseline.variant->name},
                                    {"options", printable(options_text(baseline.options))}}));
  run.set("dataset", dataset_facts_);
  run.set("queries", query_facts(dataset_.collection, plan.query_items));
  run.set("build", build_facts());
  run.set("machine", machine(settings_.expects_gpu || uses_gpu(config)));
  run.set("ranks", 1);
  run.set("reported", config.reported);
  if (settings_.peers != nullptr) settings_.peers->describe(run);
  return run;
}

Ending Runner::measure(const Config& config, const Plan& plan, const RunRequest& request,
                       RunWriter& writer) {
  Measurements measurements;
  measurements.points = points_left(plan, writer.results().records);
  measurements.make_bench = [&](const Watchdog& watchdog) {
    return std::make_unique<Bench>(registry_, dataset_.collection, plan.query_items,
                                   Method{settings_.clock, settings_.instruments, watchdog,
                                          config.phases, config.energy_window, settings_.peers});
  };
  const Clock wall = wall_clock();
  std::size_t done = 0;
  double point_start = 0;
  double summaries_due = 0;
  measurements.record = [&](const Record& record) {
    const double now = wall();
    writer.append(record);
    ++done;
    if (request.on_point) request.on_point(record, now - point_start);
    if (now >= summaries_due) {  // As often as fits in a fiftieth of the time.
      writer.write_summaries();
      summaries_due = now + 50 * (wall() - now);
    }
    point_start = wall();
  };
  const std::vector<std::uint64_t> work = work_before(measurements.points);
  measurements.tick = [&] {
    if (request.progress) request.progress(work[done], work.back());
  };
  return settings_.in_process ? measure_in_process(measurements) : measure_in_workers(measurements);
}

RunOutcome Runner::run(const Config& config, const RunRequest& request) {
  if (!request.resumes && !request.folder.empty()) require_unused(request.folder);
  load(config.dataset);
  const Plan plan = make_plan(config, dataset_.collection, usable_cores(), settings_.peers);
  if (settings_.peers != nullptr)
    dataset_.collection = settings_.peers->catalogue(plan.query_items);
  const Json run = describe_run(config, plan);
  const std::string folder = request.folder.empty() ? default_folder(run) : request.folder;
  RunWriter writer =
      request.resumes ? RunWriter::resume(folder, run) : RunWriter::create(folder, run);
  const Ending ending = measure(config, plan, request, writer);
  writer.write_summaries();
  if (ending == Ending::complete) writer.mark_complete();
  return {writer.results(), ending};
}

std::string Runner::dry_run(const Config& config) {
  load(config.dataset);
  const Plan plan = make_plan(config, dataset_.collection, usable_cores(), settings_.peers);
  const std::uint64_t available = settings_.instruments.available_memory();
  std::vector<std::vector<std::string>> cells;
  std::string preparation;
  Footprint bytes;
  std::string skip_reason;
  for (const Point& point : plan.points) {
    if (std::exchange(preparation, point.preparation()) != point.preparation()) {
      const VariantInfo& info = *find_variant(registry_, point.variant);
      if (settings_.peers != nullptr) settings_.peers->select(point.items, {});
      bytes = info.estimate({dataset_.collection, 0, point.items}, point.variant_options());
      skip_reason = info.skip_reason();
    }
    const std::uint64_t host = bytes.host + point.rankings_bytes();
    const std::string shortage = host > available ? "more host memory than is available" : "";
    cells.push_back({bytes_cell(host), bytes_cell(bytes.device),
                     skip_reason.empty() ? shortage : "skipped here: " + skip_reason});
  }
  return printable(config.name) + ": " + format_count(plan.points.size()) + " points; beside the " +
         "collection, " + format_bytes(available) + " of host memory is available\n" +
         point_table(plan.points, {{"host memory"}, {"GPU memory"}, {"note", false}}, cells);
}

}  // namespace graphcode::harness
