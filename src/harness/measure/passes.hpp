// The one place where a search is timed.
#pragma once

#include <functional>
#include <vector>

#include "harness/measure/clock.hpp"
#include "harness/point.hpp"
#include "search/status.hpp"

namespace graphcode::harness {

search::TimedOut pass_timed_out(double allowance);

/// Hands a point's queries to a prepared variant, batch by batch, into one reused Rankings.
class Passes {
 public:
  /// Gets the place of a batch's first query, while out() holds that batch's rankings.
  using Inspection = std::function<void(std::size_t first)>;

  /// `flush`, which may be empty, runs before every call, outside the timer.
  Passes(Variant& variant, Span<const Query> queries, const Point& point, Clock clock,
         std::function<void()> flush);
  Passes(const Passes&) = delete;
  Passes& operator=(const Passes&) = delete;
  /// Poisons the rankings, whose memory the next variant may be given.
  ~Passes() { out_.poison(); }

  /// Searches the batch that starts with query `first`, and returns its seconds.
  double search(std::size_t first, PhaseTimes* phases);

  /// Searches every batch and returns the sum. Unless it is empty, `batch_seconds` has each batch's
  /// time added. `inspect`, which may be empty, is called after each batch, outside the timer.
  /// Throws TimedOut if batches are left after `allowance` seconds.
  double pass(PhaseTimes* phases, std::vector<double>& batch_seconds, double allowance,
              const Inspection& inspect);

  Rankings& out() { return out_; }

 private:
  Variant& variant_;
  Span<const Query> queries_;
  std::size_t top_;
  std::size_t batch_;
  Clock clock_;
  std::function<void()> flush_;
  Rankings out_;
};

}  // namespace graphcode::harness
