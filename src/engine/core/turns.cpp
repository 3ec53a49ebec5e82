#include "core/turns.hpp"

#include <algorithm>
#include <chrono>

#include "core/parallel.hpp"
#include "core/prefetch.hpp"
#include "graphcode/errors.hpp"

namespace graphcode {
namespace {

// Joining copies the queries and the hits. A larger request fills the device by itself.
constexpr std::size_t most_joined_queries = 64;
constexpr std::size_t most_joined_hits = 16384;
/// After a turn as long as this, a wake-up adds little.
constexpr std::chrono::microseconds longest_spin{500};
/// Two callers would gain too little by waiting for each other.
constexpr std::size_t least_crowd = 3;
constexpr std::chrono::microseconds longest_missed{30};

bool ask_the_same(const SearchParams& a, const SearchParams& b) {
  return a.top == b.top && a.order.by() == b.order.by() &&
         a.order.mean_terms() == b.order.mean_terms() &&
         a.order.k1_hundredths() == b.order.k1_hundredths() &&
         a.order.b_hundredths() == b.order.b_hundredths() &&
         a.filter.shares_subset_with(b.filter) && a.filter.min_terms() == b.filter.min_terms() &&
         a.filter.min_similarity() == b.filter.min_similarity();
}

void copy_rankings(const Rankings& from, std::size_t first, std::size_t count, bool are_even,
                   Rankings& to) {
  are_even ? to.reset(count, from.length()) : to.clear();
  for (std::size_t query = 0; query < count; ++query) {
    const Ranking ranking = from[first + query];
    if (!are_even) to.append(ranking.size());
    std::uint32_t* const indices = to.entries(query);
    Score* const scores = to.scores(query);
    for (std::size_t rank = 0; rank < ranking.size(); ++rank) {
      const Hit hit = ranking[rank];
      indices[rank] = hit.index;
      scores[rank] = hit.score;
    }
  }
}

class TakingTurns final : public Workspace {
 public:
  TakingTurns(Workspace& shared, Turns& turns) : shared_(shared), turns_(turns) {}

  void search(Span<const Query> queries, const SearchParams& params, Rankings& out,
              PhaseTimes* phases) override {
    turns_.search(shared_, queries, params, out, phases);
  }

 private:
  Workspace& shared_;
  Turns& turns_;
};

}  // namespace

struct Turns::Request {
  Span<const Query> queries;
  const SearchParams& params;
  Rankings& out;
  PhaseTimes* phases;
  bool is_joinable;
  /// Once it is set, the caller may return at any moment, and the request is gone.
  std::atomic<bool> is_over{false};

