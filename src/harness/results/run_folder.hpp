// The folder of one run, as docs/result-files.md describes it. Failures are InputErrors.
#pragma once

#include <string>
#include <vector>

#include "harness/record.hpp"
#include "io/file.hpp"

namespace graphcode::harness {

struct RunResults {
  std::string folder;
  Json run;  ///< run.json.
  std::vector<Record> records;
};

/// Refuses a damaged folder or a newer schema, and passes over a torn last line.
RunResults read_run(const std::string& folder);

bool holds_run(const std::string& folder);

/// Throws unless `folder` is absent or empty.
void require_unused(const std::string& folder);

/// `folder`, or else the first of `folder-2`, `folder-3`, … that does not exist.
std::string unused_name(const std::string& folder);

/// Adds points to a run. It locks the folder against a second writer.
class RunWriter {
 public:
  static RunWriter create(const std::string& folder, Json run);
  /// Refuses unless the folder's run had the config, dataset, build and machine of `run`.
  static RunWriter resume(const std::string& folder, const Json& run);

  /// The record is in points.jsonl when this returns.
  void append(const Record& record);
  /// Rewrites the files that derive from the points.
  void write_summaries() const;
  void mark_complete();

  const RunResults& results() const { return results_; }

 private:
  explicit RunWriter(const std::string& folder);

  RunResults results_;
  Descriptor points_;
};

}  // namespace graphcode::harness
