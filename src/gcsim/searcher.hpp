#pragma once

#include <iosfwd>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "gcsim/settings.hpp"
#include "graphcode/variant.hpp"

namespace graphcode::gcsim {

struct Answer {
  Query query;
  std::vector<Hit> hits;  ///< Every item, best first.
};

/// Where a searcher tells of its queries. A null stream is told nothing.
struct Reporting {
  std::string label;
  std::ostream* timings = nullptr;  ///< Each query then runs ten times, with a line for each.
  std::ostream* log = nullptr;
};

/// One prepared variant, which the console or all the connections share.
class Searcher {
 public:
  Searcher(Collection items, const Algorithm& algorithm, Reporting reporting);

  const StringTable& names() const { return items_.names(); }
  /// Empty if there is no item of that name. Threads may call it at once, and take turns.
  std::optional<Answer> rank(const std::string& item);

 private:
  void time_search(const Query& query);

  Collection items_;
  std::unique_ptr<Variant> variant_;
  Reporting reporting_;
  std::mutex turn_;
  Rankings rankings_;
};

}  // namespace graphcode::gcsim
