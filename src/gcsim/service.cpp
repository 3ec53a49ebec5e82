#include "gcsim/service.hpp"

#include <fmt/format.h>

#include <chrono>
#include <ostream>
#include <utility>

#include "gcsim/protocol.hpp"
#include "graphcode/dataset.hpp"
#include "io/json_text.hpp"
#include "io/score_text.hpp"

namespace graphcode::gcsim {

Service::Service(const Searcher& searcher, Reporting reporting)
    : searcher_(searcher),
      reporting_(std::move(reporting)),
      json_names_(escape_all(searcher.collection().names(), json_text)) {}

std::optional<Answer> Service::rank(const std::string& item) {
  const Collection& items = searcher_.collection();
  check_unchanged(items);
  const std::size_t index = items.find_item(item);
  if (index == items.size()) return std::nullopt;
  Query query = make_query(items[index]);
  if (reporting_.queries != nullptr) {
    const std::lock_guard lock(reporting_mutex_);
    *reporting_.queries << fmt::format("query: item {}, {} terms, {} edges\n", index,
                                       query.total_terms, query.total_edges);
  }
  const std::shared_ptr<Rankings> rankings = borrow_rankings();
  if (reporting_.timings == nullptr) {
    searcher_.search({&query, 1}, top_all, *rankings);
  } else {
    time_searches(query, *rankings);
  }
  check_unchanged(items);
  return Answer{std::move(query), rankings};
}

std::shared_ptr<Rankings> Service::borrow_rankings() {
  auto rankings = std::make_unique<Rankings>();
  if (const std::lock_guard lock(spare_mutex_); !spare_.empty()) {
    *rankings = std::move(spare_.back());
    spare_.pop_back();
  }
  return {rankings.release(), [this](Rankings* used) {
            const std::unique_ptr<Rankings> owned(used);
            const std::lock_guard lock(spare_mutex_);
            spare_.push_back(std::move(*owned));
          }};
}

void Service::time_searches(const Query& query, Rankings& out) {
  constexpr int runs = 10;
  // The lock also keeps the wait for another client's search out of these times.
  const std::lock_guard lock(reporting_mutex_);
  for (int run = 0; run < runs; ++run) {
    PhaseTimes phases;
    const auto start = std::chrono::steady_clock::now();
    searcher_.search({&query, 1}, top_all, out, &phases);
    const std::chrono::duration<double> total = std::chrono::steady_clock::now() - start;
    *reporting_.timings << fmt::format("{}\t{}\t{:.9f}\t{:.9f}\n", reporting_.label,
                                       searcher_.collection().size(), phases.upload + phases.score,
                                       total.count())
                        << std::flush;
  }
}

bool Service::write_json(const Answer& answer, RowWriter& out) const {
  const Ranking ranking = answer.ranking();
  const StringTable names = json_names_.table();
  return out.write(ranking.size(), [&](std::size_t first, std::size_t last, std::string& text) {
    ScoreText ending([&](Score score) { return json_hit_end(metrics_of(score, answer.query)); });
    // The names lie anywhere in memory, so each is asked for some rows before it is needed.
    constexpr std::size_t ahead = 8;
    for (std::size_t rank = first; rank < last; ++rank) {
      if (rank + 2 * ahead < last) {
        __builtin_prefetch(&names.offsets[ranking[rank + 2 * ahead].index]);
        __builtin_prefetch(names.view(ranking[rank + ahead].index).data());
      }
      const Hit hit = ranking[rank];
      if (rank != 0) text += ',';
      text.append(json_hit_start).append(text_at(names, hit.index)).append(ending.of(hit.score));
    }
  });
}

void Service::report_failure(const std::string& cause) {
  if (reporting_.failures == nullptr) return;
  const std::lock_guard lock(reporting_mutex_);
  *reporting_.failures << "graphcode: " + cause + '\n' << std::flush;
}

}  // namespace graphcode::gcsim