  bool goes_with(const Request& other) const {
    return this == &other ||
           (is_joinable && other.is_joinable && ask_the_same(params, other.params));
  }
};

void Turns::search(Workspace& shared, Span<const Query> queries, const SearchParams& params,
                   Rankings& out, PhaseTimes* phases) {
  const bool is_small = !queries.empty() && queries.size() <= most_joined_queries &&
                        params.top <= most_joined_hits / queries.size();
  Request own{queries, params, out, phases, joins_ && is_small && phases == nullptr};
  Lock lock(mutex_);
  queue_.push_back(&own);
  if (missed_callers_ == 1) are_all_back_ = true;
  if (missed_callers_ != 0) --missed_callers_;
  while (wait_for_turn(own, lock)) {
    take_turn(shared, own, lock);
    if (own.is_over) return;
    lock.lock();
  }
}

std::size_t Turns::callers() {
  const std::lock_guard lock(mutex_);
  return queue_.size();
}

/// Returns false if another caller has answered it. Every turn serves the oldest request, so that
/// none starves, but any caller who goes with that one may take it, so that none need be woken.
bool Turns::wait_for_turn(const Request& own, Lock& lock) {
  while (!own.is_over) {
    if (!is_busy_ && own.goes_with(*queue_.front())) return true;
    const auto has_ended = [this, seen = ended_turns_.load()] { return ended_turns_ != seen; };
    const auto place = std::find(queue_.begin(), queue_.end(), &own) - queue_.begin();
    if (joins_ && static_cast<std::size_t>(place) < usable_cores()) {
      lock.unlock();
      spin_until(has_ended, longest_spin);
      if (own.is_over) return false;
      lock.lock();
    }
    turn_ended_.wait(lock, has_ended);
  }
  return false;
}

/// Callers who were just answered are often back at once. Without them the crowd would stay divided
/// into two batches, each of which takes nearly as long as one for all.
void Turns::wait_for_company(Lock& lock) {
  turn_start_ = Clock::now();
  if (missed_callers_ == 0 || turn_start_ >= missed_until_) return;
  lock.unlock();
  spin_until([this] { return are_all_back_.load(); }, missed_until_ - turn_start_);
  turn_start_ = Clock::now();
  lock.lock();
}

void Turns::take_turn(Workspace& shared, Request& own, Lock& lock) {
  is_busy_ = true;
  try {
    if (own.is_joinable) wait_for_company(lock);
    joined_.clear();
    for (Request* const request : queue_) {
      if (own.goes_with(*request)) joined_.push_back(request);
    }
    lock.unlock();
    joined_.size() == 1 ? shared.search(own.queries, own.params, own.out, own.phases)
                        : search_joined(shared);
  } catch (const Interruption&) {
    end_turn(own, /*is_answered=*/false, /*is_leaving=*/true);
    throw;
  } catch (...) {
    if (lock) lock.unlock();
    const bool was_alone = joined_.size() <= 1;
    end_turn(own, /*is_answered=*/false, /*is_leaving=*/was_alone);
    if (was_alone) throw;
    return;
  }
  end_turn(own, /*is_answered=*/true, /*is_leaving=*/true);
}

void Turns::search_joined(Workspace& shared) {
  // The queries are in other cores' caches, from which they come much sooner all at once.
  for (const Request* const request : joined_) prefetch_graph(request->queries[0]);
  std::size_t count = 0;
  for (const Request* const request : joined_) {
    // It never shrinks, so that its queries keep their memory.
    queries_.resize(std::max(queries_.size(), count + request->queries.size()));
    for (const Query& query : request->queries) queries_[count++] = query;
  }
  const SearchParams& params = joined_.front()->params;
  shared.search({queries_.data(), count}, params, rankings_, nullptr);
  if (rankings_.size() != count) throw WrongRanking("it did not give every query a ranking");
  std::size_t first = 0;
  for (const Request* const request : joined_) {
    const std::size_t own_count = request->queries.size();
    copy_rankings(rankings_, first, own_count, params.filter.is_empty(), request->out);
    first += own_count;
  }
}

void Turns::end_turn(Request& own, bool is_answered, bool is_leaving) {
  const auto remove = [this](Request* request) {
    queue_.erase(std::find(queue_.begin(), queue_.end(), request));
    request->is_over.store(true, std::memory_order_release);
  };
  Lock lock(mutex_);
  missed_callers_ =
      is_answered && own.is_joinable && queue_.size() >= least_crowd ? joined_.size() : 0;
  if (missed_callers_ != 0) {
    are_all_back_ = false;
    const Clock::time_point now = Clock::now();
    missed_until_ = now + std::min<Clock::duration>((now - turn_start_) / 2, longest_missed);
  }
  for (Request* const request : joined_) {
    request->is_joinable = false;
    if (is_answered && request != &own) remove(request);
  }
  if (is_leaving) remove(&own);
  is_busy_ = false;
  ++ended_turns_;
  lock.unlock();
  turn_ended_.notify_all();
}

std::unique_ptr<Workspace> taking_turns(Workspace& shared, Turns& turns) {
  return std::make_unique<TakingTurns>(shared, turns);
}

}  // namespace graphcode
