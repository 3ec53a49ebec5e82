#include "gcsim/searcher.hpp"

#include <chrono>
#include <iomanip>
#include <ostream>
#include <utility>

namespace graphcode::gcsim {
namespace {

constexpr int timed_runs = 10;

}  // namespace

Searcher::Searcher(Collection items, const Algorithm& algorithm, Reporting reporting)
    : items_(std::move(items)),
      variant_(algorithm.variant->prepared(items_, algorithm.options)),
      reporting_(std::move(reporting)) {}

std::optional<Answer> Searcher::rank(const std::string& item) {
  const std::size_t index = items_.find_item(item);
  if (index == items_.size()) return std::nullopt;
  Answer answer{make_query(items_[index]), {}};
  const std::lock_guard<std::mutex> lock(turn_);
  if (reporting_.log != nullptr) {
    *reporting_.log << "query: item " << index << ", " << answer.query.total_terms << " terms, "
                    << answer.query.total_edges << " edges\n";
  }
  if (reporting_.timings == nullptr) {
    variant_->search({&answer.query, 1}, top_all, rankings_, nullptr);
  } else {
    for (int run = 0; run < timed_runs; ++run) time_search(answer.query);
  }
  answer.hits = rankings_[0].hits();
  return answer;
}

void Searcher::time_search(const Query& query) {
  PhaseTimes phases;
  const auto start = std::chrono::steady_clock::now();
  variant_->search({&query, 1}, top_all, rankings_, &phases);
  const std::chrono::duration<double> total = std::chrono::steady_clock::now() - start;
  *reporting_.timings << reporting_.label << '\t' << items_.size() << '\t' << std::fixed
                      << std::setprecision(9) << phases.upload + phases.score << '\t'
                      << total.count() << '\n'
                      << std::flush;
}

}  // namespace graphcode::gcsim
