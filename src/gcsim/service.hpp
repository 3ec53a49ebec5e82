#pragma once

#include <iosfwd>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "graphcode/searcher.hpp"
#include "io/row_writer.hpp"

namespace graphcode::gcsim {

struct Answer {
  Query query;
  std::shared_ptr<const Rankings> rankings;  ///< Must not outlive the service.

  /// Every item, best first.
  Ranking ranking() const { return (*rankings)[0]; }
};

/// Where a service tells of its queries. A null stream is told nothing.
struct Reporting {
  std::string label;
  std::ostream* timings = nullptr;  ///< Each query then runs ten times, with a line for each.
  std::ostream* queries = nullptr;
  std::ostream* failures = nullptr;
};

/// What the console or all the connections share. Any number of threads may call it at once.
class Service {
 public:
  Service(const Searcher& searcher, Reporting reporting);

  /// Empty if there is no item of that name. Throws if the search fails.
  std::optional<Answer> rank(const std::string& item);
  /// Writes the elements of a reply's array, with commas between them.
  bool write_json(const Answer& answer, RowWriter& out) const;
  void report_failure(const std::string& cause);

 private:
  std::shared_ptr<Rankings> borrow_rankings();
  void time_searches(const Query& query, Rankings& out);

  Searcher searcher_;
  Reporting reporting_;
  StringStorage json_names_;
  std::mutex reporting_mutex_;
  std::mutex spare_mutex_;
  std::vector<Rankings> spare_;  ///< A GPU variant's pinned memory is slow to allocate.
};

}  // namespace graphcode::gcsim
