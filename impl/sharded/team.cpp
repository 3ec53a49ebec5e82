#include "impl/sharded/team.hpp"

#include <algorithm>
#include <chrono>
#include <limits>
#include <utility>

#include "impl/sharded/parts.hpp"

namespace graphcode::sharded {

double Team::steady_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

void leave_a_thread_for_each_gpu(std::vector<Member>& members) {
  const auto gpus = static_cast<unsigned>(std::count_if(
      members.begin(), members.end(), [](const Member& one) { return one.variant->uses_gpu; }));
  for (Member& member : members) {
    if (member.variant->uses_gpu) continue;
    member.options.threads = std::max(member.options.threads, gpus + 1) - gpus;
  }
}

Team::Team(std::vector<Member> members, std::function<double()> clock)
    : members_(std::move(members)),
      clock_(std::move(clock)),
      shards_(members_.size()),
      workers_(members_.size() - 1) {}

void Team::assign(const std::vector<CollectionView>& parts) {
  for (Shard& shard : shards_) shard.variant.reset();
  ranked_.clear();
  for (std::size_t i = 0; i < shards_.size(); ++i) {
    shards_[i].items = parts[i];
    shards_[i].variant = members_[i].variant->prepared(parts[i], members_[i].options);
    ranked_.push_back({&shards_[i].rankings, parts[i].first() - parts[0].first()});
  }
}

void Team::share_out(CollectionView items, const std::vector<double>& shares) {
  assign(split_by_shares(items, shares));
}

std::vector<double> Team::time_members(Span<const Query> queries) {
  constexpr int passes = 3;
  constexpr std::size_t top = 10;
  std::vector<double> best(shards_.size(), std::numeric_limits<double>::max());
  for (int pass = 0; pass < passes; ++pass) {
    rank_parts(queries, top, false);
    for (std::size_t i = 0; i < best.size(); ++i) best[i] = std::min(best[i], shards_[i].seconds);
  }
  return best;
}

// A GPU's time is far from proportional to its items, so a sample gives only the first guess.
void Team::balance(CollectionView items) {
  constexpr std::size_t sample_items = 20000;
  constexpr std::size_t query_count = 4;
  constexpr int rounds = 3;
  constexpr double tolerated_spread = 1.15;
  std::vector<double> speeds(shards_.size(), 1);
  if (items.size() == 0 || shards_.size() == 1) {
    share_out(items, speeds);
    return;
  }
  std::vector<Query> queries;
  queries.reserve(query_count);
  for (std::size_t i = 0; i < query_count; ++i) {
    queries.push_back(make_query(items[i * items.size() / query_count]));
  }
  assign(std::vector(shards_.size(), items.slice(0, std::min(items.size(), sample_items))));
  for (int round = 0; round < rounds; ++round) {
    const std::vector<double> seconds = time_members(queries);
    const auto [least, most] = std::minmax_element(seconds.begin(), seconds.end());
    if (round > 0 && *most <= *least * tolerated_spread) return;
    for (std::size_t i = 0; i < speeds.size(); ++i) {
      speeds[i] = static_cast<double>(items_of(i)) / std::max(seconds[i], 1e-9);
    }
    share_out(items, speeds);
  }
}

void Team::rank_parts(Span<const Query> queries, std::size_t top, bool with_phases) {
  const auto rank = [&](Shard& shard) {
    shard.phases = {};
    const double start = clock_();
    shard.variant->search(queries, top, shard.rankings, with_phases ? &shard.phases : nullptr);
    shard.seconds = clock_() - start;
  };
  std::vector<std::future<void>> done;
  done.reserve(shards_.size());
  for (std::size_t i = 0; i < workers_.size(); ++i) {
    done.push_back(workers_[i].start([&, i] { rank(shards_[i]); }));
  }
  done.push_back(std::async(std::launch::deferred, [&] { rank(shards_.back()); }));
  // All must finish before any failure is thrown, since they use this frame.
  for (auto each = done.rbegin(); each != done.rend(); ++each) each->wait();
  for (std::future<void>& each : done) each.get();
}

void Team::search(Span<const Query> queries, std::size_t top, Rankings& out, PhaseTimes* phases) {
  rank_parts(queries, top, phases != nullptr);
  if (phases != nullptr) {
    const PhaseTimes& slowest =
        std::max_element(shards_.begin(), shards_.end(), [](const Shard& a, const Shard& b) {
          return a.seconds < b.seconds;
        })->phases;
    for (const auto phase :
         {&PhaseTimes::upload, &PhaseTimes::score, &PhaseTimes::order, &PhaseTimes::download}) {
      phases->*phase += slowest.*phase;
    }
  }
  PhaseClock merging(phases);
  merge_parts(ranked_, queries.size(), top, out);
  merging.lap(&PhaseTimes::order);
}

Footprint Team::footprint() const {
  Footprint total;
  for (const Shard& shard : shards_) {
    total.host += shard.variant->footprint().host;
    total.device += shard.variant->footprint().device;
  }
  return total;
}

}  // namespace graphcode::sharded
